package schedule

import (
	"github.com/diorama/diorama/internal/event/journal"
)

// Options say when a system, or one of its handlers, runs. Each system.Option sets a field.
type Options struct {
	Phase         int           // a system.Phase: the coarse order of the handlers of one event
	HasPhase      bool          // Phase was given, and is not just the default
	Before, After []string      // names of other systems of the same scene
	If            []func() bool // conditions for a handler to run
	Every         int           // the ticks between runs, from system.Every; 0 if it was not given
	Hearing       journal.Mode  // which runs of a tick its handlers hear, from system.Outside and system.Confirmed
	Err           error         // set if an option's argument was bad
}

// PhaseName returns the name of a valid system.Phase. The first phase is -1, so that the zero value is Update.
func PhaseName(phase int) string {
	return [...]string{"Input", "Update", "Move", "Propagate", "React"}[phase+1]
}

// Delivery says in which states of its scene a system receives a type of event.
type Delivery uint8

// The values of Delivery, narrowest first.
const (
	WhileRunning Delivery = iota
	WhileActive           // running or paused
	Always                // even if the scene is inactive or the system is disabled; for system.Restored and scene.Renamed
)
