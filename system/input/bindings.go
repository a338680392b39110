package input

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"weak"
)

// MaxBindings limits the bindings of a game, and also its axes.
const MaxBindings = 1024

// Bindings say what controls do. They are the player's settings, and not game state: snapshots, saves
// and the hash leave them out, and no restore or load changes them. So bind a game's actions where it
// is set up, and not in a Populate or a handler that a loaded game will not run.
// A recording holds the bindings that it was made with, and a replay puts the player's own back.
type Bindings struct {
	Actions []Binding
	Axes    []Axis
	// DeadZone is the part of the travel of a stick or trigger that counts as rest, from 0 to below 1.
	// It is round for a stick, and what lies beyond is stretched to the whole range. 0 is no dead zone.
	DeadZone float32
}

// Binding ties a control to an action. An action is as strong as the strongest of its controls.
type Binding struct {
	Action  string
	Control Control
	// Player is whose action it is. With 0, gamepad n is player n's, and the other devices are player 1's.
	Player int
	// Pad is the only gamepad that counts. With 0, all do.
	Pad int
}

// accepts reports whether the binding is for a control of a gamepad, or of pad 0, which is the other devices.
func (b Binding) accepts(c Control, pad int) bool {
	return b.Control == c && (b.Pad == 0 || pad == 0 || b.Pad == pad)
}

// Axis names the strength of the Positive action minus that of the Negative one.
type Axis struct{ Name, Negative, Positive string }

// defaultBindings are those of a new game. All games share them, so they are never written.
var defaultBindings = Bindings{
	Actions: slices.Concat(
		bindingsFor("left", "ArrowLeft", "A", "PadLeft", "PadLeftStickLeft"),
		bindingsFor("right", "ArrowRight", "D", "PadRight", "PadLeftStickRight"),
		bindingsFor("up", "ArrowUp", "W", "PadUp", "PadLeftStickUp"),
		bindingsFor("down", "ArrowDown", "S", "PadDown", "PadLeftStickDown"),
		bindingsFor("jump", "Space", "PadSouth"),
		bindingsFor("fire", "X", "MouseLeft", touchControl, "PadWest"),
		bindingsFor("confirm", "Enter", "PadSouth"),
		bindingsFor("cancel", "Backspace", "PadEast"),
		bindingsFor("pause", "Escape", "PadStart")),
	Axes:     []Axis{{"x", "left", "right"}, {"y", "down", "up"}},
	DeadZone: 0.2,
}

func bindingsFor(action string, controls ...Control) []Binding {
	list := make([]Binding, len(controls))
	for i, control := range controls {
		list[i] = Binding{Action: action, Control: control}
	}
	return list
}

// Bindings returns a copy of the bindings in force.
func (s *State) Bindings() Bindings { return s.ownSettings().bindings.clone() }

// SetBindings replaces all the bindings, from the next tick on. An action whose controls are gone is released.
// Another goroutine posts the [Bindings] as an event instead.
func (s *State) SetBindings(b Bindings) error {
	if err := b.validate(); err != nil {
		return err
	}
	own := s.ownSettings()
	if own.axesPinned && !slices.Equal(b.Axes, own.bindings.Axes) {
		return fmt.Errorf("%w: the axes cannot change in a match, since all peers share them; to invert one, swap its actions' controls", ErrInvalid)
	}
	own.bindings, own.dirty = new(b.clone()), true
	if watchers := own.watchers.Value(); watchers != nil {
		for _, changed := range *watchers {
			changed()
		}
	}
	return nil
}

// Bind makes some controls the only ones of an action, new or not. With none, the action is gone.
func (s *State) Bind(action string, controls ...Control) error {
	b := s.Bindings()
	b.Actions = slices.DeleteFunc(b.Actions, func(o Binding) bool { return o.Action == action })
	b.Actions = append(b.Actions, bindingsFor(action, controls...)...)
	return s.SetBindings(b)
}

// BindAxis defines or redefines an axis between two actions.
func (s *State) BindAxis(name, negative, positive string) error {
	b := s.Bindings()
	b.Axes = slices.DeleteFunc(b.Axes, func(o Axis) bool { return o.Name == name })
	b.Axes = append(b.Axes, Axis{name, negative, positive})
	return s.SetBindings(b)
}

