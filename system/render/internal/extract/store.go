package extract

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Store is the renderer's copy of one scene's drawable entities and cameras. An [Extractor] fills it, and
// the later stages of a frame read it. Each entity has a slot, which indexes Nodes and Infos. Call Clear before the first use.
type Store struct {
	Nodes []Node
	Infos []Info
	Rects SpriteRects

	// Tick numbers the tick whose outcome the copy shows. Unlike the scene's own count, it does not go back at a restore.
	Tick uint64
	// Dirty lists the slots that package cull must look at again. That package empties the list. A slot may appear more than once.
	Dirty []uint32

	slots     []uint32   // by entity index; 0 if that has no slot
	motions3d []motion3d // by slot; valid only for nodes with the flag Is3d
	snapped   []uint32   // the slots that Snap has been given, until [Smoother.Apply] takes them
}

// Clear removes every node, and keeps the memory.
func (s *Store) Clear() {
	clear(s.slots)
	s.Nodes, s.Infos, s.Dirty = append(s.Nodes[:0], Node{}), append(s.Infos[:0], Info{}), s.Dirty[:0] // slot 0 is no entity
	s.Rects.clear()
}

// Slot returns an entity's slot, and adds an empty one if the entity has none.
func (s *Store) Slot(id entity.ID) uint32 {
	grow.To(&s.slots, id.Index())
	slot := &s.slots[id.Index()]
	if *slot == 0 {
		*slot = uint32(len(s.Nodes))
		s.Nodes, s.Infos = append(s.Nodes, Node{}), append(s.Infos, Info{ID: id})
	}
	return *slot
}

// Find returns the slot of an entity that has a tracked component and a transform, or else 0.
func (s *Store) Find(id entity.ID) uint32 {
	if id.Index() < len(s.slots) {
		if slot := s.slots[id.Index()]; slot != 0 && s.Infos[slot].ID == id && s.Nodes[slot].Components != 0 {
			return slot
		}
	}
	return 0
}

// removeType records that an entity has lost a component. Losing the last one empties its slot.
func (s *Store) removeType(id entity.ID, bit TypeSet) {
	slot := s.Find(id)
	if slot == 0 {
		return
	}
	info := &s.Infos[slot]
	info.Types, info.Unbounded = info.Types&^bit, info.Unbounded&^bit
	if s.Nodes[slot].Components = info.summary(); info.Types == 0 {
		info.Reach, s.Dirty = 0, append(s.Dirty, slot)
	}
}

// SetUnbounded says whether one of a node's components may draw anywhere, whatever the node's Reach, as a tile map does.
func (s *Store) SetUnbounded(slot uint32, bit TypeSet, unbounded bool) {
	n, info := &s.Nodes[slot], &s.Infos[slot]
	if unbounded == (info.Unbounded&bit != 0) {
		return
	}
	info.Unbounded ^= bit
	if n.Components = info.summary(); n.Flags&Active == 0 && n.Components != 0 {
		s.Dirty = append(s.Dirty, slot)
	}
}

// GrowReach raises a node's [Info.Reach] to at least reach.
func (s *Store) GrowReach(slot uint32, reach float32) {
	if info := &s.Infos[slot]; reach > info.Reach {
		info.Reach = reach
		if n := &s.Nodes[slot]; n.Flags&Active == 0 && n.Components != 0 {
			s.Dirty = append(s.Dirty, slot)
		}
	}
}

// Snap has an entity drawn at its current pose, with no interpolation from the previous one.
func (s *Store) Snap(id entity.ID) {
	if slot := s.Find(id); slot != 0 {
		s.snapped = append(s.snapped, slot)
		s.SkipMotion(slot)
	}
}

// SkipMotion is Snap for a node that has not teleported, so that a later rollback may still have it glide. It must not be gliding now.
func (s *Store) SkipMotion(slot uint32) {
	n := &s.Nodes[slot]
	if n.Previous = n.Pose; n.Flags&Is3d != 0 {
		s.motions3d[slot].previous = s.motions3d[slot].pose
	}
}

