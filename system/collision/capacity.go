package collision

import (
	"errors"
	"fmt"
)

// MaxContacts is the most pairs of colliders that may overlap in one scene. 2,000 colliders on one spot are just within it.
const MaxContacts = 2_000_000

// ErrContacts means that more than [MaxContacts] pairs of a scene's colliders overlap.
var ErrContacts = errors.New("too many contacts")

const (
	// keptContacts is the room for contacts that is never given back.
	keptContacts = 1 << 15
	// trimEvery is the number of ticks over which the need for room is judged, so that a count which wavers does not allocate.
	trimEvery = 256
)

func (s *Space) refuseContacts() {
	s.releaseContacts(0)
	s.c.Fail(fmt.Errorf("%w: more than %d pairs of colliders overlap; spread them out, or give them masks that part them", ErrContacts, MaxContacts))
}

// trimContacts is called once a tick, and gives back the memory of a pile-up that has ended.
func (s *Space) trimContacts() {
	f := &s.contacts
	f.peak = max(f.peak, len(f.state.Pairs))
	if f.quiet++; f.quiet == trimEvery {
		s.releaseContacts(f.peak)
		f.peak, f.quiet = 0, 0
	}
}

// releaseContacts drops the buffers that have far more room than a number of contacts needs.
func (s *Space) releaseContacts(needed int) {
	f, t, room := &s.contacts, &s.tester, keptContacts+4*needed
	for _, buffer := range [...]*[]contact{&f.before, &f.now, &f.exited, &f.entered, &f.merged} {
		if cap(*buffer) > room {
			*buffer = nil
		}
	}
	if max(cap(f.impacts), cap(f.sorted)) > room {
		f.impacts, f.sorted = nil, nil
	}
	if cap(t.keys) > room {
		t.keys, t.spare, t.parts, f.crossers = nil, nil, nil, nil
	}
	if pairs := f.state.Pairs; cap(pairs) > max(room, 2*len(pairs)) {
		f.state.Pairs = append(make([]contact, 0, len(pairs)), pairs...) // never nil, which the hash tells from empty
	}
}
