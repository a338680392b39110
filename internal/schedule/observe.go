package schedule

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/internal/base/meter"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Meter returns what times the systems' handlers, or nil.
func (h *Host) Meter() *meter.Meter { return h.meter }

// SetMeter has every system's handlers, later ones too, timed by a meter or by none.
func (h *Host) SetMeter(m *meter.Meter) {
	h.meter = m
	h.eachMember(func(member *Member) {
		for _, sub := range member.subs {
			sub.handler.Measure(m)
		}
	})
}

func (h *Host) eachMember(visit func(*Member)) {
	h.Builtin.each(visit)
	for _, s := range h.scenes {
		s.each(visit)
	}
}

// Turn is the handlers that one system has at one place in the order.
type Turn struct {
	Member       *Member
	Handlers     []*dispatch.Handler
	Phase, place int
}

// Turns lists the turns of all the systems, in the order in which they run. A system with no handler for a tick has an empty one.
func (h *Host) Turns() (turns []Turn) {
	h.place()
	h.eachMember(func(m *Member) {
		first := len(turns)
		for _, sub := range m.subs {
			if sub.reach == Always { // it hears restores and loads, which are no part of a tick
				continue
			}
			i := slices.IndexFunc(turns[first:], func(t Turn) bool { return t.Phase == sub.phase && t.place == sub.place })
			if i < 0 {
				i, turns = len(turns)-first, append(turns, Turn{Member: m, Phase: sub.phase, place: sub.place})
			}
			turns[first+i].Handlers = append(turns[first+i].Handlers, sub.handler)
		}
		if len(turns) == first && m != m.scene.populator {
			turns = append(turns, Turn{Member: m, Phase: m.options.Phase, place: m.place})
		}
	})
	slices.SortStableFunc(turns, func(a, b Turn) int {
		return cmp.Or(cmp.Compare(a.Phase, b.Phase), cmp.Compare(a.Member.scene.seq, b.Member.scene.seq), cmp.Compare(a.place, b.place))
	})
	return turns
}

// Enabled reports whether the system is on.
func (m *Member) Enabled() bool { return !m.disabled }

// Entities is the size of the system's largest cache.
func (m *Member) Entities() (most int) {
	for _, q := range m.queries {
		most = max(most, q.Len())
	}
	return most
}