// Path returns the positions between which frames interpolate a node.
func (s *Store) Path(slot uint32) (from, to mgl32.Vec3) {
	m := s.motion(slot)
	if s.Nodes[slot].MovedTick != uint32(s.Tick) {
		return m.pose.Position, m.pose.Position
	}
	return m.previous.Position, m.pose.Position
}

// Pose sets m to a node's interpolated 2D world transform. The lag is how far the frame is behind the latest tick, from 0 to 1 tick.
func (s *Store) Pose(m *renderdata.Affine, slot uint32, frameLag float32) {
	n := &s.Nodes[slot]
	a, b, lag := &n.Pose, &n.Previous, n.Lag(uint32(s.Tick), frameLag)
	if lag == 0 {
		m.AX, m.AY, m.BX, m.BY, m.X, m.Y = a.AX, a.AY, a.BX, a.BY, a.X, a.Y
		return
	}
	m.AX, m.AY = geom.Interpolate(a.AX, b.AX, lag), geom.Interpolate(a.AY, b.AY, lag)
	m.BX, m.BY = geom.Interpolate(a.BX, b.BX, lag), geom.Interpolate(a.BY, b.BY, lag)
	m.X, m.Y = geom.Interpolate(a.X, b.X, lag), geom.Interpolate(a.Y, b.Y, lag)
}

// Pose3d returns the interpolated pose of a node with the flag Is3d.
func (s *Store) Pose3d(slot uint32, frameLag float32) Pose3d {
	m, lag := &s.motions3d[slot], s.Nodes[slot].Lag(uint32(s.Tick), frameLag)
	return Pose3d{interpolate3(&m.pose.X, &m.previous.X, lag), interpolate3(&m.pose.Y, &m.previous.Y, lag), s.Position3d(slot, frameLag)}
}

// Position3d returns only the Position of Pose3d.
func (s *Store) Position3d(slot uint32, frameLag float32) mgl32.Vec3 {
	m := &s.motions3d[slot]
	return interpolate3(&m.pose.Position, &m.previous.Position, s.Nodes[slot].Lag(uint32(s.Tick), frameLag))
}

// interpolate3 is [geom.Interpolate] for a vector.
func interpolate3(current, previous *mgl32.Vec3, lag float32) mgl32.Vec3 {
	if lag == 0 {
		return *current
	}
	return mgl32.Vec3{
		geom.Interpolate(current[0], previous[0], lag),
		geom.Interpolate(current[1], previous[1], lag),
		geom.Interpolate(current[2], previous[2], lag),
	}
}

// Node is the hot part of the renderer's copy of one entity: all that moving or drawing an ordinary 2D sprite
// touches, in one 64-byte cache line. [Info] has the rest. Nodes are created in the order of the entities' storage,
// so a frame's only scattered memory access is one read of each node, in draw order.
type Node struct {
	Pose       renderdata.Affine // the world transform after MovedTick
	Previous   renderdata.Affine // the world transform before MovedTick
	MovedTick  uint32            // the latest tick in which the pose changed
	Color      color.RGBA        // the sprite's tint times the entity's own opacity, premultiplied
	SpriteRect uint32            // an index in [SpriteRects.All]
	Components Components
	Flags      Flags
	Effects    BatchedEffects // the sprite's own Blend and Unlit components, which are all the material it has unless it has the flag HasMaterial
}

// Components sums up [Info.Types] and [Info.Unbounded] in one byte. It is 0 for an empty slot.
type Components uint8

// The bits of Components.
const (
	// Sprite means that the entity has a Sprite.
	Sprite Components = 1 << iota
	// Others means that it has a component of any other tracked type.
	Others
	// Unbounded means that one of its components may draw anywhere.
	Unbounded
)

func (info *Info) summary() (c Components) {
	if info.Types&SpriteType != 0 {
		c |= Sprite
	}
	if info.Types&^SpriteType != 0 {
		c |= Others
	}
	if info.Types&info.Unbounded != 0 {
		c |= Unbounded
	}
	return c
}

// Flags says how a node is drawn.
type Flags uint8

