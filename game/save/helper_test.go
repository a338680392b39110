package save_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
)

// here is how the names of this package's types begin.
const here = "github.com/diorama/diorama/game/save_test."

func add(tb testing.TB, g *game.Game, components ...any) entity.ID {
	tb.Helper()
	id, err := g.AddEntity(components...)
	must.OK(tb, err)
	return id
}

func saved(tb testing.TB, g *game.Game, opts ...save.Option) []byte {
	tb.Helper()
	var file bytes.Buffer
	must.OK(tb, save.Write(&file, g, opts...))
	return file.Bytes()
}

func load(file []byte, g *game.Game, opts ...save.Option) error {
	return save.Read(bytes.NewReader(file), g, opts...)
}

func wantError(tb testing.TB, err, cause error, phrases ...string) {
	tb.Helper()
	if !errors.Is(err, cause) {
		tb.Fatalf("got the error %v, want %v", err, cause)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			tb.Errorf("the error %q does not say %q", err, phrase)
		}
	}
}

// wantRefusal checks that a load fails, and changes nothing.
func wantRefusal(tb testing.TB, file []byte, g *game.Game, opts []save.Option, cause error, phrases ...string) {
	tb.Helper()
	before := g.Hash()
	wantError(tb, load(file, g, opts...), cause, phrases...)
	if g.Hash() != before {
		tb.Error("the refused load changed the game")
	}
}

func sameFuture(tb testing.TB, a, b *game.Game, ticks int) {
	tb.Helper()
	must.OK(tb, save.Diverge(a, b, ticks))
}

// postFromHandler has a handler post an event, which is then part of the game's state.
func postFromHandler[E any](g *game.Game, e E) (err error) {
	type trigger struct{}
	eventbus.Subscribe(g.EventBus(), func(trigger) { err = eventbus.Post(g.EventBus(), e) }, eventbus.Once())
	eventbus.Publish(g.EventBus(), trigger{})
	return err
}
