package save_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/input"
)

// userSlot returns a slot in a configuration folder of the test's own.
func userSlot(t *testing.T) save.Slot {
	t.Helper()
	if runtime.GOOS == "js" {
		t.Skip("it takes a browser")
	}
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, home)
	}
	slot := save.UserSlot("cave", "slot-1")
	if !strings.HasPrefix(slot.String(), home) {
		t.Fatalf("the slot is at %v", slot)
	}
	return slot
}

func TestASlotKeepsTheLastGoodSave(t *testing.T) {
	for name, newSlot := range map[string]func(*testing.T) save.Slot{
		"in memory": func(*testing.T) save.Slot { return save.MemorySlot() }, "in a file": userSlot,
	} {
		t.Run(name, func(t *testing.T) {
			slot, g := newSlot(t), gametest.New()
			if err := slot.Load(g); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("an empty slot gives %v", err)
			}
			err := errors.Join(input.Install(g.Stage), g.Step(5), slot.Save(g))
			type unsavable struct {
				Place *int `entity:"shared"`
			}
			_, spawnErr := g.AddEntity(unsavable{new(int)})
			if err := slot.Save(g); !errors.Is(err, save.ErrUnsavable) {
				t.Errorf("the second save gives %v", err)
			}
			gametest.Press(t, g, "confirm")
			if err := errors.Join(err, spawnErr, g.Step(1), slot.Load(g), g.Step(1)); err != nil {
				t.Fatal(err)
			}
			gametest.Equal(t, g, "tick", 6, int(g.Engine().Tick()))
			gametest.Equal(t, g, "the key is still held", true, input.Of(g.World()).Player(1).Down("confirm"))
		})
	}
}

func TestADamagedSlotLeavesTheGameAlone(t *testing.T) {
	slot, g := userSlot(t), gametest.New()
	if err := errors.Join(slot.Save(g), os.Truncate(slot.String(), 20), g.Step(3)); err != nil {
		t.Fatal(err)
	}
	before := g.Hash()
	if err := slot.Load(g); !errors.Is(err, save.ErrCorrupt) || !strings.Contains(err.Error(), slot.String()) || g.Hash() != before {
		t.Errorf("got %v, and the hash %x after %x", err, g.Hash(), before)
	}
}

func TestBadSlotsAreRefused(t *testing.T) {
	userSlot(t)
	slots := []save.Slot{{}}
	for _, name := range []string{"", "..", "a/b", "Upper", "aux", "con", "nul", "prn", "com1", "lpt9", strings.Repeat("a", 65)} {
		slots = append(slots, save.UserSlot(name, "a"), save.UserSlot("a", name))
	}
	for i, slot := range slots {
		if saving, loading := slot.Save(game.New()), slot.Load(game.New()); !errors.Is(saving, game.ErrArgument) || !errors.Is(loading, game.ErrArgument) {
			t.Errorf("slot %d: %v, and %v", i, saving, loading)
		}
	}
}

func TestANameThatOnlyResemblesADeviceIsAccepted(t *testing.T) {
	userSlot(t)
	for _, name := range []string{"com", "com10", "aux1", "console", "lpt-"} {
		must.OK(t, save.UserSlot(name, name).Save(game.New()))
	}
}

func TestASaveStoredUnderADeviceNameStillOpens(t *testing.T) {
	if userSlot(t); runtime.GOOS == "windows" {
		t.Skip("no such file can exist")
	}
	slot, g := save.UserSlot("cave", "aux"), game.New()
	must.OK(t, os.MkdirAll(filepath.Dir(slot.String()), 0o700), save.WriteFile(slot.String(), game.New(game.Seed(7))), slot.Load(g))
	gametest.Equal(t, g, "seed", 7, int(g.Seed()))
	wantError(t, slot.Save(g), game.ErrArgument, `"aux"`, "Windows")
}
