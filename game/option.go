package game

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/scene"
)

type config struct {
	seed  uint64
	rate  int
	types []reflect.Type
	err   error

	steps []func(*Game) error // of the options Scenes, Entity and Setup, in order
	start []*scene.Scene      // to activate after the steps
	fixed bool                // there is an option that only New can take
}

// Option configures a game, or sets it up. A bad one, or an error in the set-up, makes a game that has failed from the
// start: none of the later options takes effect, and [Game.Err], Step, Frame, Start and window.Run return that error.
type Option func(*config)

// Seed fixes the game's random numbers and UUIDs. The default is a random seed.
func Seed(seed uint64) Option { return func(c *config) { c.seed, c.fixed = seed, true } }

// MaxTickRate is the highest [TickRate].
const MaxTickRate = 100_000

// TickRate sets the number of ticks in a second. The default is 60.
func TickRate(hz int) Option {
	return func(c *config) {
		if hz < 1 || hz > MaxTickRate {
			c.err = fmt.Errorf("%w: the tick rate is %d, and must be from 1 to %d", ErrArgument, hz, MaxTickRate)
			return
		}
		c.rate, c.fixed = hz, true
	}
}

// Types makes the types of some values known to files and tools, beside those that the game's systems use.
// Code that is handed a game calls [Game.AddTypes] instead.
func Types(values ...any) Option {
	return func(c *config) {
		if err := appendTypes(&c.types, values); err != nil {
			c.err = err
		}
	}
}

// appendTypes appends the type of each value to a list, or appends none and returns an error.
func appendTypes(list *[]reflect.Type, values []any) error {
	if slices.Contains(values, nil) {
		return fmt.Errorf("%w: nil among the types", ErrArgument)
	}
	if slices.ContainsFunc(values, func(v any) bool { _, is := v.([]any); return is }) {
		return fmt.Errorf("%w: among the types, %w", ErrArgument, schema.ErrMissingDots)
	}
	for _, v := range values {
		*list = append(*list, reflect.TypeOf(v))
	}
	return nil
}
