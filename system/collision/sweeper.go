package collision

import (
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/collision/internal/grid"
)

// sweeper is continuous collision detection. It finds the colliders that a fast one overlapped at any moment of
// the tick. Fast means that velocities and tweens carried it by more than fastShare of its width, its ancestors' included.
type sweeper struct {
	space *Space
	// requested has the bodies and sensors that bodies.cross has left to the sweeper, however fast they are.
	requested []entity.ID
	fast      []entity.ID // in rising order

	// paths is the broad phase among the fast colliders. Item i is the bounds of the path of fast[i].
	paths       grid.Index
	edits       grid.Edits
	items, used int
	others      []entity.ID
}

// findFast lists the fast colliders, and has their contacts found again.
func (w *sweeper) findFast() {
	s := w.space
	w.fast = append(append(w.fast[:0], s.travel.findFast(0)...), w.requested...)
	w.fast = slices.DeleteFunc(distinct(w.fast, 0), func(id entity.ID) bool {
		m := s.member(id)
		return m == nil || m.absent
	})
	for _, id := range w.fast {
		if slot, _ := s.slotOf(id); !s.seats[id.Index()].changed {
			s.recheck(slot)
		}
	}
}

// sweep calls found for each pair that met and was not a contact in the last tick, with its time of impact, until it returns false.
func (w *sweeper) sweep(found func(fast, other entity.ID, time float64) (more bool)) {
	s := w.space
	if len(w.fast) == 0 {
		return
	}
	try := func(a, b entity.ID) (more bool) {
		time, met := w.timeOfImpact(s.member(a), s.member(b))
		return !met || found(a, b, time)
	}
	for ; w.items < len(w.fast); w.items++ {
		w.paths.Add()
	}
	for i := len(w.fast); i < w.used; i++ {
		w.paths.Unset(&w.edits, int32(i))
	}
	w.used = len(w.fast)
	for i, id := range w.fast {
		m, path := s.member(id), s.travel.routeOf(id).Path
		if !longerAndInRange(geom.Vec{X: 1 + path.By.Len() + math.Abs(path.Turn)}, 0) { // a requested one may have any path
			path = geom.Path{}
		}
		w.paths.Set(&w.edits, int32(i), grid.Cover(path.Bounds(s.boundsOf(m))))
	}
	w.paths.File(&w.edits)
	more := true
	w.paths.Pairs(func(pairs []grid.Pair) bool {
		for i := 0; i < len(pairs) && more; i++ {
			a, b := min(pairs[i].A, pairs[i].B), max(pairs[i].A, pairs[i].B)
			more = try(w.fast[a], w.fast[b])
		}
		return more
	})
	for i := 0; i < len(w.fast) && more; i++ {
		id := w.fast[i]
		if s.isBody(id) { // bodies.cross has found its slow sensors
			continue
		}
		w.others = w.others[:0]
		s.alongPath(s.member(id), s.travel.routeOf(id).Path, func(other *member) {
			if _, fast := slices.BinarySearch(w.fast, other.id); !fast {
				w.others = append(w.others, other.id)
			}
		})
		for _, other := range distinct(w.others, 0) {
			more = more && try(id, other)
		}
	}
}

// timeOfImpact returns the share of the tick after which two members first overlapped, if they did and were not a contact before it.
func (w *sweeper) timeOfImpact(a, b *member) (time float64, met bool) {
	s := w.space
	if a.tiled {
		a, b = b, a
	}
	if a.tiled || !a.meets(&b.traits) {
		return 0, false
	}
	pathA, pathB := s.travel.routeOf(a.id).Path, s.travel.routeOf(b.id).Path
	if pathA == pathB || s.contacts.state.has(contact{a.id, b.id}) {
		return 0, false
	}
	// A solid stops a body, however the straight line between the ends of the body's move may lie.
	if bodyA, bodyB := s.isBody(a.id), s.isBody(b.id); (bodyA || bodyB) && (!bodyA || !b.sensor) && (!bodyB || !a.sensor) {
		return 0, false
	}
	// The test is made as b sees it. Within a stage, a's pieces do not turn.
	seen := func(left float64) geom.Pose { return pathB.Rewind(left).Inverse().Times(pathA.Rewind(left)) }
	pose, stages := widePose(&a.pose), countStages(a, pathA.Turn, pathB.Turn)
	from := seen(1).Times(pose)
	for i := 1; i <= stages; i++ {
		to := seen(1 - float64(i)/float64(stages)).Times(pose)
		first := math.Inf(1)
		for p := a.first; p != none; p = s.pieces[p].next {
			first = min(first, w.castPiece(p, from, to, b))
		}
		if first <= 1 {
			return (float64(i-1) + first) / float64(stages), true
		}
		from = to
	}
	return 0, false
}

// countStages returns into how many straight moves to cut a member's path, so that no end of it swings farther than its width in one.
func countStages(m *member, turn, otherTurn float64) int {
	stages := geom.Chords(math.Abs(turn) + math.Abs(otherTurn))
	if swing := float64(math.Abs(turn-otherTurn) * float64(m.arm)); swing > 0 {
		stages = max(stages, int(min(swing/float64(m.width), geom.MaxChords-1))+1)
	}
	return stages
}

// castPiece returns the share of a straight move between two poses after which a piece first overlaps a member, or infinity.
func (w *sweeper) castPiece(p int32, from, to geom.Pose, other *member) float64 {
	s, piece := w.space, &w.space.pieces[p]
	core := piece.core.Rect()
	centre := core.Min.Add(core.Max).Mul(0.5)
	by := to.Apply(centre).Sub(from.Apply(centre))
	first := math.Inf(1)
	if !longerAndInRange(by, 0) && by != (geom.Vec{}) {
		return first
	}
	s.details[piece.owner].shape.place(&s.probe, int(piece.part), from)
	bounds := s.probe.Bounds()
	visit := func(part solid) float64 {
		if t, _, ok := s.castProbe(part.hull, bounds, by); ok && t < first {
			first = t
		}
		return min(first, 1)
	}
	if s.pieces[other.first].next != none {
		s.search(bounds, by, 1, func(m *member) bool { return m == other }, visit)
	} else if !bounds.During(geom.Span{To: 1}, by, s.grid.Box(other.first).Rect()).Empty() {
		s.searchPiece(other.first, bounds, by, 1, visit)
	}
	return first
}
