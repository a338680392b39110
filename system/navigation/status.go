package navigation

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/enum"
)

// Status says how an [Agent] is getting on.
type Status uint8

// The statuses. Files write them as idle, moving, at_goal and no_way.
const (
	// Idle means that it has no goal.
	Idle Status = iota
	// Moving means that it is on its way, though it may be waiting in a queue or for a search.
	Moving
	// AtGoal means that it has [Arrived].
	AtGoal
	// NoWay means that its goal is [Unreachable]. It stands, and sets off if a way opens.
	NoWay
)

var statusNames = []string{"idle", "moving", "at_goal", "no_way"}

// String returns the name that files use.
func (s Status) String() string { return enum.Name(s, statusNames, "Status") }

// MarshalText writes the name that files use.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the name that files use.
func (s *Status) UnmarshalText(text []byte) error {
	return enum.Parse(s, text, statusNames, "a status")
}

// Arrived is emitted once when an agent comes within its StopDistance of its goal. An agent that is sent to a point
// has also arrived when those that got there first leave it no way to come nearer. One that follows an entity has not:
// it walks round them to a gap, or waits behind them if there is none.
type Arrived struct{ ID entity.ID }

// Unreachable is emitted once when an agent finds that walls part it from its goal.
type Unreachable struct{ ID entity.ID }

// Lost is emitted once when the entity that an agent follows is dead or has no transform.
// The agent's Follow has been cleared, so it goes to its Goal if it has one.
type Lost struct{ ID, Other entity.ID }
