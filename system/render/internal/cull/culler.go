// Package cull is the second stage of a frame: the broad phase of visibility. It keeps what is far from the view
// away from the later stages, which then test each remaining quad against the viewport.
//
// A node is the renderer's copy of one entity, and its slot is its index in an [extract.Store]. A [Culler] keeps each node in
// one of two states. An active node is sorted and tested against the view in every frame. A dormant node is only a box in a
// spatial grid, and costs nothing until it changes or the view comes near. To sleep is to become dormant, and to wake is to become active.
//
// # Invariants
//
// After [Culler.Update], each node that has an entity is either active, or dormant with its world bounds in the grid. It is
// active if it may touch an active area, which is a rectangle a little larger than one of the views. An active node that
// leaves those areas stays active until drawing finds it off the screen, and passes it to [Culler.TrySleep].
//
// A node that wakes keeps its box in the grid, where the box may go out of date until the node sleeps again.
// A box is written only when a node sleeps for the first time, or with different bounds. So once still scenery
// has been dormant, a camera can pan back and forth over it with no edits to the grid.
package cull

import (
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// Culler sets and clears the flag [extract.Active] on the nodes of one store.
type Culler struct {
	store           *extract.Store
	activeAreas     []spatial.Rect32 // in the world, one for each view
	grid            spatial.Grid     // by slot: the world bounds of each node when it last became dormant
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
// A node is dirty if its bounds or its sort key may have changed.
func (c *Culler) Update() {
	// Each dirty node leaves the active set first, so that the later stages read its sort key again if it rejoins.
	for _, slot := range c.store.Dirty {
		c.deactivate(slot)
	}
	for _, slot := range c.store.Dirty {
		if c.store.Nodes[slot].Components == 0 { // the entity is gone, or has nothing left to draw
			c.grid.Remove(int32(slot))
		} else if !c.TrySleep(slot) {
			c.activate(slot)
		}
	}
	c.store.Dirty = c.store.Dirty[:0]
	c.grid.SortBulkEdits()
}

// SetViews takes the parts of the world that a frame shows, in the same order from frame to frame.
func (c *Culler) SetViews(views ...spatial.Rect32) {
	for len(c.activeAreas) < len(views) {
		c.activeAreas = append(c.activeAreas, spatial.Rect32{})
	}
	c.activeAreas = c.activeAreas[:len(views)]
	for i, view := range views {
		c.follow(&c.activeAreas[i], view)
	}
}

// follow centres an active area on its view again if the view has left it, or fills less than a quarter of it. The dormant nodes in the area then wake.
func (c *Culler) follow(area *spatial.Rect32, view spatial.Rect32) {
	size, active := view.Size(), area.Size()
	if area.Contains(view) && active.X*active.Y <= 4*size.X*size.Y {
		return
	}
	*area = view.GrowXY(size.X/8, size.Y/8)
	if area.Overlaps(*area) { // false if it has a NaN, which the grid does not accept
		// A sweep with no displacement and a time limit of 0 is an overlap query. The callback returns the limit
		// for the rest of the sweep, and only a negative one ends it, so every node in the area is visited.
		c.grid.Sweep(spatial.Sweep{Box: area.Float64()}, 0, func(slot int32) (limit float64) {
			c.activate(uint32(slot))
			return 0
		})
	}
}

// CanSleep reports whether a node may become dormant: its bounds are outside the active areas, and it is new or
// has not moved for several ticks (see [extract.Node.IsResting]). It writes nothing, so several goroutines may call it at once.
func (c *Culler) CanSleep(slot uint32) bool {
	n := &c.store.Nodes[slot]
	// A node in 3D, one under a ScreenAnchor or a Parallax, and a tile map (which is unbounded)
	// may be on the screen wherever the 2D camera looks, so these never sleep.
	if n.Flags&(extract.Is3d|extract.ViewOverridden) != 0 || n.Components&extract.Unbounded != 0 || !n.IsResting(uint32(c.store.Tick)) {
		return false
	}
	for _, area := range c.activeAreas {
		// Most nodes that get here lie between a view and the edge of its active area.
		// Testing the position first spares worldBounds its read of store.Infos, which is a likely cache miss.
		if area.ContainsPoint(spatial.Vec32{X: n.Pose.X, Y: n.Pose.Y}) || c.worldBounds(slot).Overlaps(area) {
			return false
		}
	}
	return true
}

// TrySleep makes a node dormant if it can sleep, and reports whether it did.
func (c *Culler) TrySleep(slot uint32) bool {
	if !c.CanSleep(slot) {
		return false
	}
	bounds := c.worldBounds(slot)
	if !(bounds.MaxAbsCoordinate() <= spatial.MaxGridCoordinate) { // too large for the grid, or NaN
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

// worldBounds returns a box around everything that a node may draw, anywhere between its previous world transform
// and its current one. The node draws within a square of half side Reach around its origin, in its own units.
func (c *Culler) worldBounds(slot uint32) spatial.Rect32 {
	n, reach := &c.store.Nodes[slot], c.store.Infos[slot].Reach
	a, b := &n.Pose, &n.Previous
	// spatial.Min and spatial.Max are cheaper than the built-in min and max, which take care over NaN and -0.
	positions := spatial.Rect32{
		Min: spatial.Vec32{X: spatial.Min(a.X, b.X), Y: spatial.Min(a.Y, b.Y)},
		Max: spatial.Vec32{X: spatial.Max(a.X, b.X), Y: spatial.Max(a.Y, b.Y)},
	}
	return positions.GrowXY(
		reach*spatial.Max(geom.Abs(a.AX)+geom.Abs(a.BX), geom.Abs(b.AX)+geom.Abs(b.BX)),
		reach*spatial.Max(geom.Abs(a.AY)+geom.Abs(a.BY), geom.Abs(b.AY)+geom.Abs(b.BY)))
}
