package sound_test

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

func TestMusicThatIsMissingBeforeTheWindowOpensIsJudgedOnTheFirstTick(t *testing.T) {
	for _, inWindow := range []bool{false, true} {
		g, reports := newSoundGame(t, nil), 0
		g.spawn("menu", sound.Source{File: "gone.ogg"})
		g.must(g.ActivateScene("menu"))
		send(g, sound.Play{File: "lost.wav"})
		if inWindow {
			render.DisplayOf(g.World()).OnAssetError = func(error) { reports++ }
		}
		if err := g.Step(3); inWindow && (err != nil || reports != 2) || !inWindow && !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("in a window: %v; %d reports, and the error %v", inWindow, reports, err)
		}
	}
}

func TestOtherAssetsGiveOtherSounds(t *testing.T) {
	g := newSoundGame(t, nil)
	g.must(g.mixer.Load("dc"))
	render.DisplayOf(g.World()).Assets = fstest.MapFS{"dc": {Data: stereoFloat.file(rate, constant(0.5))}}
	send(g, sound.Play{File: "dc"})
	g.wantLevels(0.5, 0.5)
}

func TestVolumeSlidersWorkInAMixThatIsLimited(t *testing.T) {
	g := newSoundGame(t, nil)
	for range 20 {
		send(g, sound.Play{File: "dc", Group: "effects"})
	}
	g.readFrames(rate / 4) // for the limiters to settle
	g.wantLevels(1, 1)
	send(g, sound.SetVolume{Group: "effects", Volume: 0.5})
	g.wantLevels(0.5, 0.5)
	send(g, sound.SetVolume{Volume: 0.5})
	g.wantLevels(0.25, 0.25)
	send(g, sound.SetVolume{Volume: 16})
	g.wantLevels(1, 1)
}
