package gametest

import (
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/ui"
)

// Widget returns the widget that has a name or a text, as ui.Find does. If there is none, it ends the test and lists those that there are.
func Widget(t testing.TB, g *game.Game, nameOrText string) ui.Found {
	t.Helper()
	found, err := ui.Find(g.Stage, nameOrText)
	require(t, g, "", err)
	return found
}

// widgetInView is [Widget], but takes a tick to scroll to a widget that is out of sight.
func widgetInView(t testing.TB, g *game.Game, nameOrText string) ui.Found {
	t.Helper()
	found, err := ui.FindInView(g.Stage, g.EventBus(), nameOrText, func() error {
		Step(t, g, 1)
		return nil
	})
	require(t, g, "", err)
	return found
}

// Click clicks a widget with the mouse, and runs one tick. If the widget is scrolled out of sight, a tick before that scrolls to it.
// It ends the test if the widget is disabled or covered. Of a virtual list's rows, it finds only those that show.
func Click(t testing.TB, g *game.Game, nameOrText string) {
	t.Helper()
	require(t, g, "", widgetInView(t, g, nameOrText).Click(g.EventBus()))
	Step(t, g, 1)
}

// SetWidget sets a slider, a toggle, a choice or a virtual list as the player would, and runs one tick. It ends the test where [Click] would.
func SetWidget(t testing.TB, g *game.Game, nameOrText string, value float32) {
	t.Helper()
	require(t, g, "", widgetInView(t, g, nameOrText).Set(g.EventBus(), value))
	Step(t, g, 1)
}

// TypeInto replaces the content of a text field by typing, presses Enter, and runs one tick. It ends the test where [Click] would.
func TypeInto(t testing.TB, g *game.Game, nameOrText, text string) {
	t.Helper()
	require(t, g, "", widgetInView(t, g, nameOrText).Type(g.EventBus(), text))
	Step(t, g, 1)
}
