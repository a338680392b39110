package input

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/diorama/diorama/internal/base/suggest"
)

// Errors of this package, for use with errors.Is.
var (
	// ErrUnknown means that a name is not that of a control or a bound action.
	ErrUnknown = errors.New("unknown input")
	// ErrInvalid means that a name cannot be used, or that a number is out of range.
	ErrInvalid = errors.New("bad input")
)

// Control names a key, a button, or one direction of a stick or the wheel.
// A key is named for its place on a US keyboard, whatever is printed on it.
// [Controls] lists the names.
type Control string

// mouseLeft is the button that makes the mouse a pointer that is down.
const mouseLeft Control = "MouseLeft"

// The controls that [State] derives from the other fields of a [Report].
const (
	touchControl Control = "Touch"
	wheelUp      Control = "WheelUp"
	wheelDown    Control = "WheelDown"
)

const controlNames = `A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
	Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
	F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
	ArrowLeft ArrowRight ArrowUp ArrowDown Home End PageUp PageDown Insert Delete
	Space Enter Escape Tab Backspace CapsLock NumLock ScrollLock Pause PrintScreen ContextMenu
	ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight
	Backquote Minus Equal BracketLeft BracketRight Backslash IntlBackslash Semicolon Quote Comma Period Slash
	Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
	NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter NumpadEqual
	MouseLeft MouseRight MouseMiddle MouseBack MouseForward WheelUp WheelDown Touch
	PadSouth PadEast PadWest PadNorth PadLeft PadRight PadUp PadDown PadStart PadSelect PadHome
	PadLeftShoulder PadRightShoulder PadLeftTrigger PadRightTrigger PadLeftStick PadRightStick
	PadLeftStickLeft PadLeftStickRight PadLeftStickUp PadLeftStickDown
	PadRightStickLeft PadRightStickRight PadRightStickUp PadRightStickDown`

// validControls is controlNames as a set. It is never written after start-up.
var validControls = func() map[Control]bool {
	set := map[Control]bool{}
	for name := range strings.FieldsSeq(controlNames) {
		set[Control(name)] = true
	}
	return set
}()

// Controls returns every control's name, sorted.
func Controls() []Control { return slices.Sorted(maps.Keys(validControls)) }

// Valid reports whether c is one of [Controls].
func (c Control) Valid() bool { return validControls[c] }

func (c Control) onPad() bool { return strings.HasPrefix(string(c), "Pad") }

func (c Control) isPointer() bool { return c == touchControl || strings.HasPrefix(string(c), "Mouse") }

// stick returns "PadLeft" or "PadRight" for a direction of that stick, and "" for any other control, such as the stick's button.
func (c Control) stick() string {
	if side, direction, _ := strings.Cut(string(c), "Stick"); direction != "" {
		return side
	}
	return ""
}

// validate returns nil for one of [Controls]. Otherwise the error suggests a spelling, from among the controls and any given actions.
func (c Control) validate(actions ...string) error {
	if c.Valid() {
		return nil
	}
	return fmt.Errorf("%w %q%s", ErrUnknown, string(c), suggest.Hint(string(c), slices.Concat(actions, strings.Fields(controlNames))))
}

// checkNumber checks the number of a player or a gamepad, where 0 stands for a default.
func checkNumber(what string, n int) error {
	if n < 0 || n > MaxPlayers {
		return fmt.Errorf("%w: the %s is %d, and must be from 0 to %d", ErrInvalid, what, n, MaxPlayers)
	}
	return nil
}

// checkValue checks the strength of an action or a control. NaN fails both comparisons.
func checkValue(v float32) error {
	if v >= 0 && v <= 1 {
		return nil
	}
	return fmt.Errorf("%w: the value is %v, and must be from 0 to 1", ErrInvalid, v)
}
