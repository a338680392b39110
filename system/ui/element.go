package ui

import (
	"slices"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// Element describes a widget, its children, its handlers and its bindings. It is an
// immutable value: each method returns a changed copy, so games and templates may share one.
//
// Spawning fails with [ErrInvalid] if an option could have no effect, such as Confirm on a toggle or OnCancel below a root.
type Element struct {
	widget     Widget
	name       string
	components []any
	children   []Element

	pulls    []pull
	store    func(*system.Context, Changed) // writes the player's change to what the value is bound to
	row      func(*system.Context, int) string
	rowCount func(*system.Context) int // nil unless a virtual list's length is bound
	onClick  func(*system.Context, Clicked) error
	onChange func(*system.Context, Changed) error
	onSubmit func(*system.Context, string) error
	onCancel Handler

	confirmsIf bool  // ConfirmIf was called
	err        error // a mistake in the description, which spawning reports
}

// Of describes any widget, for the fields that no function or method of an element sets.
func Of(w Widget) Element {
	w.Options = slices.Clone(w.Options)
	return Element{widget: w}
}

// With adds children.
func (e Element) With(children ...Element) Element {
	e.children = append(slices.Clip(e.children), children...)
	return e
}

// Named gives the widget's entity a name, by which tests, scripts and World.Named find it.
func (e Element) Named(name string) Element {
	e.name = name
	return e
}

// Add gives the widget's entity more components, such as a marker for system.OnEntity.
func (e Element) Add(components ...any) Element {
	e.components = append(slices.Clip(e.components), components...)
	return e
}

// Set changes any fields of the widget.
func (e Element) Set(change func(*Widget)) Element {
	e.widget.Options = slices.Clone(e.widget.Options)
	change(&e.widget)
	return e
}

// OnClick calls a handler when the widget or one of its descendants is [Clicked].
func (e Element) OnClick(h Handler) Element {
	if e.onClick = nil; h != nil {
		e.onClick = func(c *system.Context, _ Clicked) error { return h(c) }
	}
	return e
}

// OnRow is [Element.OnClick] for a virtual list, with the row that was clicked.
func (e Element) OnRow(h func(c *system.Context, row int) error) Element {
	if e.onClick = nil; h != nil {
		e.onClick = func(c *system.Context, click Clicked) error { return h(c, click.Row) }
	}
	return e
}

// OnChange calls a function when the player changes the widget or one of its descendants, after a bound pointer has been written.
func (e Element) OnChange(h func(*system.Context, Changed) error) Element {
	e.onChange = h
	return e
}

// OnCancel makes a root [Flags.Cancellable], and calls a handler when the player goes back from it.
func (e Element) OnCancel(h Handler) Element {
	e.onCancel, e.widget.Cancellable = h, true
	return e
}

// ShowIf binds Hidden: the widget shows while a condition holds.
func (e Element) ShowIf(condition func(*system.Context) bool) Element {
	return bind(e, condition, func(w *Widget, holds bool, _ *any) { w.Hidden = !holds })
}

// EnableIf binds Disabled: the widget is enabled while a condition holds.
func (e Element) EnableIf(condition func(*system.Context) bool) Element {
	return bind(e, condition, func(w *Widget, holds bool, _ *any) { w.Disabled = !holds })
}

// Confirm has a button ask a question, and call its handler only if the answer is yes.
func (e Element) Confirm(question string) Element {
	return e.Set(func(w *Widget) { w.Confirm = question })
}

// ConfirmIf is [Element.Confirm] while a condition holds, such as that there is unsaved progress.
func (e Element) ConfirmIf(question string, condition func(*system.Context) bool) Element {
	e.confirmsIf = true
	return bind(e, condition, func(w *Widget, holds bool, _ *any) {
		if w.Confirm = ""; holds {
			w.Confirm = question
		}
	})
}

// Autofocus sets [Flags.Autofocus].
func (e Element) Autofocus() Element { return e.Set(func(w *Widget) { w.Autofocus = true }) }

// HUD sets [Flags.HUD].
func (e Element) HUD() Element { return e.Set(func(w *Widget) { w.HUD = true }) }

// Closes sets [Flags.Closes].
func (e Element) Closes() Element { return e.Set(func(w *Widget) { w.Closes = true }) }

// Range sets the ends of a slider or a bar.
func (e Element) Range(low, high float32) Element {
	return e.Set(func(w *Widget) { w.Min, w.Max = low, optional.Of(high) })
}

// Step sets the distance between a slider's values.
func (e Element) Step(step float32) Element { return e.Set(func(w *Widget) { w.Step = step }) }

// At places a root on the screen.
func (e Element) At(a Anchor) Element { return e.Set(func(w *Widget) { w.At = a }) }

// Width sets [Layout.Width].
func (e Element) Width(width float32) Element {
	return e.Set(func(w *Widget) { w.Width = optional.Of(width) })
}

// Height sets [Layout.Height].
func (e Element) Height(height float32) Element {
	return e.Set(func(w *Widget) { w.Height = optional.Of(height) })
}

// Grow sets [Layout.Grow].
func (e Element) Grow(share float32) Element { return e.Set(func(w *Widget) { w.Grow = share }) }

// Gap sets [Layout.Gap].
func (e Element) Gap(gap float32) Element { return e.Set(func(w *Widget) { w.Gap = optional.Of(gap) }) }

// Padding sets [Layout.Padding].
func (e Element) Padding(x, y float32) Element {
	return e.Set(func(w *Widget) { w.Padding = optional.XY(x, y) })
}

// Wrap sets [Layout.Wrap].
func (e Element) Wrap() Element { return e.Set(func(w *Widget) { w.Wrap = true }) }

// Justify sets [Layout.Justify].
func (e Element) Justify(a Align) Element { return e.Set(func(w *Widget) { w.Justify = a }) }

// Align sets [Layout.Align].
func (e Element) Align(a Align) Element { return e.Set(func(w *Widget) { w.Align = a }) }

// Centered centres the lines of a label.
func (e Element) Centered() Element {
	return e.Set(func(w *Widget) { w.TextAlign = render.AlignCenter })
}

// TextSize sets [Style.TextSize].
func (e Element) TextSize(size float32) Element {
	return e.Set(func(w *Widget) { w.TextSize = optional.Of(size) })
}

// Color sets [Style.Color].
func (e Element) Color(c render.Color) Element { return e.Set(func(w *Widget) { w.Color = c }) }

// Background sets [Style.Background].
func (e Element) Background(c render.Color) Element {
	return e.Set(func(w *Widget) { w.Background = c })
}
