// Package enum converts between the constants of a small enumeration and the names that files use for them.
// The constants count from 0, so each is the index of its name in a list.
package enum

import (
	"fmt"
	"slices"
)

// Name returns a value's name, for a String method. A value that has none is shown as in "Repeat(7)".
func Name[E ~uint8](value E, names []string, typeName string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprintf("%s(%d)", typeName, uint8(value))
}

// Parse sets *value to the constant that text names, for an UnmarshalText method. The error starts with noun, such as "a repeat".
func Parse[E ~uint8](value *E, text []byte, names []string, noun string) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return fmt.Errorf("%s is one of %v", noun, names)
	}
	*value = E(i)
	return nil
}
