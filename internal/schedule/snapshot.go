package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/singleton"
)

// Snapshot is a copy of a host's state. It holds on to the scenes, systems and
// subscriptions themselves, so a restore brings back those removed since.
type Snapshot struct {
	pcg    rand.PCG
	layout []Placement
	scenes []savedScene
}

type savedScene struct {
	scene     *Scene
	seq       uint64
	ticks     uint64
	state     singleton.Store
	populated bool // the first member is the populator
	members   []savedMember
}

type savedMember struct {
	member   *Member
	disabled bool
	wiring   wiring
}

// Copyable returns an error if some scene's state cannot be saved.
func (h *Host) Copyable() error {
	for _, s := range h.scenes {
		if err := s.State.Copyable(); err != nil {
			return fmt.Errorf("scene %q: state: %w", s.Name, err)
		}
	}
	return nil
}

// Save overwrites to with the host's state, which must be Copyable.
func (h *Host) Save(to *Snapshot) {
	to.pcg = h.dice.pcg
	to.layout = append(to.layout[:0], h.Layout.Placements()...)
	to.scenes = slices.Grow(to.scenes[:0], len(h.scenes))[:len(h.scenes)]
	for i, s := range h.scenes {
		saved := &to.scenes[i]
		saved.scene, saved.ticks, saved.populated, saved.members = s, s.Ticks, s.populator != nil, saved.members[:0]
		saved.seq = s.seq
		s.State.Save(&saved.state)
		s.each(func(m *Member) {
			n := len(saved.members)
			saved.members = slices.Grow(saved.members, 1)[:n+1] // keeping the memory of the one that was there
			saved.members[n].member, saved.members[n].disabled = m, m.disabled
			m.record(&saved.members[n].wiring)
		})
	}
}

// Restore brings back the scenes of a snapshot, ready for the world's own restore. It publishes nothing.
func (h *Host) Restore(from *Snapshot) {
	h.dice.pcg = from.pcg
	h.Layout.Set(from.layout)
	h.Planned.Set(from.layout)
	for i := range from.scenes {
		saved := &from.scenes[i]
		saved.scene.seq, saved.scene.kept = saved.seq, true // a load may put scenes in another order
	}
	for _, s := range h.scenes {
		if !s.kept {
			s.close()
		}
	}
	clear(h.byName)
	h.scenes = h.scenes[:0]
	for i := range from.scenes {
		s := from.scenes[i].restore()
		h.scenes, h.byName[s.Name] = append(h.scenes, s), s
		if s.status = h.Layout.Status(s); s.status != Inactive {
			_ = s.Order() // it succeeded with these very members
		}
		s.sync()
	}
}

func (saved *savedScene) restore() *Scene {
	s := saved.scene
	s.Ticks, s.kept = saved.ticks, false
	s.State.CopyFrom(&saved.state)
	if !saved.sameMembers() {
		s.each((*Member).close)
		s.Home.Reinstate()
		s.populator, s.members, s.order = nil, nil, unchecked
		clear(s.byName)
		for i, sm := range saved.members {
			if m := sm.member; i == 0 && saved.populated {
				s.populator = m
			} else {
				s.members, s.byName[m.Name()] = append(s.members, m), m
			}
		}
	}
	for i := range saved.members {
		sm := &saved.members[i]
		sm.member.disabled = sm.disabled
		sm.member.open()
		sm.member.rewire(&sm.wiring)
	}
	return s
}

func (saved *savedScene) sameMembers() bool {
	same, i := !saved.scene.Home.Removed(), 0
	saved.scene.each(func(m *Member) {
		same = same && i < len(saved.members) && saved.members[i].member == m
		i++
	})
	return same && i == len(saved.members)
}

// HashInto feeds all that Save copies, subscriptions aside.
func (h *Host) HashInto(hasher *schema.Hasher) {
	next := h.dice.pcg
	hasher.Uint64(next.Uint64())
	hasher.Uint64(next.Uint64())
	flag := func(b bool) {
		if b {
			hasher.Uint64(1)
		} else {
			hasher.Uint64(0)
		}
	}
	hasher.Uint64(uint64(len(h.Layout.Placements())))
	for _, at := range h.Layout.Placements() {
		hasher.String(at.Scene.Name)
		hasher.Uint64(uint64(at.Level))
		flag(at.Pushed)
	}
	hasher.Uint64(uint64(len(h.scenes)))
	for _, s := range h.scenes {
		hasher.String(s.Name)
		hasher.Uint64(s.Ticks)
		flag(s.populator != nil)
		s.State.Hash(hasher)
		hasher.Uint64(uint64(len(s.members)))
		for _, m := range s.members {
			hasher.String(m.Name())
			flag(m.disabled)
		}
	}
}
