package ability

import (
	"fmt"

	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
)

// Abilities is the component that lists what an entity can do. The list may be
// edited or replaced at any time; a countdown under way keeps its length.
type Abilities []Ability

// Ability is something that an entity can do at a limited rate. Each use spends a
// charge, and the charges come back one at a time.
type Ability struct {
	// Name is unique among the entity's abilities.
	Name string `key:"required"`
	// Action, if set, is the input action whose press triggers the ability.
	Action string
	// Cooldown is the number of ticks that a charge takes to come back.
	Cooldown int
	// Charges is the number of uses that it can store. Unset, it is 1. With 0 the ability is refused as [Disabled].
	Charges optional.Int
	// WaitFor, if set, names a [Signal]. Each use then stops the countdown, until that signal starts it again.
	WaitFor string
	// Disabled refuses every use. Charges still come back.
	Disabled bool

	// Spent is the number of charges that have yet to come back. A new entity may start with some spent.
	Spent int
	// Waiting is true while the spent charges wait for the WaitFor signal before they start to come back.
	Waiting bool
	// Countdown is the timer that will bring the next charge back, if one is running. The system sets it.
	Countdown Timer `yaml:"-"`
}

// Left returns the number of charges that can be used now.
func (a Ability) Left() int { return max(a.Charges.Or(1)-a.Spent, 0) }

// Find returns the ability of that name, or nil. Write through it only if the list came from entity.Get.
func (list Abilities) Find(name string) *Ability {
	for i := range list {
		if list[i].Name == name {
			return &list[i]
		}
	}
	return nil
}

// Validate returns the [ErrInvalid] with which the list would fail a game, or nil.
func (list Abilities) Validate() error {
	for i := range list {
		if a := &list[i]; min(a.Cooldown, a.Charges.Or(1), a.Spent) < 0 {
			return fmt.Errorf("%w: ability %q has a negative Cooldown, Charges or Spent", ErrInvalid, a.Name)
		}
	}
	return list.validateNames()
}

func (list Abilities) validateNames() error {
	for i := range list {
		switch a := &list[i]; {
		case a.Name == "":
			return fmt.Errorf("%w: the ability at index %d has no name", ErrInvalid, i)
		case list.Find(a.Name) != a:
			return fmt.Errorf("%w: two abilities are named %q", ErrInvalid, a.Name)
		case a.Action != "" && input.Control(a.Action).Valid():
			return fmt.Errorf("%w: the Action of ability %q is the control %q; bind that to an action, and name the action", ErrInvalid, a.Name, a.Action)
		}
	}
	return nil
}
