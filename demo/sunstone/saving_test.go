package sunstone_test

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system/platform"
)

// fileSlot returns a slot on the disk, in a folder of the test's own.
func fileSlot(t *testing.T) save.Slot {
	t.Helper()
	if runtime.GOOS == "js" {
		t.Skip("it takes a browser")
	}
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, home)
	}
	log.SetOutput(t.Output())
	t.Cleanup(func() { log.SetOutput(os.Stderr) })
	return save.UserSlot("sunstone", "test")
}

func TestAnotherRunContinuesFromTheSave(t *testing.T) {
	slot := save.MemorySlot()
	s := newSession(t, slot)
	s.newGame()
	s.inventory()[sunstone.Key] = 1
	s.teleport(110, 15)
	s.tap("up", 45)
	s.teleport(14, 10)
	s.teleport(18.5, 21)
	s.tap("fire", 1)
	s.press("right")
	s.tap("pause", 1)
	s.choose("Save")

	next := newSession(t, slot)
	next.choose("Continue")
	next.wait(30)
	gametest.Active(t, next.g, "tomb")
	next.want("inventory", s.inventory(), next.inventory())
	next.want("the key that was held at the save is up", true, next.cellOf("player")[0] < 19)
	gametest.Alive(t, next.g, "halo", true)
	gametest.Alive(t, next.g, "sunstone", false)
}

func TestTroubleWithTheSaveIsSaidAndLosesNothing(t *testing.T) {
	write := func(text string) func(string) error {
		return func(path string) error {
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
		}
	}
	for name, c := range map[string]struct {
		prepare func(path string) error
		button  string
		want    string
	}{
		"it has just been deleted": {os.Remove, "Load", "There is no saved game yet."},
		"it is damaged":            {write("not a save at all"), "Load", "The saved game is damaged."},
		"it is empty":              {write(""), "Load", "The saved game is damaged."},
		"a folder is in the way":   {func(path string) error { return errors.Join(os.Remove(path), write("")(filepath.Join(path, "x"))) }, "Save", "Could not save. The last save is kept."},
		"it is from another game":  {func(path string) error { return errors.Join(write("")(path), save.WriteFile(path, game.New())) }, "Load", "The save is from another version."},
	} {
		t.Run(name, func(t *testing.T) {
			slot := fileSlot(t)
			s := newSession(t, slot)
			s.newGame()
			s.saveAndResume()
			s.teleport(28.5, 15)
			s.tap("pause", 1)
			s.must(c.prepare(slot.String()))
			said := recordEvents[sunstone.Notice](s)
			if s.choose(c.button); c.button == "Load" {
				s.choose("Yes")
			}
			s.want("it still counts as unsaved", true, platform.WindowOf(s.g.World()).Unsaved)
			s.want("notices", []sunstone.Notice{{Text: c.want}}, *said)
			s.tap("pause", 1)
			gametest.Active(t, s.g, "desert")
			s.want("stones", 8, s.inventory()[sunstone.Stone])
		})
	}
}

func TestPausingStopsTheLevel(t *testing.T) {
	runLevelCases(t, "desert", []levelCase{{"in the middle of a fall", 5, 10, func(s *session) {
		s.tap("pause", 1)
		before := s.cellOf("player")
		s.hold("rewind", 30)
		gametest.Active(s, s.g, "desert", "pause")
		s.want("place", before, s.cellOf("player"))
	}}})
}
