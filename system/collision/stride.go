package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform/fmath"
)

// strides knows which colliders go so far in a tick that their overlaps with bodies would not tell where they went.
// It is made afresh in each tick.
type strides struct {
	steps  []motion.Step
	tick   uint64 // the scene's, in which the steps were taken
	of     map[entity.ID]stride
	ids    []entity.ID // the keys
	shoves []shove     // by body, and then by stride
}

// stride is a collider's move in this tick, in the world.
type stride struct {
	// made is the part that motion has made, and due the part that a body's velocity asks for.
	made, due geom.Vec
}

// shortStep returns the longest move that cannot take anything near the middle of a member.
func (s *Space) shortStep(m *member) float64 {
	side := math.Inf(1)
	for p := m.first; p != none && !m.absent; p = s.pieces[p].next {
		size := s.pieces[p].offsets.Rect().Size()
		side = min(side, size.X, size.Y)
	}
	return side / 4
}

// findStrides must come before any body moves.
func (b *bodies) findStrides(delta float32) {
	s, f := b.space, &b.strides
	clear(f.of)
	f.ids, f.shoves = f.ids[:0], f.shoves[:0]
	short := math.Inf(1)
	for batch := range b.cache.Batches() {
		for _, id := range batch.ID {
			if slot, ok := s.slotOf(id); ok {
				short = min(short, s.shortStep(&s.members[slot]))
			}
		}
	}
	for batch := range b.cache.Batches() {
		for i, id := range batch.ID {
			if by := b.inWorld(motion.Step{ID: id, By: fmath.Mul2(batch.Velocity[i].Linear, delta)}); long(by, short) {
				b.spread(id, stride{due: by})
			}
		}
	}
	if f.tick == s.c.Ticks() {
		for _, step := range f.steps {
			if by := b.inWorld(step); long(by, short) {
				b.spread(step.ID, stride{made: by})
			}
		}
	}
	f.steps = nil
	for _, id := range f.ids {
		b.findShoves(id)
	}
	slices.SortFunc(f.shoves, func(x, y shove) int { return cmp.Or(cmp.Compare(x.body, y.body), compareVecs(x.stride, y.stride)) })
	f.shoves = slices.Compact(f.shoves)
}

func long(by geom.Vec, short float64) bool {
	square := by.Dot(by)
	return square > short*short && square <= 64*MaxCoordinate*MaxCoordinate
}

func (b *bodies) inWorld(step motion.Step) geom.Vec {
	w, by := b.space.c.World(), geom.Wide(step.By)
	if by == (geom.Vec{}) || w.Parent(step.ID) == 0 {
		return by
	}
	local, _ := b.transform.Value(step.ID)
	global, _ := b.global.Value(step.ID)
	pose := globalPose(&global)
	return frameOf(&pose, local).Turn(by)
}

// spread adds a move to an entity's collider, and to those of the descendants that go with it.
func (b *bodies) spread(root entity.ID, by stride) {
	w, f := b.space.c.World(), &b.strides
	for b.stack = append(b.stack[:0], root); len(b.stack) > 0; {
		id := b.stack[len(b.stack)-1]
		b.stack = b.stack[:len(b.stack)-1]
		if _, ok := b.space.slotOf(id); ok {
			sum, known := f.of[id]
			if !known {
				f.ids = append(f.ids, id)
			}
			f.of[id] = stride{sum.made.Add(by.made), sum.due.Add(by.due)}
		}
		for child := range w.Children(id) {
			if ignore, _ := b.ignore.Value(child); !ignore.Position {
				b.stack = append(b.stack, child)
			}
		}
	}
}

// cross gives the slider's body a contact with each sensor that its own move has taken it into, if that was a long one.
// A sensor that is fast too may have been elsewhere at the time, and is left out.
func (b *bodies) cross(by geom.Vec) {
	s, m := b.space, &b.slider
	short := s.shortStep(m.self)
	if !long(by, short) {
		return
	}
	for _, leg := range m.legs {
		m.gather(m.bounds.Add(leg.from), leg.by, func(other *member) bool {
			if !other.sensor || !m.meets(other) {
				return false
			}
			own := b.strides.of[other.id]
			return !long(own.made.Add(own.due), max(short, by.Len()/4))
		})
		for i := range m.obstacles {
			if _, hit := m.strike(&m.obstacles[i], leg.from, leg.by); hit {
				s.contacts.crossed = append(s.contacts.crossed, contact{m.self.id, m.obstacles[i].id})
			}
		}
	}
	m.searched = false
}
