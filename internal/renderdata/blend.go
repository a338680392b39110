package render

import "github.com/diorama/diorama/internal/base/enum"

// Blend is a component that says how an entity and its descendants combine with what is drawn beneath them.
type Blend uint8

// The blend modes. Package system/render gives their formulas.
const (
	BlendNormal Blend = iota
	BlendAdd
	BlendMultiply
	BlendScreen
	BlendSubtract
	BlendLighten
	BlendErase

	// BlendModes is the number of modes.
	BlendModes = iota
)

var blendNames = []string{"normal", "add", "multiply", "screen", "subtract", "lighten", "erase"}

// String returns the mode's name in files, such as "add".
func (b Blend) String() string { return enum.Name(b, blendNames, "Blend") }

// MarshalText returns what String does.
func (b Blend) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads a mode's name.
func (b *Blend) UnmarshalText(name []byte) error {
	return enum.Parse(b, name, blendNames, "a blend mode")
}
