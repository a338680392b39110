package ability

import (
	"encoding/json"
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/enum"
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

// Trigger asks the system to use an ability of one of its entities, as [Use] does.
type Trigger struct {
	Entity  entity.ID
	Ability string
}

// Signal starts the cooldown of each of an entity's abilities whose WaitFor is Name.
// An ability with no cooldown gets all its charges back at once.
type Signal struct {
	Entity entity.ID
	Name   string
}

// Used is published when a charge has been spent. Its handlers are what the ability does.
type Used struct {
	Entity  entity.ID
	Ability string
	Left    int // the charges that remain
}

// Ready is published each time that spent charges come back.
type Ready struct {
	Entity  entity.ID
	Ability string
	Left    int // the charges that there are now
}

// Refused is published in place of [Used] when an ability cannot be used.
type Refused struct {
	Entity  entity.ID
	Ability string
	Reason  Reason
}

// Reason says why an ability was refused.
type Reason uint8

// The reasons for a refusal.
const (
	Cooling  Reason = iota // it has no charge, and the next is on its way
	Waiting                // it has no charge, and waits for its signal
	Disabled               // its Disabled field is set, or its Charges is 0
	Unknown                // the entity is dead, or has no ability of that name
)

var reasonNames = []string{Cooling: "cooling", Waiting: "waiting", Disabled: "disabled", Unknown: "unknown"}

// String returns the reason's name in lower case.
func (r Reason) String() string { return enum.Name(r, reasonNames, "Reason") }

// MarshalJSON writes the name, since encoding/json reads the value through UnmarshalText.
func (r Reason) MarshalJSON() ([]byte, error) { return json.Marshal(r.String()) }

// UnmarshalText reads what String returns.
func (r *Reason) UnmarshalText(text []byte) error {
	return enum.Parse(r, text, reasonNames, "a reason")
}
