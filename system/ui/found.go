package ui

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// Found is a widget as the player now sees it, for tests, scripts and bots.
type Found struct {
	ID entity.ID
	Widget
	// Rect is the widget's box in logical pixels, from the screen's top left corner with Y down. For a row of a virtual list, it is the row's.
	Rect render.Rect
	// Focused reports whether the widget has the keyboard, or is inside the button that has.
	Focused bool

	point       mgl32.Vec2 // the middle of the part that shows
	reach       error
	scrolledOut bool // it is out of reach, and scrolling may help
	router      *router
}

// FindInView is [Find], but if the widget is scrolled out of sight, it first posts a [ScrollTo] and calls tick, which must run one tick.
func FindInView(stage *scene.Stage, bus *eventbus.Bus, nameOrText string, tick func() error) (Found, error) {
	f, err := Find(stage, nameOrText)
	if err != nil || !f.scrolledOut {
		return f, err
	}
	if err := eventbus.Post(bus, ScrollTo{f.ID}); err != nil {
		return f, err
	}
	if err := tick(); err != nil {
		return f, err
	}
	return Find(stage, nameOrText)
}

// Reach returns the point, in logical pixels, at which a pointer presses the widget. If the widget is disabled,
// scrolled out of sight, covered or not one that takes input, the error says which, and lists the widgets that there are.
func (f Found) Reach() (mgl32.Vec2, error) {
	if f.reach != nil {
		return f.point, fmt.Errorf("%w; %s", f.reach, f.router.listing())
	}
	return f.point, nil
}

// Click posts a move of the mouse to the widget, a press and a release, which arrive with the next tick.
func (f Found) Click(bus *eventbus.Bus) error {
	at, err := f.Reach()
	if err != nil {
		return err
	}
	return errors.Join(eventbus.Post(bus, input.CursorMoved{Position: at}),
		eventbus.Post(bus, input.Injected{Name: "MouseLeft", Value: 1}), eventbus.Post(bus, input.Injected{Name: "MouseLeft"}))
}

// Set posts a [SetValue], provided that the player could reach the widget and that it has a value.
func (f Found) Set(bus *eventbus.Bus, value float32) error {
	if _, err := f.Reach(); err != nil {
		return err
	}
	if !slices.Contains([]Kind{KindToggle, KindSlider, KindChoice, KindVirtualList}, f.Kind) || !renderdata.IsFinite(value) {
		return fmt.Errorf("%w: the %v %q cannot be set to %v", ErrInvalid, f.Kind, f.Text, value)
	}
	return eventbus.Post(bus, SetValue{f.ID, value})
}

// Type posts what a player would do to fill in a text field: a click on it, select all, the text and Enter. They arrive with the next tick.
func (f Found) Type(bus *eventbus.Bus, text string) error {
	if f.Kind != KindTextField {
		return fmt.Errorf("%w: the %v %q is not a text field", ErrInvalid, f.Kind, f.Text)
	}
	typed := input.Typed{Text: text}
	if err := typed.Validate(); err != nil {
		return err
	}
	if err := f.Click(bus); err != nil {
		return err
	}
	return errors.Join(eventbus.Post(bus, input.Typed{Text: "a", Kind: input.TypedShortcut}), eventbus.Post(bus, typed),
		eventbus.Post(bus, input.Injected{Name: "Enter", Value: 1}), eventbus.Post(bus, input.Injected{Name: "Enter"}))
}
