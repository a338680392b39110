package ui

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
)

// Ask opens a dialog with a question and the theme's Yes and No, and returns it. No has the focus, and cancelling
// answers no. The answer comes as an [Answered]. For a button that asks before it acts, see [Element.Confirm].
func Ask(c *system.Context, question string) entity.ID { return ask(c, question, 0) }

// asking is the component of a question's dialog.
type asking struct {
	Button entity.ID // whose click waits for the answer, or zero
}

// answer is the component of a question's two buttons.
type answer struct{ Yes bool }

func ask(c *system.Context, question string, button entity.ID) entity.ID {
	theme := ThemeOf(c.World())
	option := func(text string, yes bool) Element {
		return Button(text, nil).Grow(1).Add(answer{yes}).Set(func(w *Widget) { w.MinWidth, w.Autofocus = optional.Of(5*theme.TextSize), !yes })
	}
	return Spawn(c, Dialog(
		Label(question).Centered().Padding(0, theme.Gap).Set(func(w *Widget) { w.MaxWidth = optional.Of(22 * theme.TextSize) }),
		Row(option(theme.Yes, true), option(theme.No, false)),
	).Add(asking{button}).Set(func(w *Widget) { w.Cancellable = true }))
}

// answerQuestions has a scene act on the answers to its questions.
func answerQuestions(t *tree) {
	type dialog struct {
		ID     entity.ID
		Asking *asking `cache:"read"`
	}
	answers := entity.Of[answer](t.world)
	finish := func(d dialog, yes bool) bool {
		button := t.nodes[d.Asking.Button]
		system.Emit(t.c, Answered{d.ID, yes})
		if t.world.Alive(d.ID) {
			t.c.Fail(t.c.RemoveEntity(d.ID))
		}
		if yes && button != nil && button.usable() {
			button.clicked(0)
		}
		return true
	}
	system.OnBubbling(t.c, func(e Clicked, d dialog) bool {
		a, _ := answers.Value(e.Widget)
		return finish(d, a.Yes)
	})
	system.OnBubbling(t.c, func(_ Cancelled, d dialog) bool { return finish(d, false) })
}
