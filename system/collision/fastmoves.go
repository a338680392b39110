package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/character"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// fastMoves lists the colliders that have moved too far since the last pass for depenetration to work: an overlap with a body would not show
// which side they came from. It also lists the bodies that they may have run into, for which the character controller sweeps them instead.
// [bodySystem.findFastMoves] fills it at the start of each pass, which is one tick's round of body moves.
type fastMoves struct {
	threshold float64                       // in world units: a longer move is fast; it is the least SafeStep (a quarter of the narrowest width) of any body
	paths     map[entity.ID]character.Paths // of each fast collider
	pushes    []pushPair                    // sorted by comparePushes
}

// pushPair says that a fast solid may have run into a body.
type pushPair struct{ body, solid entity.ID }

func comparePushes(a, b pushPair) int {
	return cmp.Or(cmp.Compare(a.body, b.body), cmp.Compare(a.solid, b.solid))
}

// pushesOf returns the pushes of one body.
func (f *fastMoves) pushesOf(body entity.ID) []pushPair {
	if len(f.pushes) == 0 { // this much is inlined
		return nil
	}
	return f.searchPushes(body)
}

func (f *fastMoves) searchPushes(body entity.ID) []pushPair {
	first, _ := slices.BinarySearchFunc(f.pushes, pushPair{body: body}, comparePushes)
	end := first
	for end < len(f.pushes) && f.pushes[end].body == body {
		end++
	}
	return f.pushes[first:end]
}

// findFastMoves fills b.fast, and notes which solids have moved or been placed (spawned or teleported).
// It must come before any body moves.
func (b *bodySystem) findFastMoves() {
	set, f := b.colliders, &b.fast
	clear(f.paths)
	f.threshold, f.pushes = math.Inf(1), f.pushes[:0]
	var previous *broadphase.Collider
	for batch := range b.cache.Batches() {
		for _, id := range batch.ID {
			if c := set.Find(id); c != nil && !c.Empty && (previous == nil || !c.HasSafeStepOf(previous)) {
				f.threshold, previous = min(f.threshold, set.SafeStep(c)), c
			}
		}
	}
	for _, id := range b.paths.findFast(f.threshold) {
		path := b.paths.worldPath(id).Path
		f.paths[id] = character.Paths{Simulated: path, Total: path}
	}
	b.history.update(func(c *broadphase.Collider, from narrowphase.Pose) {
		b.stateOf(c.ID).moved = true
		if total, written := b.writtenPath(c, from); written {
			f.paths[c.ID] = character.Paths{Simulated: f.paths[c.ID].Simulated, Total: total}
		}
	}, func(c *broadphase.Collider) { b.stateOf(c.ID).placed = true })
	if len(f.paths) == 0 {
		return
	}
	allBodies := b.boundsOfBodies()
	for id, paths := range f.paths { // the sort below hides the map's order
		b.findPushes(set.Find(id), paths.Total, allBodies)
		if paths.Simulated != paths.Total {
			b.findPushes(set.Find(id), paths.Simulated, allBodies)
		}
	}
	slices.SortFunc(f.pushes, comparePushes)
	f.pushes = slices.Compact(f.pushes)
}

func (b *bodySystem) boundsOfBodies() spatial.Rect64 {
	far := spatial.Vec64{X: math.Inf(1), Y: math.Inf(1)}
	bounds := spatial.Rect64{Min: far, Max: far.Neg()} // empty, so far
	for batch := range b.cache.Batches() {
		for _, id := range batch.ID {
			if c := b.colliders.Find(id); c != nil && !c.Empty {
				if own := b.colliders.Bounds(c); !bounds.Contains(own) {
					bounds = bounds.Union(own)
				}
			}
		}
	}
	return bounds
}

// findPushes lists the bodies along a collider's path, if the collider is solid and comes within the bounds of all the bodies.
func (b *bodySystem) findPushes(c *broadphase.Collider, path narrowphase.Path, allBodies spatial.Rect64) {
	if !c.Sensor && path.Bounds(b.colliders.Bounds(c)).Overlaps(allBodies) {
		b.colliders.AlongPath(c, path, func(other *broadphase.Collider) {
			if b.cache.Has(other.ID) {
				b.fast.pushes = append(b.fast.pushes, pushPair{other.ID, c.ID})
			}
		})
	}
}

// writtenPath returns a collider's path from its last pose. It reports true if that path is fast, and velocities and
// tweens do not account for it, so that the game must have written a transform. It reports false for what counts as a
// teleport: the jump of a looping tween, and a write to a body's position, which takes the body's descendants along.
func (b *bodySystem) writtenPath(c *broadphase.Collider, from narrowphase.Pose) (total narrowphase.Path, written bool) {
	to := c.Pose()
	total = narrowphase.PathBetween(from, to, from.X != to.X && b.c.World().Parent(c.ID) != 0)
	if from.Determinant() == 0 || !c.IsFast(total, b.fast.threshold) {
		return total, false
	}
	simulated := b.paths.worldPath(c.ID)
	if simulated.jumped || simulated.underBody {
		return total, false
	}
	if body, ok := b.body.Value(c.ID); ok {
		if local, _ := b.local.Value(c.ID); local.Position != body.Footing.Position {
			return total, false
		}
	}
	// Two rigid motions are the same if they agree on two points.
	// The points are the origin and one at the collider's RotationRadius from it. The allowance covers the rounding of poses to float32.
	_, scale := c.ScaleRange()
	tip := to.Origin.Add(spatial.Vec64{X: float64(float64(c.RotationRadius) * scale)})
	rounding := max(b.fast.threshold/16, float64(8*narrowphase.Epsilon32*spatial.BoundsOf(from.Origin, to.Origin).MaxAbsCoordinate()))
	differs := func(p spatial.Vec64) bool {
		return narrowphase.WorthSweeping(total.Rewind(p, 1).Sub(simulated.Rewind(p, 1)), rounding)
	}
	return total, differs(to.Origin) || differs(tip)
}
