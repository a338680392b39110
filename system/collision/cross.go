package collision

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/transform/fmath"
)

// cross gives the slider's body a contact with each of this scene's sensors that some legs of its move have taken it into.
// A sensor that is fast too may have been elsewhere at the time, so that pair is left to the sweeper.
func (b *bodies) cross(m *slider, legs []leg, by geom.Vec, delta float32) {
	s := b.space
	if !long(by, m.short) {
		return
	}
	isSlowSensor := func(other *member) bool {
		if !other.sensor || !m.meets(other) {
			return false
		}
		if long(b.moveAhead(other.id, delta), max(m.short, by.Len()/4)) {
			s.sweeper.requested = append(s.sweeper.requested, m.self.id, other.id)
			return false
		}
		return true
	}
	for _, leg := range legs {
		m.gather(s, leg.from, 0, leg.by, isSlowSensor, func(o *obstacle) bool {
			if crossing := (contact{m.self.id, o.id}); m.enters(o, leg) || m.startsIn(o, leg) && !s.contacts.state.has(crossing) {
				s.contacts.crossed = append(s.contacts.crossed, crossing)
			}
			return false
		})
	}
}

func (m *slider) enters(o *obstacle, l leg) bool {
	_, hit := m.strike(o, l.from, l.by)
	return hit
}

// startsIn reports whether a leg starts too deep in an obstacle to strike it. That includes a
// depth at which the two only count as touching, if the leg goes farther in.
func (m *slider) startsIn(o *obstacle, l leg) bool {
	gap, out := o.hull.Distance(l.from)
	return gap < -2*m.slack || gap < -m.slack && against(l.by, out)
}

// moveAhead estimates how far a collider goes in this tick, with the moves that it and its ancestors make as bodies.
func (b *bodies) moveAhead(id entity.ID, delta float32) geom.Vec {
	s := b.space
	by := b.fast.of[id].travel.Ahead(widePose(&s.member(id).pose).At, 1)
	for w := s.c.World(); id != 0; id = w.Parent(id) {
		if b.cache.Has(id) {
			velocity, _ := b.velocity.Value(id)
			step := geom.Wide(fmath.Mul2(velocity.Linear, delta))
			if parent := w.Parent(id); parent != 0 {
				step = s.travel.parentFrame(id, parent).Turn(step)
			}
			by = by.Add(step)
		}
	}
	return by
}
