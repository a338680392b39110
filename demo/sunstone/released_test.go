package sunstone_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
)

// The files in testdata stand for a player's, and are never written again. The save was made
// in the tomb's pause menu, during the playthrough. The recording is of playOn, from that save.
// version1.sav was made at the tomb's entrance, by the last build whose menus were not widgets.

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

func TestOldSavesContinueWithTheNewMenus(t *testing.T) {
	for _, name := range []string{"format1.sav", "version1.sav"} {
		t.Run(name, func(t *testing.T) {
			slot := fileSlot(t)
			file, err := os.ReadFile("testdata/" + name)
			s := newSession(t, slot)
			s.must(errors.Join(err, os.MkdirAll(filepath.Dir(slot.String()), 0o700), os.WriteFile(slot.String(), file, 0o600)))
			s.wait(2)
			s.tap("Enter", 2)
			gametest.Active(t, s.g, "tomb")
			s.want("keys", 1, s.inventory()[sunstone.Key])

			before := s.cellOf("player")
			s.pickUpPhone()
			s.pushStick(1, 0)
			s.wait(10)
			gametest.Lift(t, s.g, stickFinger)
			s.want("the stick moves the player", true, s.cellOf("player")[0] > before[0])

			s.tapWidget("II")
			s.wait(2)
			s.choose("Load", "Yes")
			s.want("place after loading", before, s.cellOf("player"))
			s.saveAndResume()
			s.tap("pause", 1)
			s.choose("Quit to title", "Continue")
			gametest.Active(t, s.g, "tomb")

			s.inventory()[sunstone.Sunstone] = 1
			s.teleport(5.5, 21)
			s.tap("up", 45)
			s.teleport(97, 14)
			s.tap("up", 45)
			s.choose("The end")
			s.wait(45)
			gametest.Active(t, s.g, "title")
		})
	}
}
