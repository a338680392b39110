package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

// fastMove is a collider's move since the bodies last moved.
type fastMove struct {
	// travel is the part that velocities and tweens made, and whole also has what the game wrote.
	travel, whole geom.Path
}

// fastMoves knows which colliders have gone so far that their overlaps with
// bodies would not tell where they went. It is made afresh in each tick.
type fastMoves struct {
	of     map[entity.ID]fastMove
	pushes []pushPair // in order
	short  float64    // the least shortStep of any body, beyond which a move is fast
}

// pushPair says that a fast solid may have run into a body.
type pushPair struct{ body, solid entity.ID }

func comparePushes(a, b pushPair) int {
	return cmp.Or(cmp.Compare(a.body, b.body), cmp.Compare(a.solid, b.solid))
}

// findFastMoves must come before any body moves.
func (b *bodies) findFastMoves() {
	s, f := b.space, &b.fast
	clear(f.of)
	short, crowd := math.Inf(1), geom.Rect{Min: geom.Vec{X: math.Inf(1), Y: math.Inf(1)}, Max: geom.Vec{X: math.Inf(-1), Y: math.Inf(-1)}}
	for batch := range b.cache.Batches() {
		for _, id := range batch.ID {
			if m := s.member(id); m != nil && !m.absent {
				short, crowd = min(short, s.shortStep(m)), crowd.Union(s.boundsOf(m))
			}
		}
	}
	for _, id := range s.travel.findFast(short) {
		path := s.travel.routeOf(id).Path
		f.of[id] = fastMove{path, path}
	}
	s.history.update(func(m *member, from *mgl32.Mat2x3) {
		b.stateOf(m.id).movedAt = b.pass
		if whole, written := b.writtenPath(m, widePose(from), short); written {
			f.of[m.id] = fastMove{f.of[m.id].travel, whole}
		}
	}, func(m *member) { b.stateOf(m.id).placedAt = b.pass })
	f.pushes, f.short = f.pushes[:0], short
	for id, move := range f.of { // the order is lost in the sort
		if b.findPushes(id, move.whole, crowd); move.travel != move.whole {
			b.findPushes(id, move.travel, crowd)
		}
	}
	slices.SortFunc(f.pushes, comparePushes)
	f.pushes = slices.Compact(f.pushes)
}

// findPushes lists the bodies along a collider's path, if it is solid. Crowd is the bounds of all the bodies.
func (b *bodies) findPushes(id entity.ID, path geom.Path, crowd geom.Rect) {
	s := b.space
	if solid := s.member(id); !solid.sensor && path.Bounds(s.boundsOf(solid)).Meets(crowd) {
		s.alongPath(solid, path, func(other *member) {
			if b.cache.Has(other.id) {
				b.fast.pushes = append(b.fast.pushes, pushPair{other.id, id})
			}
		})
	}
}

// writtenPath returns a member's path from an earlier pose, if it is long and velocities and tweens do not account for it.
// Writing a body's own position teleports it with its descendants, and so does the jump of a looping tween.
func (b *bodies) writtenPath(m *member, from geom.Pose, short float64) (geom.Path, bool) {
	s, to := b.space, widePose(&m.pose)
	whole := geom.PathBetween(from, to, from.X != to.X && s.c.World().Parent(m.id) != 0)
	if from.Collapsed() || !m.outrunOn(whole, short) {
		return whole, false
	}
	travel := s.travel.routeOf(m.id)
	if travel.jumped || travel.underBody {
		return whole, false
	}
	if body, ok := b.body.Value(m.id); ok {
		if local, _ := b.transform.Value(m.id); local.Position != body.Footing.Position {
			return whole, false
		}
	}
	// Two points fix a rigid motion.
	_, scale := m.scales()
	tip := to.At.Add(geom.Vec{X: float64(float64(m.arm) * scale)})
	rounding := max(short/16, float64(8*grain*geom.Around(from.At, to.At).Reach()))
	differs := func(p geom.Vec) bool { return longerAndInRange(whole.Back(p, 1).Sub(travel.Back(p, 1)), rounding) }
	return whole, differs(to.At) || differs(tip)
}

// pushesOn returns the pushes of one body.
func (f *fastMoves) pushesOn(body entity.ID) []pushPair {
	from, _ := slices.BinarySearchFunc(f.pushes, pushPair{body: body}, comparePushes)
	to := from
	for to < len(f.pushes) && f.pushes[to].body == body {
		to++
	}
	return f.pushes[from:to]
}
