package input

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// The raw events show input to a system before it becomes the game's actions, so that the system can claim it.
// raw_controls.go and raw_pointers.go publish them.

// RawControl is published when a control goes down or comes up, before that reaches the game's actions. It is also
// published for an action that is [Injected], but not for a finger, which is a [RawPointer].
//
// The raw events are [RawControl], [RawPointer] and [Typed]. Running scenes hear them in the order in which they happened,
// after [system.Began] and before the tick's first phase. Then comes [RawDone]. Call their methods in the handler:
// those of an event that was decoded or made by hand act on no game.
type RawControl struct {
	Name  string // a [Control], or an injected action
	Pad   int    // the gamepad, from 1, or an injected action's player; otherwise 0
	Phase ControlPhase

	tracker tracker
}

// ControlPhase says what a control did.
type ControlPhase uint8

const (
	// ControlDown is a press.
	ControlDown ControlPhase = iota
	// ControlRepeat is key repeat, for a claimed control that stays down: after 0.4 seconds, and then
	// 10 times a second, or 30 for a key while text is requested. It is counted in ticks.
	ControlRepeat
	// ControlUp is a release.
	ControlUp
)

// Is reports whether the control has that name or is bound to that action, for any player.
func (e RawControl) Is(name string) bool {
	return e.tracker.orScratch().triggers(rawControl{Name: e.Name, Pad: e.Pad}, name)
}

// Claim keeps the control from the game until it has been released: it causes no [Pressed], [ControlPressed] or [Acted],
// and is at rest in every [Record]. The claim is game state, and outlasts the system and the scene that made it.
func (e RawControl) Claim() {
	s := e.tracker.orScratch()
	if c := s.rawControl(e.Name, e.Pad); c != nil {
		s.claim(c)
	}
}

// Claimed reports whether the control is claimed: by an earlier handler, at its press, or by [State.RequestText].
func (e RawControl) Claimed() bool { return e.tracker.orScratch().claimed(e.Name, e.Pad) }

// Down reports whether another control or action is held at this moment, claimed or not, such as "ShiftLeft".
func (e RawControl) Down(name string) bool { return e.tracker.orScratch().rawDown(name) }

// Pointer identifies the mouse or one finger. The zero value is the mouse.
type Pointer struct {
	Touch bool
	ID    int // of the [Touch]
}

// RawPointer is published for all that the mouse and each finger do, before that reaches the game; see [RawControl] for when.
// The mouse is down while its left button is. Each of its buttons, and a turn of its wheel, is then also a RawControl.
//
// A pointer that is held through a restore can move or come up without having gone down.
type RawPointer struct {
	Pointer  Pointer
	Phase    PointerPhase
	Position mgl32.Vec2 // in the logical screen's pixels, from its top left corner, with Y down
	Wheel    mgl32.Vec2 // for PointerWheel, the notches to the right and up

	tracker tracker
}

// PointerPhase says what a pointer did.
type PointerPhase uint8

const (
	// PointerDown is a finger that lands, or a press of the left mouse button.
	PointerDown PointerPhase = iota
	// PointerMove is a change of position. The mouse also moves while it is up.
	PointerMove
	// PointerUp is a release.
	PointerUp
	// PointerCancel is an end that the player did not mean as a release, as when the window loses the focus. It is not a click.
	PointerCancel
	// PointerWheel is a turn of the mouse wheel.
	PointerWheel
)

// Claim keeps the pointer from the game until it has been released. A claimed finger is not in [State.Touches], does not move
// the cursor and does not hold the control Touch. For the mouse it claims MouseLeft or, in PointerWheel, that one turn.
func (e RawPointer) Claim() {
	switch s := e.tracker.orScratch(); {
	case e.Phase == PointerWheel:
		s.Raw.WheelClaimed = true
	case !e.Pointer.Touch:
		RawControl{Name: string(mouseLeft), tracker: s}.Claim()
	case !e.Claimed():
		s.Raw.ClaimedFingers = append(s.Raw.ClaimedFingers, e.Pointer.ID)
	}
}

// Claimed reports whether the pointer has been claimed, by an earlier handler or since it went down.
func (e RawPointer) Claimed() bool {
	switch s := e.tracker.orScratch(); {
	case e.Phase == PointerWheel:
		return s.Raw.WheelClaimed
	case !e.Pointer.Touch:
		return s.claimed(string(mouseLeft), 0)
	default:
		return slices.Contains(s.Raw.ClaimedFingers, e.Pointer.ID)
	}
}

// RawDone is published once in every tick, after the raw events and before the players' records are filled.
// It is the place for what must happen each tick before the game sees its input, such as a virtual control.
type RawDone struct {
	Tick uint64 // that of the Computation in progress

	tracker tracker
}

// Down reports whether a control or an action is held, claimed or not.
func (e RawDone) Down(name string) bool { return e.tracker.orScratch().rawDown(name) }

// Hold is a virtual control: it holds an action for this tick only, beside the devices, at a strength from 0 to 1.
// The player is from 1, and 0 means 1. The action goes down and comes up as any other does, and causes no raw event.
// It is an error if the action is not bound or in an axis, or if a number is out of range.
func (e RawDone) Hold(action string, player int, strength float32) error {
	s := e.tracker.orScratch()
	if err := cmp.Or(checkNumber("player", player), checkValue(strength), s.bindings.checkAction(action)); err != nil {
		return err
	}
	if strength > 0 {
		s.Raw.NextVirtual = keepStrongest(s.Raw.NextVirtual, actionStrength{action, max(player, 1), strength})
	}
	return nil
}

// orScratch returns a raw event's tracker or, if the event was not published by one, that of a game with no input.
func (s tracker) orScratch() tracker {
	if s.State == nil {
		return tracker{State: new(State), settings: &settings{bindings: &defaultBindings}}
	}
	return s
}

// rawState is the part of [State] that holds all input, claimed or not, and the claims. Its fields are exported so that saved games include them.
type rawState struct {
	Controls     []rawControl // the controls and injected actions that went down and are not yet back at rest
	Pointer      mgl32.Vec2   // the position of the mouse pointer: from the last report that moved it, or from CursorMoved
	WheelClaimed bool         // the turn of the wheel that is being published has been claimed

	Fingers         []Touch // those of the last report, claimed or not
	InjectedFingers []Touch
	ClaimedFingers  []int // by ID

	Virtual     []actionStrength // the actions that virtual controls hold
	NextVirtual []actionStrength // the same, as the handlers of RawDone build it
}
