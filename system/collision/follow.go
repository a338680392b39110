package collision

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/transform"
)

const (
	// sharedFrom is the number of members from which other cores pay for their waking, and fetching ahead for its cost.
	sharedFrom = 4096
	// longBatch is the least that is worth giving to another core.
	longBatch = 64
)

// follower gives members the poses of their entities.
type follower struct {
	errands []errand
	count   int // of those in use
	do      func(errand int)
}

// errand is one batch of poses. Doing it touches only its own members, and leaves in it all that they share.
type errand struct {
	ids     []entity.ID
	globals []transform.GlobalTransform
	tiled   bool

	notes
	strangers []int // the rows that have no member yet
	refused   []refusal
	fetching  []int32
}

type refusal struct {
	slot int32
	err  error
}

// follow starts to deal with a batch. It may wait for followRest.
func (s *Space) follow(ids []entity.ID, globals []transform.GlobalTransform, tiled bool) {
	f := &s.follower
	grow.To(&f.errands, f.count)
	e := &f.errands[f.count]
	e.ids, e.globals, e.tiled = ids, globals, tiled
	if len(ids) >= longBatch && len(s.members) >= sharedFrom {
		f.count++
		return
	}
	s.moveAll(e)
	s.finish(e)
}

// followRest deals with the batches that have waited.
func (s *Space) followRest() {
	f := &s.follower
	if f.count == 0 {
		return
	}
	s.c.Parallel(f.count, f.do)
	for i := range f.errands[:f.count] {
		s.finish(&f.errands[i])
	}
	f.count = 0
}

func (s *Space) doErrand(i int) {
	e := &s.follower.errands[i]
	if !s.inOrder(e.ids) {
		s.fetch(e)
	}
	s.moveAll(e)
}

// inOrder guesses, from its ends, whether a batch's members lie one after another. The processor then fetches them unasked.
func (x *index) inOrder(ids []entity.ID) bool {
	n := len(ids) - 1
	first, _ := x.slotOf(ids[0])
	last, _ := x.slotOf(ids[n])
	return ids[n].Index()-ids[0].Index() == n && int(last-first) == n
}

func (x *index) moveAll(e *errand) {
	globals := e.globals[:len(e.ids)]
	for i, id := range e.ids {
		slot, ok := x.slotOf(id)
		if !ok {
			e.strangers = append(e.strangers, i)
		} else if err := x.move(&e.notes, &x.members[slot], &globals[i]); err != nil {
			e.refused = append(e.refused, refusal{slot, err})
		}
	}
}

// finish does the part of an errand that changes what members share.
func (s *Space) finish(e *errand) {
	s.file(&e.notes)
	for _, r := range e.refused {
		s.refuse(r.slot, r.err)
	}
	for _, i := range e.strangers {
		if id, global := e.ids[i], &e.globals[i]; s.holds(id) {
			slot := s.admit(id, e.tiled)
			s.members[slot].pose = globalPose(global)
			if s.reread(slot); *global == (transform.GlobalTransform{}) {
				s.unplaced = append(s.unplaced, id)
			}
		}
	}
	e.ids, e.globals, e.strangers, e.refused = nil, nil, e.strangers[:0], nil
}

// fetch asks for the memory that an errand will touch, one link of the chain at a time.
func (x *index) fetch(e *errand) {
	at := e.fetching[:0]
	for _, id := range e.ids {
		if id.Index() < len(x.seats) {
			at = append(at, int32(id.Index()))
		}
	}
	prefetch.Fetch(x.seats, at)
	for i, index := range at {
		at[i] = max(0, x.seats[index].slot-1)
	}
	prefetch.Fetch(x.members, at)
	for i, slot := range at {
		at[i] = x.members[slot].first
	}
	prefetch.Fetch(x.pieces, at)
	x.grid.Fetch(at)
	e.fetching = at
}
