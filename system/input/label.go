package input

import "strings"

// labels has the controls whose label is not simply their name in separate words.
var labels = map[Control]string{
	"ArrowLeft": "Left Arrow", "ArrowRight": "Right Arrow", "ArrowUp": "Up Arrow", "ArrowDown": "Down Arrow", "Escape": "Esc", "ContextMenu": "Menu",
	"ShiftLeft": "Left Shift", "ShiftRight": "Right Shift", "ControlLeft": "Left Ctrl", "ControlRight": "Right Ctrl",
	"AltLeft": "Left Alt", "AltRight": "Right Alt", "MetaLeft": "Left Meta", "MetaRight": "Right Meta",
	"Backquote": "`", "Minus": "-", "Equal": "=", "BracketLeft": "[", "BracketRight": "]", "Backslash": `\`, "IntlBackslash": "<",
	"Semicolon": ";", "Quote": "'", "Comma": ",", "Period": ".", "Slash": "/",
	"NumpadAdd": "Num +", "NumpadSubtract": "Num -", "NumpadMultiply": "Num *", "NumpadDivide": "Num /", "NumpadDecimal": "Num .", "NumpadEqual": "Num =",
	"MouseLeft": "Left Click", "MouseRight": "Right Click", "MouseMiddle": "Middle Click",
	"PadSouth": "Pad A", "PadEast": "Pad B", "PadWest": "Pad X", "PadNorth": "Pad Y",
	"PadLeft": "D-pad Left", "PadRight": "D-pad Right", "PadUp": "D-pad Up", "PadDown": "D-pad Down",
	"PadLeftShoulder": "Pad LB", "PadRightShoulder": "Pad RB", "PadLeftTrigger": "Pad LT", "PadRightTrigger": "Pad RT",
	"PadLeftStick": "Pad LS", "PadRightStick": "Pad RS",
}

// Label returns a short English name for the control, to show to a player: "Left Shift", "7" or "Pad A".
// A key has what a US keyboard prints on it, and a gamepad's button what an Xbox controller does.
func (c Control) Label() string {
	if label, listed := labels[c]; listed {
		return label
	}
	name := strings.TrimPrefix(string(c), "Digit")
	if key, isNumpad := strings.CutPrefix(name, "Numpad"); isNumpad {
		return "Num " + key
	}
	if c.stick() != "" {
		name = strings.TrimPrefix(name, "Pad")
	}
	var words strings.Builder
	for i, r := range name {
		if i > 0 && 'A' <= r && r <= 'Z' {
			words.WriteByte(' ')
		}
		words.WriteRune(r)
	}
	return words.String()
}
