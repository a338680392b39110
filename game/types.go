package game

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
)

// Types lists the types that the game knows: those that it was given, and the
// components, resources, scene states and events that it has met.
func (g *Game) Types() []reflect.Type {
	types := slices.Concat(g.config.types, g.world.Types(), g.hub.Types())
	for _, s := range g.host.Scenes() {
		types = append(types, s.State.Types()...)
	}
	seen := map[reflect.Type]bool{}
	return slices.DeleteFunc(types, func(t reflect.Type) bool {
		repeated := seen[t]
		seen[t] = true
		return repeated
	})
}

// AddTypes does what the option [Types] does, for code that is handed a game, such as the
// function that builds one for a window, a test or a script. If a value is nil, it adds none.
func (g *Game) AddTypes(values ...any) error { return g.config.addTypes(values) }

func (c *config) addTypes(values []any) error {
	if slices.Contains(values, nil) {
		return fmt.Errorf("%w: nil among the types", ErrArgument)
	}
	if slices.ContainsFunc(values, func(v any) bool { _, is := v.([]any); return is }) {
		return fmt.Errorf("%w: among the types, %w", ErrArgument, schema.ErrMissingDots)
	}
	for _, v := range values {
		c.types = append(c.types, reflect.TypeOf(v))
	}
	return nil
}