func (b *Bindings) clone() Bindings {
	return Bindings{slices.Clone(b.Actions), slices.Clone(b.Axes), b.DeadZone}
}

// CheckAction returns an error, which suggests a similar name, unless an action is bound or in an axis.
func (s *State) CheckAction(name string) error { return s.ownSettings().bindings.checkAction(name) }

// checkName accepts a control's name, and an action's that is bound or in an axis.
func (b *Bindings) checkName(name string) error {
	if Control(name).Valid() || slices.ContainsFunc(b.Actions, func(o Binding) bool { return o.Action == name }) ||
		slices.ContainsFunc(b.Axes, func(o Axis) bool { return o.Negative == name || o.Positive == name }) {
		return nil
	}
	actions := make([]string, len(b.Actions))
	for i, o := range b.Actions {
		actions[i] = o.Action
	}
	return fmt.Errorf("not a bound action or a control: %w", Control(name).validate(actions...))
}

// checkAction is checkName for a name that must be an action's.
func (b *Bindings) checkAction(name string) error {
	if Control(name).Valid() {
		return fmt.Errorf("%w: %q is a control, and an action is needed", ErrInvalid, name)
	}
	return b.checkName(name)
}

func (b *Bindings) validate() error {
	if n := max(len(b.Actions), len(b.Axes)); n > MaxBindings {
		return fmt.Errorf("%w: there are %d bindings or axes, and the limit is %d", ErrInvalid, n, MaxBindings)
	}
	if !(b.DeadZone >= 0 && b.DeadZone < 1) { // negated so that NaN is refused
		return fmt.Errorf("%w: the dead zone is %v, and must be from 0 to below 1", ErrInvalid, b.DeadZone)
	}
	isAxis := map[string]bool{}
	checkUnused := func(name string) error {
		if name == "" || isAxis[name] || Control(name).Valid() {
			return fmt.Errorf("%w: the name %q is empty, or is an axis's or a control's", ErrInvalid, name)
		}
		return nil
	}
	for _, a := range b.Axes {
		if err := checkUnused(a.Name); err != nil {
			return fmt.Errorf("axis %q: %w", a.Name, err)
		}
		isAxis[a.Name] = true
	}
	for _, a := range b.Axes { // a second loop, so that the names of all the axes are known
		if err := cmp.Or(checkUnused(a.Negative), checkUnused(a.Positive)); err != nil {
			return fmt.Errorf("axis %q: %w", a.Name, err)
		}
	}
	for _, a := range b.Actions {
		if err := cmp.Or(checkUnused(a.Action), a.Control.validate(), checkNumber("player", a.Player), checkNumber("pad", a.Pad)); err != nil {
			return fmt.Errorf("action %q: %w", a.Action, err)
		}
	}
	return nil
}

// settings are the part of a game's input that is not game state: no restore or load changes them.
type settings struct {
	bindings   *Bindings // replaced, never edited
	dirty      bool      // State.Next may have been resolved under other bindings
	axesPinned bool      // a match is on, and every peer's simulation derives the axes from the actions
	// The world holds the watchers. They refer to the game, so a strong pointer from settingsByState would keep it alive for ever.
	watchers weak.Pointer[bindingWatchers]
}

// settingsByState maps a weak.Pointer[State] to its *settings. A State cannot hold its settings,
// or a pointer to them, because a restore overwrites every byte of a resource.
// A State's address never changes, so that is the key. The entry is deleted when the State is collected.
var settingsByState sync.Map

// ownSettings returns the state's settings, which it makes on first use. It is slow, so systems call it once, in Setup.
func (s *State) ownSettings() *settings {
	if found, ok := settingsByState.Load(weak.Make(s)); ok {
		return found.(*settings)
	}
	return s.shareSettings(&settings{bindings: &defaultBindings})
}

// shareSettings gives the state some settings, unless it has its own already, and returns those that it then has.
func (s *State) shareSettings(shared *settings) *settings {
	key := weak.Make(s)
	found, had := settingsByState.LoadOrStore(key, shared)
	if !had {
		runtime.AddCleanup(s, func(key weak.Pointer[State]) { settingsByState.Delete(key) }, key)
	}
	return found.(*settings)
}
