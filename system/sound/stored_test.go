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
