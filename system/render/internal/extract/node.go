package extract

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Node is the hot part of the renderer's copy of one entity: all that moving or drawing a plain sprite touches,
// in one 64-byte cache line. [Info] has the rest. Nodes are created in the order of the entities' storage,
// so a frame's only scattered memory access is one read of each node, in draw order.
type Node struct {
	Pose       renderdata.Affine // the world transform after MovedTick
	Previous   renderdata.Affine // the world transform before MovedTick
	MovedTick  uint32            // the latest tick in which the pose changed
	Color      color.RGBA        // the sprite's tint times the entity's own opacity, premultiplied
	SpriteRect uint32            // an index in [SpriteRects.All]
	Components Components
	Flags      Flags
}

// Components is a set of tracked component types. [Track] gives each type its bit.
type Components uint8

// Sprite is the bit of the Sprite component, which must therefore be tracked first.
const Sprite Components = 1

// Flags says how a node is drawn.
type Flags uint8

// The flags.
const (
	// Active marks the active set: the nodes that are sorted and tested against the view in each frame.
	// Package cull sets and clears it. A node without it is dormant: it waits in a spatial grid.
	Active Flags = 1 << iota
	// InheritsStyle means that an ancestor has an Opacity, a Visibility, a ScreenAnchor or a Parallax.
	InheritsStyle
	// ViewOverridden means that the entity or an ancestor has a ScreenAnchor or a Parallax.
	ViewOverridden
	// OwnViewOverride means that the entity has one of those two itself.
	OwnViewOverride
	// Is3d means that the entity has a Transform3d.
	Is3d
	// Uses3dCamera means that the entity has a Transform3d and is not anchored to the screen.
	Uses3dCamera

	// DerivedFlags are those that follow from the components of the entity and its ancestors. A plain sprite has none.
	DerivedFlags = ^Active
)

// Info is the cold part of the renderer's copy of one entity.
type Info struct {
	ID entity.ID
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

// restTicks is how long a node must lie still to count as resting.
const restTicks = 8

// IsResting reports whether the node has lain still for long enough to be worth putting in a spatial grid.
// For a node that keeps moving, updating the grid would cost more than culling it in each frame.
func (n *Node) IsResting(tick uint32) bool { return tick-n.MovedTick >= restTicks }

// Lag returns the frame's lag (see [geom.Interpolate]) if the node moved in the latest tick, and otherwise 0.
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