// The flags.
const (
	// Active marks the active set: the nodes that are sorted and tested against the view in each frame.
	// Package cull sets and clears it. A node without it is dormant: it is still and far
	// from the view, and is only a box in a spatial grid until it changes or the view comes near.
	Active Flags = 1 << iota
	// InheritsStyle means that an ancestor has an Opacity, a Visibility, a ScreenAnchor or a Parallax.
	InheritsStyle
	// ViewOverridden means that the entity or an ancestor has a ScreenAnchor or a Parallax.
	ViewOverridden
	// OwnStyle means that the entity itself has an Opacity, a Visibility, a ScreenAnchor or a Parallax.
	OwnStyle
	// OwnViewOverride means that the entity itself has a ScreenAnchor or a Parallax.
	OwnViewOverride
	// Is3d means that the entity has a Transform3d.
	Is3d
	// Uses3dCamera means that the entity has a Transform3d and is not anchored to the screen.
	Uses3dCamera
	// HasMaterial means that the entity or an ancestor has one of the components that make up a [Material].
	// It is not set for a lone sprite whose only such components are its own Blend and Unlit, which [Node.Effects] holds.
	HasMaterial

	// DerivedFlags are those that follow from the components of the entity and its ancestors.
	DerivedFlags = ^Active
	// SlowSpriteFlags are those that keep a sprite off the fastest path. A sprite's own opacity is in [Node.Color] already.
	SlowSpriteFlags = DerivedFlags &^ OwnStyle
)

// Info is the cold part of the renderer's copy of one entity.
type Info struct {
	ID entity.ID
	// Types has the entity's components, and Unbounded those of them that may draw anywhere.
	Types, Unbounded TypeSet
	// Reach is the furthest that the entity has ever drawn from its origin, along either of its own axes.
	// It is the half side of a conservative bounding square.
	Reach float32
	Layer float32
	// Serial is the entity's place in the order of spawning, which breaks ties in the draw order.
	Serial uint64
	// SortGroup is 0 unless the node is sorted by Y or by depth. Then it is 1 plus the Serial of the entity whose Y or depth counts.
	SortGroup uint64
	// YSortRoot is the nearest entity with a YSort, from this one upwards. It is 0 if there is none, or the node is sorted by depth.
	YSortRoot entity.ID
	// StyleAncestor is the nearest ancestor whose components affect how the entity looks, or 0.
	StyleAncestor entity.ID
}

// restTicks is the number of ticks for which a node must lie still to count as resting. A new node starts out resting.
const restTicks = 8

// IsResting reports whether the node has lain still for long enough to be worth putting in a spatial grid.
// For a node that keeps moving, updating the grid would cost more than culling it in each frame.
func (n *Node) IsResting(tick uint32) bool { return tick-n.MovedTick >= restTicks }

// Lag returns the weight of Previous in a frame that is frameLag of a tick behind
// the latest tick: frameLag if the node moved in that tick, and otherwise 0.
func (n *Node) Lag(latestTick uint32, frameLag float32) float32 {
	if n.MovedTick == latestTick {
		return frameLag
	}
	return 0
}

// Pose3d is the world pose of a flat entity in 3D: its X and Y axes, with their scale, and its position.
type Pose3d struct{ X, Y, Position mgl32.Vec3 }

// Pose3dOf returns the pose of a transform.
func Pose3dOf(g *transform.GlobalTransform) Pose3d {
	m := g.Matrix()
	return Pose3d{mgl32.Vec3(m[0:]), mgl32.Vec3(m[4:]), mgl32.Vec3(m[12:])}
}

// motion3d is [Node.Pose] and [Node.Previous] for a node that has the flag Is3d.
type motion3d struct{ pose, previous Pose3d }

// move records a new pose. Only the first move in a tick replaces the previous pose.
func (m *motion3d) move(g *transform.GlobalTransform, firstInTick bool) {
	if firstInTick {
		m.previous = m.pose
	}
	m.pose = Pose3dOf(g)
	// Interpolating an axis that has flipped would squash the entity on the way.
	if fmath.Dot3(m.previous.X, m.pose.X) <= 0 || fmath.Dot3(m.previous.Y, m.pose.Y) <= 0 {
		m.previous.X, m.previous.Y = m.pose.X, m.pose.Y
	}
}
