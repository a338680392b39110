package collision

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/transform/fmath"
)

// cross gives the slider's body a contact with each of this scene's sensors that its move has taken it into. The move
// is the leg on which it was carried or pushed, and then the legs of its slide. By is the move that its velocity asked for.
// A time of impact is the share of the whole distance that the body had gone.
func (b *bodies) cross(m *slider, pushed leg, by geom.Vec, delta float32) {
	if !longerAndInRange(pushed.by, m.short) && !longerAndInRange(by, m.short) {
		return
	}
	slideFrom := pushed.by.Len() / (pushed.by.Len() + by.Len())
	b.crossLegs(m, []leg{pushed}, pushed.by, geom.Span{To: slideFrom}, delta)
	b.crossLegs(m, m.legs, by, geom.Span{From: slideFrom, To: 1}, delta)
}

// crossLegs is cross for the legs of one part of the move, which takes a span of the tick.
// A sensor that is fast too may have been elsewhere at the time, so that pair is left to the sweeper.
func (b *bodies) crossLegs(m *slider, legs []leg, by geom.Vec, during geom.Span, delta float32) {
	s := b.space
	if !longerAndInRange(by, m.short) {
		return
	}
	isSlowSensor := func(other *member) bool {
		if !other.sensor || !m.meets(other) {
			return false
		}
		if longerAndInRange(b.moveAhead(other.id, delta), max(m.short, by.Len()/4)) {
			s.sweeper.requested = append(s.sweeper.requested, m.self.id, other.id)
			return false
		}
		return true
	}
	start := during.From
	for _, leg := range legs {
		duration := float64((during.To - during.From) * (leg.by.Len() / by.Len()))
		m.gather(s, leg.from, 0, leg.by, isSlowSensor, func(o *obstacle) bool {
			crossing := contact{m.self.id, o.id}
			if hit, enters := m.strike(o, leg.from, leg.by); enters {
				s.contacts.impacts = append(s.contacts.impacts, impact{crossing, start + float64(hit.t*duration)})
			} else if m.startsIn(o, leg) && !s.contacts.state.has(crossing) {
				s.contacts.impacts = append(s.contacts.impacts, impact{crossing, start})
			}
			return false
		})
		start += duration
	}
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
