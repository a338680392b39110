package ui

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// hit returns the top solid widget at a point in logical pixels, or nil. While a dialog is open, only its widgets count.
func (r *router) hit(p mgl32.Vec2) *node {
	if d := r.dialog(); d != nil {
		return d.hit(d.tree.settings.toUnits(p))
	}
	for _, t := range slices.Backward(r.running) {
		at, covered := t.settings.toUnits(p), r.isCovered(t)
		for _, root := range slices.Backward(t.roots) {
			if n := root.hit(at); n != nil && (!covered || root.widget.HUD) {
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

// pressTarget returns the interactive widget that a pointer on this node presses: the node or its nearest such ancestor.
// It returns nil if there is none, or if that is disabled. The node may be nil.
func (n *node) pressTarget() *node {
	for n != nil && n.traits&interactive == 0 {
		n = n.parent
	}
	if n == nil || !n.usable() {
		return nil
	}
	return n
}
