package sunstone_test

import (
	"os"
	"testing"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
)

// The files in testdata stand for a player's, and are never written again. The save was made
// in the tomb's pause menu, during the playthrough. The recording is of playOn, from that save.

func newPlainSession(t *testing.T) *session {
	s := &session{t, gametest.New()}
	s.must(sunstone.BuildPlain(s.g, os.DirFS(".."), save.MemorySlot()))
	return s
}

// playOn leaves the pause menu, jumps the spikes and throws stones at the first mummy.
func (s *session) playOn() {
	s.tap("Escape", 2)
	s.press("ArrowRight")
	s.wait(49)
	s.hold("Space", 16)
	s.wait(50)
	s.hold("Space", 13)
	s.wait(23)
	gametest.Release(s, s.g, "ArrowRight")
	s.wait(4)
	s.hold("X", 44)
}

func TestAReleasedSaveLooksAndPlaysTheSame(t *testing.T) {
	s := newPlainSession(t)
	s.must(save.ReadFile("testdata/format1.sav", s.g))
	gametest.Active(t, s.g, "tomb", "pause")
	gametest.Golden(t, s.g, "testdata/format1-loaded.png")
	s.want("keys", 1, s.inventory()[sunstone.Key])
	s.want("gems", 9, s.inventory()[sunstone.Gem])

	gametest.Release(t, s.g, "Enter")
	s.playOn()
	s.want("health", 4, s.health())
	s.want("stones", 5, s.inventory()[sunstone.Stone])
	gametest.Golden(t, s.g, "testdata/format1-played.png")
}

func TestAReleasedRecordingReplays(t *testing.T) {
	s := newPlainSession(t)
	gametest.Replay(t, s.g, "testdata/format1.rec")
	gametest.Golden(t, s.g, "testdata/format1-played.png")
}

func TestAReleasedSaveGetsTheLightsAndPlaysTheSame(t *testing.T) {
	s := newSession(t, save.MemorySlot())
	s.must(save.ReadFile("testdata/format1.sav", s.g, save.Updated()))
	gametest.Release(t, s.g, "Enter")
	s.playOn()
	s.want("health", 4, s.health())
	s.want("stones", 5, s.inventory()[sunstone.Stone])
	gametest.Golden(t, s.g, "testdata/tomb.png")
}
