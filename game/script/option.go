package script

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/folder"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
)

// Option tells scripts about a part of a game. Options may be reused, also from several goroutines.
// A bad one, such as a second step of the same name, fails the call with [game.ErrArgument].
type Option func(*options)

// options is the result of applying the built-in options and then the caller's. Each script gets its own.
type options struct {
	// What a script may name:
	systems     map[string]func(g *game.Game, sceneID string) error // each adds a new system to a scene
	catalog     *catalog.Catalog                                    // components and prefabs
	resources   map[string]reflect.Type
	stepReaders map[string]stepReader

	// How it is played. Each function but takeScreenshot is nil unless its option was given.
	setups         []func(*game.Game) error
	recordOrReplay func(*player) (Result, error)
	pace           func(*game.Game) error
	liveLoop       func(*game.Game) error
	takeScreenshot func(name string, img *image.RGBA) error
	linger, audit  bool

	err error // from bad options
}

// newOptions starts from the built-in names, and from the script's folder for its assets and screenshots.
func newOptions(dir folder.Dir, opts []Option) (*options, error) {
	o := option.Apply(options{
		systems:        map[string]func(*game.Game, string) error{},
		catalog:        catalog.New(),
		resources:      map[string]reflect.Type{},
		stepReaders:    builtInSteps(),
		takeScreenshot: dir.WritePNG,
	}, slices.Concat([]Option{Assets(dir)}, builtInOptions(), opts))
	replaceable := widgetSteps() // a game's own step of the same name wins
	replaceable["wait"] = withArgs(readWait)
	for name, read := range replaceable {
		if o.stepReaders[name] == nil {
			o.stepReaders[name] = read
		}
	}
	return &o, o.err
}

func (o *options) refuse(format string, args ...any) {
	o.err = errors.Join(o.err, fmt.Errorf("script: %w: %s", game.ErrArgument, fmt.Sprintf(format, args...)))
}

// define adds a name to the table for a category, such as "step". A name that is taken is an error.
func define[T any](o *options, names map[string]T, category, name string, meaning T) {
	if _, taken := names[name]; taken {
		o.refuse("there is already a %s named %q", category, name)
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
		define(o, o.stepReaders, "step", name, func(l *loader, n yamlform.Node) (action, error) {
			return l.withValue(n, reflect.TypeFor[A](), func(arg any) error { return run(l.game, arg.(A)) })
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

// Assets has a script's images, fonts and sounds read from files, in place of the script's own folder.
func Assets(files fs.FS) Option {
	return Setup(func(g *game.Game) error {
		render.DisplayOf(g.World()).Assets = files
		return nil
	})
}

// Output has screenshots written below an existing directory, in place of the script's own folder.
func Output(dir string) Option { return Screenshots(folder.Dir(filepath.Clean(dir)).WritePNG) }

// Screenshots hands each screenshot to take, in place of writing it. The name
// is the step's: a relative path with forward slashes and no "..", that ends in .png.
func Screenshots(take func(name string, img *image.RGBA) error) Option {
	return func(o *options) { o.takeScreenshot = take }
}
