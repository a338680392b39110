package sound_test

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system/optional"
)

// volumes lists the volume of each sound that is playing.
func (r *rig) volumes() (list []optional.Float) {
	for _, p := range r.mixer.Playing() {
		list = append(list, p.Volume)
	}
	return list
}

// In format 1, Play.Volume was a float32 in which 0 stood for 1. The recording posts a Play with no volume and one with 0.5.
func TestAReleasedRecordingKeepsItsVolumes(t *testing.T) {
	r := newRig(t, nil)
	r.must(save.ReplayFile("testdata/format1.rec", r.Game))
	if got, want := r.volumes(), []optional.Float{optional.Of(1), optional.Of(0.5)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
