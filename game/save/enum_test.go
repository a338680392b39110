package save_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
)

type (
	oldWeapon uint8
	newWeapon int32
	// muteWeapon has the new numbers, and cannot read their names.
	muteWeapon uint8
)

var oldWeapons, newWeapons = []string{"sword", "bow", "sling"}, []string{"axe", "sword", "bow"}

func (w oldWeapon) MarshalText() ([]byte, error)  { return []byte(oldWeapons[w]), nil }
func (w newWeapon) MarshalText() ([]byte, error)  { return []byte(newWeapons[w]), nil }
func (w muteWeapon) MarshalText() ([]byte, error) { return []byte(newWeapons[w]), nil }
func (w *newWeapon) UnmarshalText(name []byte) error {
	if *w = newWeapon(slices.Index(newWeapons, string(name))); *w < 0 {
		return errors.New("no such weapon")
	}
	return nil
}

// armed saves a game in which the hero holds some weapons, and the resource Hand is zero: a sword.
func armed(t *testing.T, holds oldWeapon) []byte {
	type Hand struct {
		Holds oldWeapon
		Spare []oldWeapon
		Skill map[oldWeapon]int
	}
	g, _ := gameWith(t, entity.Name("hero"), Hand{holds, []oldWeapon{0, 1, 1, 200}, map[oldWeapon]int{0: 10, 1: 20}})
	entity.Resource[Hand](g.World())
	twin := game.New(game.Types(Hand{}))
	must.OK(t, load(saved(t, g), twin))
	sameFuture(t, g, twin, 0)
	return saved(t, g)
}

func TestAnEnumIsSavedByName(t *testing.T) {
	type Hand struct {
		Holds newWeapon
		Spare []newWeapon
		Skill map[newWeapon]int
	}
	const sword, bow, nameless = 1, 2, 200
	g := game.New(game.Types(Hand{}))
	must.OK(t, load(armed(t, 1), g))
	gametest.Component(t, g, "hero", Hand{bow, []newWeapon{sword, bow, bow, nameless}, map[newWeapon]int{sword: 10, bow: 20}})
	gametest.Equal(t, g, "the resource that was zero", Hand{Holds: sword}, *entity.Resource[Hand](g.World()))

	wantRefusal(t, armed(t, 2), g, nil, save.ErrMismatch, "Holds", `"sling"`, "UnmarshalText")
}

func TestARenumberedEnumThatCannotReadNamesIsRefused(t *testing.T) {
	type Hand struct {
		Holds muteWeapon
		Spare []muteWeapon
		Skill map[muteWeapon]int
	}
	wantRefusal(t, armed(t, 1), game.New(game.Types(Hand{})), nil, save.ErrMismatch, `"bow"`, "UnmarshalText")
}
