package input

import (
	"runtime"
	"sync"
	"weak"
)

// settings are the part of a game's input that is not game state: no restore or load changes them.
type settings struct {
	bindings *Bindings // replaced, never edited
	dirty    bool      // State.Next may have been resolved under other bindings
}

// settingsByState maps a weak.Pointer[State] to its *settings. A State cannot hold its settings,
// or a pointer to them, because a restore overwrites every byte of a resource.
// A State's address never changes, so that is the key. The entry is deleted when the State is collected.
var settingsByState sync.Map

// ownSettings returns the state's settings, which it makes on first use. It is slow, so systems call it once, in Setup.
func (s *State) ownSettings() *settings {
	key := weak.Make(s)
	found, ok := settingsByState.Load(key)
	if !ok {
		if found, ok = settingsByState.LoadOrStore(key, &settings{bindings: &defaultBindings}); !ok {
			runtime.AddCleanup(s, func(key weak.Pointer[State]) { settingsByState.Delete(key) }, key)
		}
	}
	return found.(*settings)
}
