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
	// minContactCapacity is the capacity up to which a buffer of contacts is never released.
	minContactCapacity = 1 << 15
	// ticksPerTrim is the period over which the need for memory is judged, so that a number of contacts which wavers does not allocate.
	ticksPerTrim = 256
)

func (t *contactTracker) failForTooMany() {
	t.releaseBuffers(0)
	t.sync.c.Fail(fmt.Errorf("%w: more than %d pairs of colliders overlap; spread them out, or give them masks that part them", ErrContacts, MaxContacts))
}

// trimBuffers is called once a tick. Now and then it releases the memory that a pile of colliders needed, if that pile has gone.
func (t *contactTracker) trimBuffers() {
	t.peakContacts = max(t.peakContacts, len(t.state.Pairs))
	t.ticksSinceTrim++
	if t.ticksSinceTrim == ticksPerTrim {
		t.releaseBuffers(t.peakContacts)
		t.peakContacts, t.ticksSinceTrim = 0, 0
	}
}

// releaseBuffers drops the buffers whose capacity is far more than a number of contacts needs.
func (t *contactTracker) releaseBuffers(needed int) {
	limit := minContactCapacity + 4*needed
	for _, buffer := range [...]*[]contact{&t.before, &t.now, &t.exited, &t.entered, &t.merged} {
		if cap(*buffer) > limit {
			*buffer = nil
		}
	}
	if max(cap(t.impacts), cap(t.byTime)) > limit {
		t.impacts, t.byTime = nil, nil
	}
	if cap(t.pairs.found.keys) > limit {
		t.pairs.found, t.pairs.jobs = contactKeys{}, nil
	}
	if pairs := t.state.Pairs; cap(pairs) > max(limit, 2*len(pairs)) {
		t.state.Pairs = append(make([]contact, 0, len(pairs)), pairs...) // never nil, which the hash tells from empty
	}
}
