package ability

import (
	"encoding/json"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/enum"
)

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
