package collision

import (
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// sweeper is continuous collision detection. It finds the colliders that a fast one overlapped at any moment of the tick.
// Fast means that velocities and tweens, its ancestors' included, carried it by more than [broadphase.FastWidthFraction] of its width.
// A contact is a pair of overlapping colliders, and an impact is a contact with its time of impact.
type sweeper struct {
	colliders *colliderSet
	paths     *pathTracker
	state     *contacts
	isBody    func(entity.ID) bool

	// requested has colliders that are swept however slow they are: each body and moving sensor that [mover.crossSensors] could not test.
	requested []entity.ID
	fast      []entity.ID // sorted

	grid  spatial.Grid      // the broad phase among the fast colliders: item i is the AABB of the path of fast[i]
	probe narrowphase.Probe // scratch
	slow  []entity.ID       // scratch: the slow colliders along one path
}

// findFast returns the colliders that the next sweep will test.
func (s *sweeper) findFast() []entity.ID {
	s.fast = append(append(s.fast[:0], s.paths.findFast(broadphase.PerColliderThreshold)...), s.requested...)
	s.fast = slices.DeleteFunc(sortUnique(s.fast, 0), func(id entity.ID) bool {
		c := s.colliders.Find(id)
		return c == nil || c.Empty
	})
	return s.fast
}

// sweep reports each pair that met in this tick and was not a contact in the last. The impact's ID
// is a fast collider. If report returns false, the sweep stops and returns false too.
func (s *sweeper) sweep(report func(impact) (more bool)) bool {
	if len(s.fast) == 0 {
		return true
	}
	set, more := s.colliders, true
	test := func(fast, other entity.ID) {
		if time, met := s.timeOfImpact(set.Find(fast), set.Find(other)); met && more {
			more = report(impact{contact{fast, other}, time})
		}
	}
	// First the fast colliders are tested against each other.
	s.grid.Clear()
	for i, id := range s.fast {
		path := s.paths.worldPath(id).Path
		if !(path.Translation.Len()+math.Abs(path.Rotation) < narrowphase.MaxMove) { // too long, or NaN, which only a requested collider's can be
			path = narrowphase.Path{}
		}
		s.grid.Set(int32(i), spatial.RoundOutward(path.Bounds(set.Bounds(set.Find(id)))))
	}
	s.grid.Pairs(func(pairs []spatial.Pair) bool {
		for _, pair := range pairs {
			test(s.fast[min(pair.A, pair.B)], s.fast[max(pair.A, pair.B)])
		}
		return more
	})
	// Then each is tested against the slow ones along its path. A body has found its slow sensors in its own move.
	for _, id := range s.fast {
		if !more || s.isBody(id) {
			continue
		}
		s.slow = s.slow[:0]
		set.AlongPath(set.Find(id), s.paths.worldPath(id).Path, func(other *broadphase.Collider) {
			if _, fast := slices.BinarySearch(s.fast, other.ID); !fast {
				s.slow = append(s.slow, other.ID)
			}
		})
		for _, other := range sortUnique(s.slow, 0) {
			test(id, other)
		}
	}
	return more
}

// timeOfImpact returns the share of the tick after which two colliders first overlapped, if they did and were not a contact before it.
func (s *sweeper) timeOfImpact(a, b *broadphase.Collider) (time float64, met bool) {
	if a.IsTilemap {
		a, b = b, a
	}
	if a.IsTilemap || !a.LayersMatch(&b.Filter) {
		return 0, false
	}
	pathA, pathB := s.paths.worldPath(a.ID).Path, s.paths.worldPath(b.ID).Path
	if pathA == pathB || s.state.has(contact{a.ID, b.ID}) {
		return 0, false
	}
	// A body is swept only against sensors. Solids have stopped it, even if the straight line between the ends of its move cuts one.
	if bodyA, bodyB := s.isBody(a.ID), s.isBody(b.ID); (bodyA || bodyB) && (!bodyA || !b.Sensor) && (!bodyB || !a.Sensor) {
		return 0, false
	}
	// The test is made in b's frame, where b stands still at its final pose. Within a substep, a does not rotate.
	relativePose := func(remaining float64) narrowphase.Pose {
		return pathB.RewindPose(remaining).Inverse().Mul(pathA.RewindPose(remaining)).Mul(a.Pose())
	}
	from, substeps := relativePose(1), countSubsteps(a, pathA.Rotation, pathB.Rotation)
	for i := 1; i <= substeps; i++ {
		to, first := relativePose(1-float64(i)/float64(substeps)), math.Inf(1)
		for proxy := range s.colliders.ProxiesOf(a) {
			first = min(first, s.castProxy(proxy, from, to, b))
		}
		if first <= 1 {
			return (float64(i-1) + first) / float64(substeps), true
		}
		from = to
	}
	return 0, false
}

// countSubsteps returns into how many straight moves to cut a collider's path, so that in none does rotation
// move any point of the collider by much more than the collider's width. It returns at most narrowphase.MaxChords.
func countSubsteps(c *broadphase.Collider, rotation, otherRotation float64) int {
	n := narrowphase.Chords(math.Abs(rotation) + math.Abs(otherRotation))
	if swing := float64(math.Abs(rotation-otherRotation) * float64(c.RotationRadius)); swing > 0 {
		n = max(n, int(min(swing/float64(c.Width), narrowphase.MaxChords-1))+1)
	}
	return n
}

// castProxy casts one convex part of a collider, given by its broad phase proxy, in a straight line between two poses.
// It returns the fraction of that move after which the part first overlaps other, or infinity if it never does.
func (s *sweeper) castProxy(proxy int32, from, to narrowphase.Pose, other *broadphase.Collider) float64 {
	set, core, first := s.colliders, s.colliders.Proxy(proxy).CoreBounds.Float64(), math.Inf(1)
	centre := core.Min.Add(core.Max).Mul(0.5)
	by := to.Point(centre).Sub(from.Point(centre))
	if !by.IsZero() && !narrowphase.WorthSweeping(by, 0) { // the move is out of range
		return first
	}
	s.probe.Set(set.primitiveOf(proxy), from)
	sweep := spatial.Sweep{Box: s.probe.Bounds, By: by}
	visit := func(part convexPart) float64 {
		if t, _, hit := s.probe.Cast(part.hull, by); hit && t < first {
			first = t
		}
		return min(first, 1)
	}
	if sole, ok := set.SoleProxy(other); !ok {
		set.search(sweep, 1, other.Layer, func(p int32) bool { return set.OwnerOf(p) == other }, visit)
	} else if sweep.Hits(set.ProxyBounds(sole), 1) {
		set.searchProxy(&set.hull, sole, sweep, 1, visit)
	}
	return first
}
