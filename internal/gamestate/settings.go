package gamestate

import "encoding/json"

// SettingValues maps the name of each setting to its value. A value's bytes are replaced, and never edited.
type SettingValues map[string]json.RawMessage

// Settings are the values of package settings, as recordings and the game loop see them. Only the game's goroutine uses them.
type Settings struct {
	Values SettingValues
	// Revision rises with every change of Values. It is 0 in a game that never had any.
	Revision uint64
	// Store keeps the values. It is nil if they are only in memory, as they are during a replay.
	Store SettingsStore
	// Replaced holds the functions that Replace calls.
	Replaced []func()
}

// SettingsStore is where a game's settings outlast the process.
type SettingsStore interface {
	// Put starts to store a value, and does not wait.
	Put(name string, value json.RawMessage)
	// Flush waits until every value has been stored, or has failed to be.
	Flush() error
	// Report passes a fault to the game, between ticks.
	Report(err error)
	// ReportBadValue is Report for a stored value that cannot be used. It also keeps a copy of the file.
	ReportBadValue(err error)
}

// Replace takes all the values from a file or a recording. It keeps the map.
func (s *Settings) Replace(values SettingValues) {
	if s.Values = values; values == nil {
		s.Values = SettingValues{}
	}
	s.Revision++
	for _, replaced := range s.Replaced {
		replaced()
	}
}

// Detach sets the player's values and their store aside for a replay, until restore is called.
func (s *Settings) Detach() (restore func()) {
	values, store := s.Values, s.Store
	s.Store = nil
	s.Replace(nil)
	return func() {
		s.Replace(values)
		s.Store = store
	}
}

// Flush waits for the store, if there is one. A failure is also reported through a function given to Game.Do.
func (s *Settings) Flush() error {
	if s.Store == nil {
		return nil
	}
	return s.Store.Flush()
}
