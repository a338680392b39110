package ui

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/system"
)

// String is where a widget's text comes from: a constant, or a binding that is read on every tick.
// A bound function must not change the game.
type String interface {
	string | *string | func(*system.Context) string | func(*system.Context) *string | Binding[string]
}

// Number is where a widget's value comes from. A plain number is only its first value. A pointer or a
// function is read on every tick, and a pointer is also written when the player changes the widget.
//
// Use a function that returns a pointer for a value in the game, such as a field of system.State, and a plain pointer
// for one outside it. For a setting or a volume, use a [Binding].
// With a function that returns the value, store the player's changes in [Element.OnChange].
type Number interface {
	int | float32 | float64 | *float32 | func(*system.Context) float32 | func(*system.Context) *float32 | Binding[float32] | Binding[float64]
}

// Bool is [Number] for a toggle.
type Bool interface {
	bool | *bool | func(*system.Context) bool | func(*system.Context) *bool | Binding[bool]
}

// Int is [Number] for an index or a count.
type Int interface {
	int | *int | func(*system.Context) int | func(*system.Context) *int | Binding[int]
}

// source is the common form of a [String], [Number], [Bool] or [Int]: a constant, or a binding.
type source[T any] struct {
	bound    bool // false for a constant
	constant T
	get      func(*system.Context) T        // nil if the game gave a nil pointer or function
	set      func(*system.Context, T) error // nil unless the source can be written
}

func sourceOf[T any](from any) (s source[T]) {
	var pointer func(*system.Context) *T
	switch from := from.(type) {
	case *T:
		if from != nil {
			pointer = func(*system.Context) *T { return from }
		}
	case func(*system.Context) *T:
		pointer = from
	case func(*system.Context) T:
		s.get = from
	case Binding[T]:
		s.get, s.set = from.get, from.set
	case T:
		return source[T]{constant: from}
	}
	if pointer != nil {
		s.get = func(c *system.Context) (value T) {
			if p := pointer(c); p != nil { // it may point into an entity that has been removed
				value = *p
			}
			return value
		}
		s.set = func(c *system.Context, value T) error {
			if p := pointer(c); p != nil {
				*p = value
			}
			return nil
		}
	}
	s.bound = true
	return s
}

// pull reads a binding into a copy of the widget. Memo lasts from one call to the
// next for the same widget, and may hold a cache, as [Labelf] does for its formatted text.
type pull func(c *system.Context, w *Widget, memo *any)

// bind has a function's result applied to the widget on every tick.
func bind[T any](e Element, get func(*system.Context) T, apply func(w *Widget, value T, memo *any)) Element {
	if get == nil {
		e.err = fmt.Errorf("%w: it is bound to a nil pointer or function", ErrInvalid)
	}
	e.pulls = append(slices.Clip(e.pulls), func(c *system.Context, w *Widget, memo *any) { apply(w, get(c), memo) })
	return e
}

// bindSource applies a constant now, or a binding on every tick.
func bindSource[T any](e Element, s source[T], apply func(*Widget, T)) Element {
	if !s.bound {
		apply(&e.widget, s.constant)
		return e
	}
	return bind(e, s.get, func(w *Widget, value T, _ *any) { apply(w, value) })
}

// bindValue binds the widget's Value in both directions.
func bindValue[T any](e Element, s source[T], toValue func(T) float32, fromEvent func(Changed) T) Element {
	e.store = storeInto(s, fromEvent)
	return bindSource(e, s, func(w *Widget, value T) { w.Value = toValue(value) })
}

// storeInto returns the function that writes the player's change to a source, or nil if that cannot be written.
func storeInto[T any](s source[T], fromEvent func(Changed) T) func(*system.Context, Changed) {
	if s.set == nil {
		return nil
	}
	return func(c *system.Context, change Changed) { c.Fail(s.set(c, fromEvent(change))) }
}

func withText(e Element, text any) Element {
	return bindSource(e, sourceOf[string](text), func(w *Widget, text string) { w.Text = text })
}

func numberSource(number any) source[float32] {
	switch from := number.(type) {
	case int:
		number = float32(from)
	case float64:
		number = float32(from)
	case Binding[float64]:
		number = asFloat32(from)
	}
	return sourceOf[float32](number)
}

func withNumber(e Element, number any) Element {
	return bindValue(e, numberSource(number), func(v float32) float32 { return v }, func(e Changed) float32 { return e.Value })
}

func withIndex(e Element, index any) Element {
	return bindValue(e, sourceOf[int](index), func(i int) float32 { return float32(i) }, Changed.Index)
}
