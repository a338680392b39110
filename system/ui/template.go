package ui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// Menu is a scene's option that spawns some roots with the scene, and adds the [System] with their handlers
// and bindings. A scene can have only one Menu, HUD or System; to mix the first two, call [Element.HUD] on some roots.
func Menu(roots ...Element) scene.Option {
	roots = slices.Clone(roots)
	return func(s *scene.Scene) {
		scene.Systems(systemWith(roots))(s)
		scene.Populate(func(c *system.Context) error {
			sp := newSpawner(c, "")
			for i := range roots {
				if _, err := sp.spawnRoot(&roots[i]); err != nil {
					return err
				}
			}
			return nil
		})(s)
	}
}

// HUD is [Menu] for roots that leave the keyboard and gamepads to the game.
func HUD(roots ...Element) scene.Option {
	roots = slices.Clone(roots)
	for i := range roots {
		roots[i] = roots[i].HUD()
	}
	return Menu(roots...)
}

// Template makes widgets during play from an argument of type A, such as the three cards of a level-up choice.
// It is a system: add it to each scene that spawns it, beside the [System] or a [Menu].
//
// The argument is saved with the widgets. After a load or a restore the template
// builds its elements again from that, so handlers may capture the argument and still work.
type Template[A any] struct {
	name  string
	build func(A) Element
}

// NewTemplate returns a template with a name that is unique in its game. The argument must be a plain value, by
// the rules for components. Build may be called again at any time, and must return the same elements for the same argument.
func NewTemplate[A any](name string, build func(A) Element) Template[A] {
	return Template[A]{name, build}
}

// argument is the component in which a template's root keeps its argument.
type argument[A any] struct{ Value A }

// templates holds a function for each of a game's templates, by name, that builds the elements of a root again.
type templates map[string]func(root entity.ID) (Element, bool)

// Name returns the name of the template's system: "ui " and the template's name.
func (t Template[A]) Name() string { return Name + " " + t.name }

// Setup makes the template known to the game.
func (t Template[A]) Setup(c *system.Context) error {
	if t.name == "" || t.build == nil {
		return fmt.Errorf("%w: a template needs a name and a function", ErrInvalid)
	}
	known, arguments := entity.Transient[templates](c.World()), entity.Of[argument[A]](c.World())
	if *known == nil {
		*known = templates{}
	}
	(*known)[t.name] = func(root entity.ID) (Element, bool) {
		a, has := arguments.Value(root)
		if !has {
			return Element{}, false
		}
		return t.build(a.Value), true
	}
	return nil
}

// Spawn makes the widgets in the context's scene, and returns their root. An error fails the game, and the ID is then zero.
// To close them, remove the root or use [Element.Closes].
func (t Template[A]) Spawn(c *system.Context, arg A) entity.ID {
	if !scene.StageOf(c).HasSystem(c.Scene(), t.Name()) {
		return c.Must(0, fmt.Errorf("%w: add the template %q to the scene %q as a system", ErrInvalid, t.name, c.Scene()))
	}
	root := t.build(arg).Add(argument[A]{arg})
	return c.Must(newSpawner(c, t.name).spawnRoot(&root))
}

// Spawn makes widgets in the context's scene, and returns their root. An error fails the game, and the ID is then zero.
// The elements may have no handlers or bindings, since a load could not bring those back: for such, use a [Template].
func Spawn(c *system.Context, root Element) entity.ID {
	if root.anyHasFunctions() {
		return c.Must(0, fmt.Errorf("%w: elements with handlers or bindings must be spawned by a Menu or a Template", ErrInvalid))
	}
	return c.Must(newSpawner(c, "").spawnRoot(&root))
}

func (e *Element) hasFunctions() bool {
	return len(e.pulls) > 0 || e.row != nil || e.onClick != nil || e.onChange != nil || e.onSubmit != nil || e.onCancel != nil
}

func (e *Element) anyHasFunctions() bool {
	return e.hasFunctions() || slices.ContainsFunc(e.children, func(child Element) bool { return child.anyHasFunctions() })
}

// spawner makes the entities of a Menu, or of one spawn of a template.
type spawner struct {
	c        *system.Context
	template string // empty for a Menu
	keys     keyCounts
	root     entity.ID
}

func newSpawner(c *system.Context, template string) *spawner {
	return &spawner{c: c, template: template, keys: keyCounts{}}
}

func (s *spawner) spawnRoot(e *Element) (id entity.ID, err error) {
	if !scene.StageOf(s.c).HasSystem(s.c.Scene(), Name) {
		return 0, fmt.Errorf("%w: the scene %q has no ui system: add ui.System()", ErrInvalid, s.c.Scene())
	}
	s.root = 0
	if err := s.spawn(e, 0); err != nil {
		return 0, err
	}
	pushRoot(s.c, stackEntry{Root: s.root})
	return s.root, nil
}

func (s *spawner) spawn(e *Element, parent entity.ID) error {
	widget := e.widget
	// A template's bindings are read now, since a frame may be drawn before the next tick. A Menu's
	// are read when its scene is activated, since they may use entities that have not been spawned yet.
	if s.template != "" && e.err == nil {
		e.pullInto(s.c, &widget, new(any))
	}
	if err := cmp.Or(e.err, widget.Validate(), e.checkOptions(parent == 0)); err != nil {
		return fmt.Errorf("%v %q: %w", widget.Kind, cmp.Or(e.name, widget.Text), err)
	}
	components := append([]any{widget, entity.Name(e.name), entity.ChildOf(parent)}, e.components...)
	if e.hasFunctions() {
		components = append(components, origin{Template: s.template, Root: s.root, Key: s.keys.next(e)})
	}
	id, err := s.c.Spawn(components...)
	s.root = cmp.Or(s.root, id)
	for i := 0; i < len(e.children) && err == nil; i++ {
		err = s.spawn(&e.children[i], id)
	}
	return err
}
