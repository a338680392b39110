package ui

import (
	"errors"
	"fmt"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/render"
)

// The errors of [Find] and [Found.Reach], for use with errors.Is.
var (
	// ErrNotFound means that no widget that shows has a name or a text, or that several have.
	ErrNotFound = errors.New("no such widget")
	// ErrUnreachable means that the player could not use a widget.
	ErrUnreachable = errors.New("out of the player's reach")
)

// Find returns the widget of a running scene that has a name, or else a text. The text may be that of a row that a
// virtual list shows. Hidden widgets do not count. Of several, it takes the only one that the player can use.
// The error lists the widgets that there are. Find changes no game state, and suits the time between ticks.
// Given a game's stage, it also finds the widgets of its local game.
func Find(stage *scene.Stage, nameOrText string) (Found, error) {
	r, s := routerOf(stage), search{query: nameOrText}
	r.each(s.visit)
	matches := s.byName
	if len(matches) == 0 {
		matches = s.byText
	}
	var all []Found
	for _, m := range matches {
		all = append(all, r.found(m))
	}
	usable := slices.DeleteFunc(slices.Clone(all), func(f Found) bool { return f.reach != nil })
	switch {
	case len(usable) == 1:
		return usable[0], nil
	case len(all) == 1:
		return all[0], nil
	case len(all) == 0:
		return Found{}, fmt.Errorf("%w: %q; %s", ErrNotFound, nameOrText, r.listing())
	}
	return Found{}, fmt.Errorf("%w: %d widgets are %q, so give one a name; %s", ErrNotFound, len(all), nameOrText, r.listing())
}

// routerOf returns a router for the scenes that would run in the next tick, with their trees up to date.
func routerOf(stage *scene.Stage) *router {
	var r router
	r.addScenes(stage)
	if local := intrinsic.LocalStage(stage); local != nil {
		r.addScenes(local)
	}
	return &r
}

func (r *router) addScenes(stage *scene.Stage) {
	for _, id := range stage.ActiveScenes() {
		paused, _ := stage.IsPaused(id) // an active scene exists
		if t, _ := scene.Transient[tree](stage, id); !paused && t.c != nil && stage.HasSystem(id, Name) {
			t.update()
			r.run(t)
		}
	}
}

// match is a widget, or a row of a virtual list.
type match struct {
	*node
	box   box
	text  string
	isRow bool
}

// each visits what is not hidden, in drawing order.
func (r *router) each(visit func(match)) {
	var walk func(*node)
	walk = func(n *node) {
		if n.hidden {
			return
		}
		visit(match{node: n, box: n.box, text: n.widget.label()})
		if n.widget.Kind == KindVirtualList {
			n.readRows()
			for i, text := range n.rows.texts {
				visit(match{node: n, box: n.rowBox(n.rows.first + i), text: text, isRow: true})
			}
		}
		for _, child := range n.children {
			walk(child)
		}
	}
	for _, t := range r.running {
		for _, root := range t.roots {
			if root.widget.HUD || !r.isCovered(t) {
				walk(root.node)
			}
		}
	}
}

// name returns the name of the widget's entity. A row has none.
func (m match) name() string {
	if m.isRow {
		return ""
	}
	return m.tree.world.Name(m.id)
}

func (m match) String() string {
	s := m.widget.Kind.String()
	if m.text != "" {
		s += " " + strconv.Quote(m.text)
	}
	if name := m.name(); name != "" {
		s += " named " + strconv.Quote(name)
	}
	return s
}

type search struct {
	query          string
	byName, byText []match
}

func (s *search) visit(m match) {
	if s.query == "" { // it would match everything that has no name
		return
	}
	if left, _, _ := strings.Cut(m.text, "\t"); m.name() == s.query {
		s.byName = append(s.byName, m)
	} else if m.text == s.query || left == s.query {
		s.byText = append(s.byText, m)
	}
}

func (r *router) found(m match) Found {
	scale, visible, focus := m.tree.settings.scale, m.box.intersect(m.visibleBox()), r.keyboardScope().focus()
	f := Found{ID: m.id, Widget: m.widget, router: r, point: visible.centre().Mul(scale), Focused: focus != nil && (focus == m.node || focus == m.pressTarget())}
	f.Text, f.Options = m.text, slices.Clone(f.Options)
	f.Rect = render.Rect{Min: mgl32.Vec2{m.box.left, m.box.top}.Mul(scale), Max: mgl32.Vec2{m.box.right, m.box.bottom}.Mul(scale)}
	var why string
	switch hit, dialog := r.hit(f.point), r.dialog(); {
	case m.disabled:
		why = "is disabled"
	case m.pressTarget() == nil:
		why = "takes no input"
	case dialog != nil && dialog != m.root:
		why = "is behind a dialog"
	case visible.empty() || hit == nil:
		why, f.scrolledOut = "is scrolled out of sight, or off the screen", m.parent.scroller() != nil
	case hit.pressTarget() != m.pressTarget():
		why = fmt.Sprint("is covered by the ", match{node: hit, text: hit.widget.Text})
	default:
		return f
	}
	f.reach = fmt.Errorf("%w: the %v %s", ErrUnreachable, m, why)
	return f
}

// maxListed is the most widgets that an error lists.
const maxListed = 40

// listing names the widgets that have a text or a name.
func (r *router) listing() string {
	var names []string
	r.each(func(m match) {
		if m.text != "" || m.name() != "" {
			names = append(names, m.String())
		}
	})
	if len(names) == 0 {
		return "no running scene shows a widget with a text or a name"
	}
	if more := len(names) - maxListed; more > 0 {
		names = append(names[:maxListed], fmt.Sprintf("and %d more", more))
	}
	return "there are: " + strings.Join(names, ", ")
}
