package ui

import (
	"cmp"
	"maps"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// origin is the component that says which element a widget was spawned from. Only widgets with handlers or bindings have one.
type origin struct {
	_        entity.Private
	Template string    // empty for the scene's Menu
	Root     entity.ID // the entity that holds the template's argument, or zero if this one does
	Key      elementKey
}

// elementKey identifies an element within its Menu or template. It is not an index, so
// a save still finds each widget's own handler after a new version of the game has added or moved some rows.
type elementKey struct {
	Kind  string
	Label string // the element's name, or else its constant text
	Count int    // how many earlier elements with functions have the same Kind and Label
}

// keyCounts hands out keys to elements, which must be visited parents first.
type keyCounts map[elementKey]int

func (k keyCounts) next(e *Element) elementKey {
	key := elementKey{Kind: e.widget.Kind.String(), Label: cmp.Or(e.name, e.widget.label())}
	k[key]++
	key.Count = k[key] - 1
	return key
}

// elementIndex holds the elements that have functions.
type elementIndex map[elementKey]*Element

func indexOf(roots ...Element) elementIndex {
	index := elementIndex{}
	index.add(roots, keyCounts{})
	return index
}

func (index elementIndex) add(elements []Element, keys keyCounts) {
	for i := range elements {
		e := &elements[i]
		if e.hasFunctions() {
			index[keys.next(e)] = e
		}
		index.add(e.children, keys)
	}
}

// bindings finds the elements of a scene's widgets, and calls their functions.
type bindings struct {
	world   *entity.World
	origins entity.Access[origin]
	menu    elementIndex
	built   map[entity.ID]elementIndex // by the root of each spawn of a template
	pulling []*node                    // those whose elements have bindings
	scratch Widget
}

// reachedWidget is the widget that an event has bubbled up to.
type reachedWidget struct {
	ID     entity.ID
	Origin *origin `cache:"read"`
}

func (b *bindings) init(t *tree, menu []Element) {
	c := t.c
	*b = bindings{world: t.world, origins: entity.Of[origin](t.world), menu: indexOf(menu...), built: map[entity.ID]elementIndex{}}
	system.On(c, func(system.Restored) { clear(b.built) }) // an ID may now be that of another spawn
	system.OnBubbling(c, func(e Clicked, at reachedWidget) bool {
		if element := b.element(at.ID); element != nil && element.onClick != nil {
			c.Fail(element.onClick(c, e))
		}
		return false
	})
	system.OnBubbling(c, func(e Changed, at reachedWidget) bool {
		element := b.element(at.ID)
		if element != nil && element.store != nil && at.ID == e.Widget {
			element.store(c, e)
		}
		if element != nil && element.onChange != nil {
			c.Fail(element.onChange(c, e))
		}
		return false
	})
	system.OnBubbling(c, func(e Submitted, at reachedWidget) bool {
		if element := b.element(at.ID); element != nil && element.onSubmit != nil {
			c.Fail(element.onSubmit(c, e.Text))
		}
		return false
	})
	system.OnBubbling(c, func(_ Cancelled, at reachedWidget) bool {
		if element := b.element(at.ID); element != nil && element.onCancel != nil {
			c.Fail(element.onCancel(c))
		}
		return false
	})
}

// element returns the element that a widget was spawned from, or nil if that has no functions
// or if the widget is from a save and this version of the game no longer has the element.
func (b *bindings) element(id entity.ID) *Element {
	o, has := b.origins.Value(id)
	switch root := cmp.Or(o.Root, id); {
	case !has:
		return nil
	case o.Template == "":
		return b.menu[o.Key]
	case !b.world.Alive(root):
		return nil
	default:
		if rebuild := (*entity.Transient[templates](b.world))[o.Template]; b.built[root] == nil && rebuild != nil {
			if e, ok := rebuild(root); ok {
				b.built[root] = indexOf(e)
			}
		}
		return b.built[root][o.Key]
	}
}

// resolve gives each node its element.
func (b *bindings) resolve(nodes []*node) {
	maps.DeleteFunc(b.built, func(root entity.ID, _ elementIndex) bool { return !b.world.Alive(root) })
	clear(b.pulling)
	b.pulling = b.pulling[:0]
	for _, n := range nodes {
		if e := b.element(n.id); e != n.element {
			n.element, n.memo = e, nil
		}
		if n.element != nil && len(n.element.pulls) > 0 {
			b.pulling = append(b.pulling, n)
		}
	}
}

func (e *Element) pullInto(c *system.Context, w *Widget, memo *any) {
	for _, pull := range e.pulls {
		pull(c, w, memo)
	}
}

// pullBindings reads what the widgets are bound to, and writes the components that then differ.
func (t *tree) pullBindings() {
	t.copyWidgets()
	w := &t.bindings.scratch
	for _, n := range t.bindings.pulling {
		*w = n.widget
		n.element.pullInto(t.c, w, &n.memo)
		if !w.sameSize(&n.widget) || !w.sameApartFromSize(&n.widget) {
			component := n.edit()
			w.Options = component.Options // the node's copy must stay its own
			*component = *w
		}
	}
}
