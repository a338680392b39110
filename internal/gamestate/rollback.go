package gamestate

import (
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/event/journal"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

// These are the calls with which a [Driver] runs ticks again, while listeners outside the simulation hear each
// event once. All are made between ticks. A typical Advance is:
//
//	if mispredicted {
//		s.BeginRollback(snapshot)
//		for s.Global.Ticks < present { post that tick's input; s.RunTick(); take a snapshot }
//		s.EndRollback()
//	}
//	post the new tick's input; s.RunTick(); take a snapshot
//	s.Confirm(the last tick that has run with all its real inputs)
//
// Listeners run inside EndRollback and Confirm, and may fail the game, so check Dispatcher.Err afterwards.

// StartJournal starts to record what outside listeners hear. The ticks that have run so far count as confirmed.
func (s *State) StartJournal() {
	d := s.Dispatcher
	if d.Journal.On() {
		return
	}
	d.StartJournal(journal.Config{
		Grace: uint64(s.TickRate+9) / 10,
		Exact: []reflect.Type{reflect.TypeFor[system.Began](), reflect.TypeFor[system.Computation](), reflect.TypeFor[entity.Removed]()},
	}, s.Global.Ticks)
}

// EndJournal stops recording. The game goes on from its present state, so the ticks that have run count as confirmed.
func (s *State) EndJournal() {
	s.Dispatcher.Journal.End(s.Global.Ticks)
	s.Dispatcher.JournalChanged()
}

// BeginRollback restores a snapshot, and publishes system.Restored{Rollback: true}. Confirmed ticks may be run again,
// as in a sync test, and are then unheard. It clears the game's failure, and returns any that a handler of that event causes.
// Until EndRollback, outside listeners hear nothing of the ticks that have run before.
func (s *State) BeginRollback(to *schedule.Snapshot) error {
	s.Restore(to)
	return s.announceRollback()
}

// BeginRollbackByLoad is BeginRollback to the save that load reads into the game.
func (s *State) BeginRollbackByLoad(load func() error) error {
	s.loadIsRollback = true
	defer func() { s.loadIsRollback = false }()
	return load()
}

func (s *State) announceRollback() error {
	s.Dispatcher.Journal.BeginRollback(s.Global.Ticks, func() {
		eventbus.Publish((*eventbus.Bus)(s.Bus), system.Restored{Rollback: true})
	})
	return s.Dispatcher.Err()
}

// EndRollback says that the ticks have been run again. Outside listeners now hear the events that were new in them.
// The game may be at an earlier tick than before the rollback: the rest are then still recognised when they run.
func (s *State) EndRollback() { s.Dispatcher.Journal.EndRollback() }

// Confirm says that no tick up to this one will be run again. Those who listen only to confirmed ticks now hear
// their events. A tick that is confirmed already does nothing, and one that has not run yet counts as the present one.
// It must not be called between BeginRollback and EndRollback.
func (s *State) Confirm(tick uint64) { s.Dispatcher.Journal.Confirm(min(tick, s.Global.Ticks)) }

// Unheard calls run, whose ticks no outside listener hears, now or later. It is for a joiner who catches up, so
// those ticks must have their real inputs: they count as confirmed. Outside listeners do hear a load's system.Restored.
func (s *State) Unheard(run func()) {
	j := &s.Dispatcher.Journal
	if !j.On() {
		s.StartJournal()
		defer s.EndJournal()
	}
	j.SetUnheard(true)
	defer j.SetUnheard(false)
	run()
	s.Confirm(s.Global.Ticks)
}

// Silence keeps all that follows from outside listeners, in ticks or between them. It is for a game that exists only to be compared.
func (s *State) Silence() {
	s.StartJournal()
	s.Dispatcher.Journal.Silence()
}

// AnnounceLoad follows every replacement of the state other than a rollback: Game.Restore and [Import] call it.
// The journal forgets the unconfirmed ticks, whose events are never confirmed, and starts again with the loaded tick as
// confirmed. It then counts the load in [State.Loads], and publishes system.Restored.
func (s *State) AnnounceLoad() error {
	if s.loadIsRollback {
		return s.announceRollback()
	}
	s.Dispatcher.Journal.Reset(s.Global.Ticks)
	s.Loads++
	eventbus.Publish((*eventbus.Bus)(s.Bus), system.Restored{})
	return s.Dispatcher.Err()
}
