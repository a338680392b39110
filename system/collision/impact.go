package collision

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/system"
)

// impact is a contact with its time of impact, from 0 at the start of the tick to 1 at its end.
type impact struct {
	contact
	time float64
}

// emitEntered emits the tick's new contacts in the order of their times of impact, and those of one time in the order of compareContacts.
//
// A collider that a handler removes has no later impacts. Neither side hears of those
// contacts, and they are taken out of the state, so that no Exited follows them.
func (s *Space) emitEntered() {
	f := &s.contacts
	if len(f.impacts) == 0 {
		for _, c := range f.entered {
			s.emitIfHeld(c)
		}
		return
	}
	unreached := f.before[:0]
	for rest, first := f.sortEntered(), true; len(rest) > 0; first = false {
		reached, time := f.now[:0], rest[0].time
		for ; len(rest) > 0 && rest[0].time == time; rest = rest[1:] {
			if c := rest[0].contact; first || s.holds(c.ID) && s.holds(c.Other) {
				reached = append(reached, c)
			} else if f.state.has(c) {
				unreached = append(unreached, c)
			}
		}
		for _, c := range reached {
			s.emitIfHeld(c)
		}
	}
	if f.before = unreached; len(unreached) > 0 {
		slices.SortFunc(unreached, compareContacts)
		f.state.Pairs = appendEdited(f.state.Pairs[:0], f.state.Pairs, unreached, nil)
	}
}

func (s *Space) emitIfHeld(c contact) {
	if s.holds(c.ID) {
		system.Emit(s.c, Entered(c))
	}
}

// sortEntered returns the new contacts in the order of their events. One that no sweep found counts as made at the end of the tick.
func (f *contactFinder) sortEntered() []impact {
	f.sorted = f.sorted[:0]
	for _, c := range f.entered {
		f.sorted = append(f.sorted, impact{c, 1})
	}
	for _, hit := range f.impacts {
		for _, c := range [...]contact{hit.contact, {hit.Other, hit.ID}} {
			if i, isNew := slices.BinarySearchFunc(f.entered, c, compareContacts); isNew && hit.time < f.sorted[i].time {
				f.sorted[i].time = hit.time
			}
		}
	}
	slices.SortFunc(f.sorted, func(a, b impact) int {
		if a.time != b.time {
			return cmp.Compare(a.time, b.time)
		}
		return compareContacts(a.contact, b.contact)
	})
	return f.sorted
}
