// Package cull is the second stage of a frame: the broad phase of visibility. It keeps what is far from the view
// away from the later stages, which then test each remaining quad against the viewport.
//
// A [Culler] divides the nodes of an [extract.Store] in two. The active set is all that later stages look at. A node
// that rests far from the view is dormant: it waits in a spatial grid, and costs nothing until it moves or the view comes near.
//
// # Invariants
//
// After [Culler.Update], each node that is not empty is either active, or dormant with its world bounds in the grid. It is
// active if it may touch the active area, which is a rectangle a little larger than the view. An active node that
// leaves that area stays active until drawing finds it off the screen, and offers it to [Culler.TrySleep].
//
// A node that wakes keeps its box in the grid, where the box may go out of date until the node sleeps again.
// So a camera that pans over still scenery never edits the grid, and never causes a rebuild of its tables.
package cull

import (
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// Culler sets and clears the flag [extract.Active] on the nodes of one store.
type Culler struct {
	store           *extract.Store
	activeArea      spatial.Rect32 // in the world
	grid            spatial.Grid   // by slot: the world bounds of each node when it last became dormant
	onJoin, onLeave func(slot uint32)
}

// New returns a culler for a store that is empty. It calls onJoin and onLeave as each node joins and leaves the active set,
// for the stages that keep data about active nodes. A node whose place in the draw order may have changed leaves and joins again.
func New(store *extract.Store, onJoin, onLeave func(slot uint32)) *Culler {
	return &Culler{store: store, grid: spatial.Grid{QueryOnly: true}, onJoin: onJoin, onLeave: onLeave}
}

// Clear forgets every node, with no calls of onLeave. Call it when the store is cleared.
func (c *Culler) Clear() { c.grid.Clear() }

// Update decides again whether each of the store's dirty nodes is active or dormant, and empties the dirty list.
func (c *Culler) Update() {
	for _, slot := range c.store.Dirty {
		c.deactivate(slot)
	}
	for _, slot := range c.store.Dirty {
		if c.store.Nodes[slot].Components == 0 {
			c.grid.Remove(int32(slot))
		} else if !c.TrySleep(slot) {
			c.activate(slot)
		}
	}
	c.store.Dirty = c.store.Dirty[:0]
	c.grid.SortBulkEdits()
}

// SetView takes the part of the world that a frame shows. If the view has left the active area, or fills less than a quarter
// of it, the area is centred on the view again, and the dormant nodes in the area wake.
func (c *Culler) SetView(view spatial.Rect32) {
	size, active := view.Size(), c.activeArea.Size()
	if c.activeArea.Contains(view) && active.X*active.Y <= 4*size.X*size.Y {
		return
	}
	c.activeArea = view.GrowXY(size.X/8, size.Y/8)
	if c.activeArea.Overlaps(c.activeArea) { // false if it has a NaN, which the grid does not accept
		c.grid.Sweep(spatial.Sweep{Box: c.activeArea.Float64()}, 0, func(slot int32) (limit float64) {
			c.activate(uint32(slot))
			return 0
		})
	}
}

// CanSleep reports whether a node rests outside the active area. It writes nothing, so several goroutines may call it at once.
func (c *Culler) CanSleep(slot uint32) bool {
	n := &c.store.Nodes[slot]
	// Such a node may be on the screen wherever the 2D camera looks.
	if n.Flags&(extract.Is3d|extract.ViewOverridden) != 0 || n.Components&c.store.Unbounded != 0 {
		return false
	}
	// Most nodes that get here lie between the view and the edge of the active area. Testing the position first spares a read of their Info.
	return n.IsResting(uint32(c.store.Tick)) && !c.activeArea.ContainsPoint(spatial.Vec32{X: n.Pose.X, Y: n.Pose.Y}) &&
		!c.worldBounds(slot).Overlaps(c.activeArea)
}

// TrySleep makes a node dormant if it can sleep, and reports whether it did.
func (c *Culler) TrySleep(slot uint32) bool {
	if !c.CanSleep(slot) {
		return false
	}
	bounds := c.worldBounds(slot)
	if !(bounds.Reach() <= spatial.MaxReach) { // too large for the grid, or NaN
		return false
	}
	if !c.grid.Holds(int32(slot), bounds) {
		c.grid.Set(int32(slot), bounds)
	}
	c.deactivate(slot)
	return true
}

func (c *Culler) activate(slot uint32) {
	if n := &c.store.Nodes[slot]; n.Flags&extract.Active == 0 {
		n.Flags |= extract.Active
		c.onJoin(slot)
	}
}

func (c *Culler) deactivate(slot uint32) {
	if n := &c.store.Nodes[slot]; n.Flags&extract.Active != 0 {
		n.Flags &^= extract.Active
		c.onLeave(slot)
	}
}

// worldBounds returns a box around everything that a node may draw, anywhere between its previous pose and its current one.
func (c *Culler) worldBounds(slot uint32) spatial.Rect32 {
	n, reach := &c.store.Nodes[slot], c.store.Infos[slot].Reach
	a, b := &n.Pose, &n.Previous
	positions := spatial.Rect32{
		Min: spatial.Vec32{X: -geom.Max(-a.X, -b.X), Y: -geom.Max(-a.Y, -b.Y)},
		Max: spatial.Vec32{X: geom.Max(a.X, b.X), Y: geom.Max(a.Y, b.Y)},
	}
	return positions.GrowXY(
		reach*geom.Max(geom.Abs(a.AX)+geom.Abs(a.BX), geom.Abs(b.AX)+geom.Abs(b.BX)),
		reach*geom.Max(geom.Abs(a.AY)+geom.Abs(a.BY), geom.Abs(b.AY)+geom.Abs(b.BY)))
}
