package script

import (
	"reflect"
	"strconv"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui"
)

// widgetSteps returns the readers of the steps for package ui. A game's own step of the same name replaces one.
func widgetSteps() map[string]stepReader {
	return map[string]stepReader{
		"click": readClick, "set_widget": withArgs(readSetWidget), "theme": readTheme,
		"type": readType, "touch": withArgs(readTouch), "lift": withArgs(readLift),
	}
}

// useWidget returns an action that finds a widget, scrolls to it if need be, calls use, and runs the tick in which that input arrives.
func (l *loader) useWidget(n yamlform.Node, use func(ui.Found) error) (action, error) {
	var nameOrText string
	if err := l.decoder.Decode(n, &nameOrText); err != nil {
		return nil, err
	}
	tick, err := l.tickAction(n, 1)
	return func() error {
		found, err := ui.FindInView(l.game.Stage, l.game.EventBus(), nameOrText, tick)
		if err == nil {
			err = use(found)
		}
		if err != nil {
			return err
		}
		return tick()
	}, err
}

func readClick(l *loader, n yamlform.Node) (action, error) {
	return l.useWidget(n, func(f ui.Found) error { return f.Click(l.game.EventBus()) })
}

type setWidgetArgs struct {
	Widget yamlform.Node `key:"required"`
	Value  float32       `key:"required"`
}

func readSetWidget(l *loader, args setWidgetArgs) (action, error) {
	return l.useWidget(args.Widget, func(f ui.Found) error { return f.Set(l.game.EventBus(), args.Value) })
}

type typeArgs struct {
	Widget yamlform.Node `key:"required"`
	Text   string        `key:"required"`
}

// readType reads a step that fills in a text field, or that only types if its value is a text.
func readType(l *loader, n yamlform.Node) (action, error) {
	var typed input.Typed
	if l.decoder.Decode(n, &typed.Text) == nil {
		return func() error { return eventbus.Post(l.game.EventBus(), typed) }, nil
	}
	return withArgs(func(l *loader, args typeArgs) (action, error) {
		return l.useWidget(args.Widget, func(f ui.Found) error { return f.Type(l.game.EventBus(), args.Text) })
	})(l, n)
}

// readTheme reads a step that changes the fields of the theme that it names.
func readTheme(l *loader, n yamlform.Node) (action, error) {
	return func() error { return l.decoder.Decode(n, ui.ThemeOf(l.game.World())) }, l.decoder.Decode(n, new(ui.Theme))
}

func (x *expectation) readWidgetCheck() (action, error) {
	_, err := x.readValue(x.Shows, reflect.TypeFor[ui.Found]())
	return func() error {
		found, err := ui.Find(x.game.Stage, x.want.widget)
		if err != nil {
			return x.unmet(x.Widget, "%v", err)
		}
		return x.compare("widget "+strconv.Quote(x.want.widget), x.Shows, found)
	}, yamlform.Within("shows", err)
}
