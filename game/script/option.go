package script

import (
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"

	"github.com/diorama/diorama/game/internal/folder"
	"github.com/diorama/diorama/internal/base/option"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system"
)

// Option tells scripts about a part of a game. Options may be reused, also from several goroutines.
// A bad one, such as a second with one name for things of a kind, fails the call with [game.ErrArgument].
type Option func(*options)

type options struct {
	// What a script may name:
	systems   map[string]func(g *game.Game, sceneID string) error
	catalog   *catalog.Catalog
	resources map[string]reflect.Type
	steps     map[string]stepReader

	// How it is played:
	setups     []func(*game.Game) error
	playback   playback // nil for the steps alone
	pace       func(*game.Game) error
	live       func(*game.Game) error
	linger     bool
	screenshot func(name string, img *image.RGBA) error
	audit      bool

	err error
}

// newOptions starts from the built-in names, and from the script's folder for its files.
func newOptions(dir folder.Dir, opts []Option) (*options, error) {
	o := option.Apply(options{
		systems:    map[string]func(*game.Game, string) error{},
		catalog:    catalog.New(),
		resources:  map[string]reflect.Type{},
		steps:      builtInSteps(),
		screenshot: dir.WritePNG,
	}, slices.Concat([]Option{Assets(dir)}, builtIn(), opts))
	return &o, o.err
}

func (o *options) refuse(format string, args ...any) {
	o.err = errors.Join(o.err, fmt.Errorf("script: %w: %s", game.ErrArgument, fmt.Sprintf(format, args...)))
}

func define[T any](o *options, names map[string]T, kind, name string, meaning T) {
	if _, taken := names[name]; taken {
		o.refuse("there is already a %s named %q", kind, name)
	}
	names[name] = meaning
}

// System lets a script's scenes list the system that create returns, by its
// name. Each scene gets a new one, added with opts.
func System[S system.System](create func() S, opts ...system.Option) Option {
	return func(o *options) {
		define(o, o.systems, "system", create().Name(), func(g *game.Game, sceneID string) error {
			return g.AddSystem(sceneID, create(), opts...)
		})
	}
}

// Component lets scripts write and expect components of type T.
func Component[T any](name string) Option {
	return func(o *options) {
		define(o, o.catalog.Components(), "component", name, reflect.TypeFor[T]())
	}
}

// Resource lets scripts expect the value of the resource of type T.
func Resource[T any](name string) Option {
	return func(o *options) { define(o, o.resources, "resource", name, reflect.TypeFor[T]()) }
}

// Event exposes events of type E on the game's bus, so that scripts can publish and count them.
func Event[E any](name string) Option {
	return Setup(func(g *game.Game) error { return eventbus.Expose[E](g.EventBus(), name) })
}

// Step adds a step. Its value in the file is read as an A, by the rules for
// components, and is checked with the rest of the file before any is played.
func Step[A any](name string, run func(*game.Game, A) error) Option {
	return func(o *options) {
		if name == failsKey {
			o.refuse("a step cannot be named %q", name)
		}
		define(o, o.steps, "step", name, func(p *player, n yamlform.Node) (action, error) {
			arg, err := p.readValue(n, reflect.TypeFor[A]())
			return func() error {
				a, err := p.resolve(arg)
				if err != nil {
					return err
				}
				return run(p.game, a.(A))
			}, err
		})
	}
}

// Setup runs f on each script's game before its scenes are added: to set resources, subscribe to events,
// or build a whole game, whose scenes and systems the steps may then name. [Event] and Setup options apply in order.
func Setup(f func(*game.Game) error) Option {
	return func(o *options) { o.setups = append(o.setups, f) }
}

// Pace has tick run each tick of a tick step, in place of Step(1), so that a script can be
// shown or recorded as it plays. It must run exactly one tick. [Audit] overrides it.
func Pace(tick func(*game.Game) error) Option {
	return func(o *options) { o.pace = tick }
}

// Audit fails a script whose systems write through a read field or change the
// simulation during Render. It draws one frame after each tick, whose events
// the script's counts leave out, and takes time in proportion to the world's size.
func Audit() Option {
	return func(o *options) { o.audit = true }
}
