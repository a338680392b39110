package ui

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// router gives input to the widgets of all running scenes. It is one for the game, since only the top interface may have each key or click.
type router struct {
	running  []*tree // from the bottom up
	showing  []*tree // those of the frame in progress, paused ones included
	pointers *pointers
	active   *activeWidget
	rebinds  int // counts the changes of the bindings, for drawing only
}

// setupRouter sets up the game-wide half of the system.
func setupRouter(c *system.Context) error {
	r := entity.Transient[router](c.World())
	r.pointers = entity.Resource[pointers](c.World())
	input.KeepResource[pointers](c.World()) // or a rewind would drop the finger on its button, and bring back one that has lifted
	r.setupEntry(c)
	reset := func() {
		clear(r.running)
		r.running = r.running[:0]
	}
	system.On(c, func(system.Began) { reset() }, system.In(system.Input)) // each scene's system then adds its tree
	system.On(c, func(system.Restored) { reset() })
	system.On(c, func(system.Render) {
		clear(r.showing)
		r.showing = r.showing[:0]
	}, system.In(system.Input))
	system.On(c, func(e input.RawPointer) {
		if r.update(); !r.activeTakesPointer(e) {
			r.update() // leaving a text field may have changed it
			r.pointer(e)
		}
	})
	system.On(c, func(e input.RawControl) {
		if r.update(); r.activeTakesControl(e) {
			return
		}
		if s := r.keyboard(); s.tree != nil {
			if s.control(e); e.Claimed() && input.Control(e.Name).Device() != input.DeviceMouse {
				r.pointers.Hovered = 0 // so that only the focus is lit
			}
		}
		// The left button and the wheel are a pointer's, and the other buttons follow it.
		if e.Phase == input.ControlDown && (e.Name == "MouseRight" || e.Name == "MouseMiddle") && r.blocks(r.pointers.Mouse) {
			e.Claim()
		}
	})
	return nil
}

func (r *router) update() {
	for _, t := range r.running {
		t.settle()
	}
}

// dialog returns the top dialog, or nil if none is open.
func (r *router) dialog() *root {
	for _, t := range slices.Backward(r.running) {
		if s := t.topScope(); s.dialog != nil {
			return s.dialog
		}
	}
	return nil
}

// keyboard returns the scope that has the keyboard and the gamepads: the top dialog, or else the top scene's menus that have a use for them.
func (r *router) keyboard() scope {
	if d := r.dialog(); d != nil {
		return scope{d.tree, d}
	}
	for _, t := range slices.Backward(r.running) {
		if s := (scope{tree: t}); s.focus() != nil || s.cancellable() != nil {
			return s
		}
	}
	return scope{}
}

// replaced reports whether a scene that was pushed over a tree's has a menu, which is then drawn in place of that tree's menus.
func (r *router) replaced(t *tree) bool {
	return slices.ContainsFunc(r.showing, func(other *tree) bool {
		if other == t || other.level() <= t.level() {
			return false
		}
		other.update()
		return scope{tree: other}.focus() != nil
	})
}

// level returns the number of pushes at or below the tree's scene.
func (t *tree) level() int {
	level, _ := scene.StageOf(t.c).Level(t.c.Scene()) // a system's own scene exists
	return level
}

// node returns the node of a widget in a running scene, or nil.
func (r *router) node(id entity.ID) *node {
	for _, t := range slices.Backward(r.running) {
		if n := t.nodes[id]; n != nil && n.root != nil {
			return n
		}
	}
	return nil
}

// hit returns the top solid widget at a point in logical pixels, or nil. While a dialog is open, only its widgets count.
func (r *router) hit(p mgl32.Vec2) *node {
	if d := r.dialog(); d != nil {
		return d.hit(d.tree.settings.toUnits(p))
	}
	for _, t := range slices.Backward(r.running) {
		at := t.settings.toUnits(p)
		for _, root := range slices.Backward(t.roots) {
			if n := root.hit(at); n != nil {
				return n
			}
		}
	}
	return nil
}

// blocks reports whether the interface keeps a pointer at a point from the game.
func (r *router) blocks(p mgl32.Vec2) bool { return r.dialog() != nil || r.hit(p) != nil }

func (n *node) hit(at mgl32.Vec2) *node {
	if n.hidden || !n.clip.contains(at) {
		return nil
	}
	for _, child := range slices.Backward(n.children) {
		if found := child.hit(at); found != nil {
			return found
		}
	}
	if n.box.contains(at) && (n.traits&solid != 0 || n.widget.Background.IsSet()) {
		return n
	}
	return nil
}

// target returns the interactive widget that a pointer on this node presses: the node or its nearest such ancestor.
// It returns nil if there is none, or if that is disabled. The node may be nil.
func (n *node) target() *node {
	for n != nil && n.traits&interactive == 0 {
		n = n.parent
	}
	if n == nil || !n.usable() {
		return nil
	}
	return n
}
