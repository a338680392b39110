package collision

import (
	"cmp"
	"slices"
	"sort"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// contacts is the scene's state: the overlaps that the last tick found.
type contacts struct {
	// Begun is false until the first tick, and after a restart.
	Begun bool
	// Pairs has each overlap both ways round, in the order of compareContacts.
	Pairs []contact
	// LastPoses is kept by poseHistory. It is state, because a solid's position may be written between a tick and a
	// snapshot. The hash sees it only through the pushes that it causes, as format 1 had no such list.
	LastPoses []lastPose `entity:"unhashed"`
	// LastTick is the game's tick on which those were recorded.
	LastTick uint64 `entity:"unhashed"`
}

type contact struct{ ID, Other entity.ID }

func (c contact) key() uint64 { return uint64(c.ID.Index())<<32 | uint64(c.Other.Index()) }

func compareContacts(a, b contact) int {
	if a == b {
		return 0
	}
	if ka, kb := a.key(), b.key(); ka != kb {
		return cmp.Compare(ka, kb)
	}
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Other, b.Other))
}

// of returns the contacts of whichever entity has an Index.
func (c *contacts) of(index int) []contact {
	rest := c.Pairs[sort.Search(len(c.Pairs), func(i int) bool { return c.Pairs[i].ID.Index() >= index }):]
	n := 0
	for n < len(rest) && rest[n].ID.Index() == index {
		n++
	}
	return rest[:n]
}

func (c *contacts) has(pair contact) bool {
	_, found := slices.BinarySearchFunc(c.Pairs, pair, compareContacts)
	return found
}

// contactFinder brings the state up to date, looking only at the colliders that changed.
type contactFinder struct {
	state *contacts
	known bool // the state is that of the index, but for the changed seats

	// impacts has the pairs that met on the way in this tick, and may have parted again. Each counts as an overlap.
	// bodies.cross adds those of bodies and sensors, and findContacts adds the sweeper's. A pair may be there more than once.
	impacts []impact
	// crossers has one collider of each impact.
	crossers []entity.ID
	// peak is the most contacts that the buffers have held in the last quiet ticks.
	peak, quiet int

	before, now, exited, entered, merged []contact
	sorted                               []impact
}

// Contacts appends the entities that overlapped one when the last tick's events were sent, and are still alive.
func (s *Space) Contacts(to []entity.ID, id entity.ID) []entity.ID {
	if s.ready() {
		for _, c := range s.contacts.state.of(id.Index()) {
			if c.ID == id && s.c.World().Alive(c.Other) {
				to = append(to, c.Other)
			}
		}
	}
	return to
}

func (s *Space) updateContacts() {
	f := &s.contacts
	f.impacts = slices.DeleteFunc(f.impacts, func(c impact) bool {
		_, body := s.slotOf(c.ID)
		_, sensor := s.slotOf(c.Other)
		return !body || !sensor
	})
	f.crossers = f.crossers[:0]
	for _, c := range f.impacts {
		f.crossers = append(f.crossers, c.ID)
	}
	s.markCrossers()
	s.sweeper.findFast()
	everything := !f.known || !f.state.Begun
	if everything {
		for slot := range s.members {
			if s.members[slot].id != 0 {
				s.recheck(int32(slot))
			}
		}
	} else if len(s.changed) == 0 {
		return
	}
	f.known, f.state.Begun = true, true
	var fits bool
	if f.now, fits = s.findContacts(f.now[:0]); !fits {
		s.refuseContacts()
		return
	}
	before, now := f.state.Pairs, f.now
	if !everything {
		before = s.changedContacts()
	}
	if len(f.state.Pairs)-len(before)+len(now) > 2*MaxContacts {
		s.refuseContacts()
		return
	}
	s.history.postpone(s.changed...)
	for _, i := range s.changed {
		s.seats[i].changed = false
	}
	s.changed = s.changed[:0]
	s.markCrossers() // the next tick ends those contacts, even if nothing moves

	f.exited, f.entered = appendDifferences(f.exited[:0], f.entered[:0], before, now)
	if len(f.exited)+len(f.entered) == 0 {
		return
	}
	if len(before) < len(f.state.Pairs) {
		f.state.Pairs, f.merged = appendEdited(f.merged[:0], f.state.Pairs, f.exited, f.entered), f.state.Pairs
	} else {
		f.state.Pairs = append(f.state.Pairs[:0], now...)
	}
	for _, c := range f.exited {
		if s.holds(c.ID) {
			system.Emit(s.c, Exited(c))
		}
	}
	s.emitEntered()
}

// recheck has a member's contacts found again, as if it had moved.
func (s *Space) recheck(slot int32) {
	m := &s.members[slot]
	s.conclude(slot, s.shift(&s.own, m, m.pose[4], m.pose[5]))
}

func (s *Space) markCrossers() {
	for _, id := range s.contacts.crossers {
		if slot, ok := s.slotOf(id); ok && !s.seats[id.Index()].changed {
			s.recheck(slot)
		}
	}
}

// changedContacts returns the contacts that the changed colliders had, in order.
func (s *Space) changedContacts() []contact {
	f := &s.contacts
	f.before = f.before[:0]
	if 32*len(s.changed) > len(f.state.Pairs) {
		for _, c := range f.state.Pairs {
			if s.seats[c.ID.Index()].changed || s.seats[c.Other.Index()].changed {
				f.before = append(f.before, c)
			}
		}
		return f.before
	}
	for _, i := range s.changed {
		for _, c := range f.state.of(int(i)) {
			if f.before = append(f.before, c); !s.seats[c.Other.Index()].changed {
				f.before = append(f.before, contact{c.Other, c.ID})
			}
		}
	}
	slices.SortFunc(f.before, compareContacts)
	return f.before
}

func appendDifferences(exited, entered, before, now []contact) (_, _ []contact) {
	for len(before) > 0 && len(now) > 0 {
		switch {
		case before[0] == now[0]:
			before, now = before[1:], now[1:]
		case compareContacts(before[0], now[0]) < 0:
			exited, before = append(exited, before[0]), before[1:]
		default:
			entered, now = append(entered, now[0]), now[1:]
		}
	}
	return append(exited, before...), append(entered, now...)
}

// appendEdited appends a list without some contacts and with others. It copies the runs between them whole.
func appendEdited(to, list, without, with []contact) []contact {
	for len(without)+len(with) > 0 {
		if len(with) == 0 || len(without) > 0 && compareContacts(without[0], with[0]) < 0 {
			i, _ := slices.BinarySearchFunc(list, without[0], compareContacts)
			to, list, without = append(to, list[:i]...), list[i+1:], without[1:]
		} else {
			i, _ := slices.BinarySearchFunc(list, with[0], compareContacts)
			to, list, with = append(append(to, list[:i]...), with[0]), list[i:], with[1:]
		}
	}
	return append(to, list...)
}
