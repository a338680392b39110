package sound_test

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound"
)

// wantVolumes checks the volume of each sound that is playing.
func wantVolumes(t *testing.T, m *sound.Mixer, want ...float32) {
	t.Helper()
	if got := m.Playing(); !slices.EqualFunc(got, want, func(p sound.Play, v float32) bool { return p.Volume == optional.Of(v) }) {
		t.Errorf("playing %v, want the volumes %v", got, want)
	}
}

func TestAScriptsVolumeOfZeroIsSilence(t *testing.T) {
	var mixer *sound.Mixer
	_, err := script.PlayFile("testdata/volumes.yaml", script.Setup(func(g *game.Game) error {
		mixer = sound.MixerOf(g.World())
		return nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	wantVolumes(t, mixer, 0, 1)
}

// In format 1, Play.Volume was a float32 in which 0 stood for 1. The recording posts a Play with no volume and one with 0.5.
func TestAReleasedRecordingKeepsItsVolumes(t *testing.T) {
	g := newSoundGame(t, nil)
	g.must(save.ReplayFile("testdata/format1.rec", g.Game))
	wantVolumes(t, g.mixer, 1, 0.5)
}

// jukebox is a game's own component that holds sound events.
type jukebox struct {
	Play sound.Play
	Stop sound.Stop
	Set  sound.SetVolume
}

// The hash was taken when the events had only the fields that are set here.
func TestEventsInAGamesStateKeepTheirReleasedHash(t *testing.T) {
	g := game.New(game.Seed(1))
	play := sound.Play{File: "a", Name: "b", Volume: optional.Of(0.5), Loop: true, Scene: "c", Timeless: true}
	if _, err := g.AddEntity(jukebox{play, sound.Stop{Name: "d"}, sound.SetVolume{Name: "e", Volume: 2}}); err != nil || g.Hash() != 0x534939813413ee38 {
		t.Errorf("the hash is %#x, and the error %v", g.Hash(), err)
	}
}

func TestAScriptNamesTheComponentsAndEvents(t *testing.T) {
	result, err := script.PlayFile("testdata/sources.yaml")
	if err != nil {
		t.Fatal(err)
	}
	w := result.Game.World()
	river, _ := w.Named("river")
	want := []sound.Play{
		{File: "vbr.mp3", Loop: true, Scene: "cave", Volume: optional.Of(1), Group: "ambience", Entity: river, Range: optional.Of(300)},
		{File: "short.ogg", Volume: optional.Of(1), Pitch: optional.Of(0.5), Pan: -1, Entity: river, At: optional.XY(0, 0), MaxCopies: 2},
	}
	if got := sound.MixerOf(w).Playing(); !slices.Equal(got, want) {
		t.Errorf("playing %+v, want %+v", got, want)
	}
}
