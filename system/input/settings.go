package input

import (
	"runtime"
	"sync"
	"weak"
)

// settings are the part of a game's input that is not game state: no restore or load changes them.
type settings struct {
	bindings *Bindings // replaced, never edited
	dirty    bool      // State.Next may have been worked out under other bindings
}

// settingsByState maps a weak.Pointer[State] to its *settings. A State cannot hold
// them, or a pointer to them, because a restore overwrites every byte of a resource.
// Its address never changes, so that is the key. An entry goes when its State does.
var settingsByState sync.Map

// ownSettings looks the state's settings up. Systems do so once, in Setup.
func (s *State) ownSettings() *settings {
	key := weak.Make(s)
	found, ok := settingsByState.Load(key)
	if !ok {
		if found, ok = settingsByState.LoadOrStore(key, &settings{bindings: &defaults}); !ok {
			runtime.AddCleanup(s, func(key weak.Pointer[State]) { settingsByState.Delete(key) }, key)
		}
	}
	return found.(*settings)
}
