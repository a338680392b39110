// Package checked remembers which long slices have passed validation. A system then need not validate
// a slice again each time that the component which holds it is written, as a tile map is for each edited cell.
package checked

import (
	"maps"
	"weak"
)

// minRemembered is the length from which a slice is remembered. A shorter one is validated in under a microsecond.
const minRemembered = 256

// Slices remembers which slices have passed validation, by address and length.
// It keeps none of them alive. The zero value is ready.
type Slices[T any] struct{ passed map[weak.Pointer[T]]int }

// Check returns the result of validate, or nil if s is long and has passed before.
// A slice that is replaced or changes its length is validated again; one whose elements are overwritten is not.
func (c *Slices[T]) Check(s []T, validate func([]T) error) error {
	if len(s) < minRemembered {
		return validate(s)
	}
	key := weak.Make(&s[0])
	length, known := c.passed[key]
	if length == len(s) {
		return nil
	}
	if err := validate(s); err != nil {
		return err
	}
	if c.passed == nil {
		c.passed = map[weak.Pointer[T]]int{}
	} else if !known { // the map is about to grow, so drop the slices that have been collected
		maps.DeleteFunc(c.passed, func(p weak.Pointer[T], _ int) bool { return p.Value() == nil })
	}
	c.passed[key] = len(s)
	return nil
}
