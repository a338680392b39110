package collision

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/collision/internal/tilesolids"
	"github.com/diorama/diorama/system/internal/checked"
	"github.com/diorama/diorama/transform"
)

// Outliner gives the convex parts of one shape or tile map as they lie in the world, exactly as the collision system
// sees them. Unlike [Space.Parts] it needs no scene, so it suits a system that keeps a map of its own, as navigation does.
// The zero value is ready. The parts have no ID, and their points are good only for the visit.
type Outliner struct {
	hull   narrowphase.Hull
	points []mgl32.Vec2

	tiles       tilesolids.Search // its Overhang is nil if the map has no solids
	overhang    tilesolids.Overhang
	validChunks checked.Slices[renderdata.Chunk]
}

// Shape visits the parts of a shape at a pose. It returns [ErrShape] or [ErrRange] for a bad one of either.
func (o *Outliner) Shape(shape Shape, at transform.GlobalTransform, visit func(Convex)) error {
	if err := shape.Validate(); err != nil {
		return err
	}
	pose, err := checkedPose(&at)
	if err != nil || pose.Determinant() == 0 {
		return err
	}
	for i := range shape.partCount() {
		part := shape.primitive(i)
		o.hull.Set(&part, pose)
		visit(convexOf(&o.hull, &o.points))
	}
	return nil
}

// SetTilemap chooses the map for [Outliner.Tiles], and must be called again when the map changes.
// It returns [ErrShape] or [ErrRange] for a bad map or pose. Overhang is how far a tile's shapes may reach outside its cell, in the map's space.
func (o *Outliner) SetTilemap(m renderdata.Tilemap, at transform.GlobalTransform) (overhang float32, err error) {
	o.tiles = tilesolids.Search{}
	pose, err := checkedPose(&at)
	if err != nil || pose.Determinant() == 0 {
		return 0, err
	}
	if collides, err := measureTilemap(&m, &o.validChunks, &o.overhang, &o.hull); err != nil || !collides {
		return 0, err
	}
	o.tiles = tilesolids.Search{Map: m, Overhang: &o.overhang, LocalBounds: tilesolids.Bounds(&m, &o.overhang), Pose: pose, Hull: &o.hull}
	return float32(o.overhang.Distance()), nil
}

// Tiles visits the parts of the tiles that collide, in and near a rectangle of the world.
func (o *Outliner) Tiles(low, high mgl32.Vec2, visit func(Convex)) {
	if o.tiles.Overhang == nil || !inRange(low[0], low[1], high[0], high[1]) {
		return
	}
	o.tiles.Run(spatial.Sweep{Box: spatial.BoundsOf(spatial.FromVec2(low), spatial.FromVec2(high))}, 0, func(oneWay bool) float64 {
		part := convexOf(&o.hull, &o.points)
		part.OneWay = oneWay
		visit(part)
		return 0
	})
}

func checkedPose(at *transform.GlobalTransform) (narrowphase.Pose, error) {
	m := matrixOfGlobal(at)
	if !inRange(m[:]...) {
		return narrowphase.Pose{}, poseError(m)
	}
	return narrowphase.PoseOf(&m), nil
}

func poseError(m mgl32.Mat2x3) error {
	return fmt.Errorf("%w: its position (%v, %v) and axes (%v, %v), (%v, %v) must be finite and keep it within %g",
		ErrRange, m[4], m[5], m[0], m[1], m[2], m[3], MaxCoordinate)
}

// convexOf returns the geometry of a hull, with its points in a buffer that it reuses.
func convexOf(hull *narrowphase.Hull, buffer *[]mgl32.Vec2) Convex {
	*buffer = (*buffer)[:0]
	for _, v := range hull.Vertices {
		*buffer = append(*buffer, v.At.Vec2())
	}
	return Convex{Points: *buffer, Radius: float32(hull.Radius)}
}
