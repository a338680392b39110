package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/schedule"
)

// wish is a scene change or a transfer, as it was asked for.
type wish struct {
	verb     verb
	from, to string
	entity   entity.ID
}

// request is a wish that has been checked.
type request struct {
	wish
	out, in *schedule.Scene
	tree    []entity.ID
}

// queue holds the requests that wait, and the state that they will produce. The layout that they will produce is the host's Planned.
type queue struct {
	requests   []request
	next       int // the first that has not been started
	arranged   int // the first whose change to the layout has not been made
	lastChange int // one more than the index of the last request that is not a transfer
	draining   bool

	emptied   undoMap[*ecs.Home, emptying]
	crossings undoMap[entity.ID, crossing]
	presence  undoMap[sceneEntity, presence]
}

// emptying is a scene's last restart or removal in the queue.
type emptying struct {
	end     int // one more than its index in requests; 0 if there is none
	removed bool
}

// repeats reports whether a wish is the last scene change that waits, or an entity's last transfer.
func (q *queue) repeats(w wish) bool {
	if w.verb == transfer {
		return q.crossings.get(w.entity).last == w
	}
	return q.lastChange > q.next && q.requests[q.lastChange-1].wish == w
}

// ready returns the reason why no request can be made now, if there is one.
func (s *Stage) ready() error {
	if err := s.world.Writable(); err != nil {
		return err
	}
	return s.host.Hub().Err()
}

// submit queues a request, and applies it now if nothing is running.
func (s *Stage) submit(r request) error {
	q := &s.queue
	q.requests = append(q.requests, r)
	if r.verb == restart || r.verb == remove {
		q.emptied.set(r.out.Home, emptying{len(q.requests), r.verb == remove})
	}
	if r.verb == transfer {
		c := q.crossings.get(r.entity)
		c.last = r.wish
		q.crossings.set(r.entity, c)
	} else {
		q.lastChange = len(q.requests)
	}
	if !s.idle() {
		s.host.Hub().RequestFlush()
		return nil
	}
	q.draining = true
	if err := s.applyNext(); err != nil {
		s.resetQueue()
		return err
	}
	s.finish()
	return s.host.Hub().Err()
}

func (s *Stage) idle() bool { return !s.host.InTick && !s.queue.draining && s.world.Idle() }

// drain applies the waiting requests, if nothing is running.
func (s *Stage) drain() {
	if !s.idle() {
		return
	}
	if s.host.Sweep(); len(s.queue.requests) > 0 {
		s.queue.draining = true
		s.finish()
	}
}

// finish applies the rest of the queue, and what its events add. No caller is
// there to take an error, so one fails the game, and a failed game drops the rest.
func (s *Stage) finish() {
	q, hub := &s.queue, s.host.Hub()
	for round := 0; q.next < len(q.requests) && hub.Err() == nil; round++ {
		if r := q.requests[q.next]; round == dispatch.MaxDepth {
			hub.Fail(inScene(cmp.Or(r.from, r.to), fmt.Errorf("%w: scene changes keep asking for more", dispatch.ErrEndless)))
		}
		for end := len(q.requests); q.next < end && hub.Err() == nil; {
			if err := s.applyNext(); err != nil {
				hub.Fail(err)
			}
		}
	}
	s.resetQueue()
}

func (s *Stage) applyNext() error {
	s.queue.next++
	return s.apply(s.queue.requests[s.queue.next-1])
}

// resetQueue empties the queue, and drops any requests that have not been applied.
func (s *Stage) resetQueue() {
	s.rollBack(queueMark{})
	s.queue.next, s.queue.arranged, s.queue.draining = 0, 0, false
}

// queueMark is the length of each part of the queue at some time.
type queueMark struct{ requests, lastChange, emptied, crossings, presence int }

// checkpoint returns a function that puts the queue back as it is now. No request may be applied in between.
func (s *Stage) checkpoint() (undo func()) {
	q := &s.queue
	mark := queueMark{len(q.requests), q.lastChange, q.emptied.writes(), q.crossings.writes(), q.presence.writes()}
	return func() { s.rollBack(mark) }
}

// rollBack forgets the requests made since a mark.
func (s *Stage) rollBack(to queueMark) {
	q := &s.queue
	if q.lastChange > max(to.requests, q.arranged) { // Planned has a change that will not be made
		s.host.Planned.Set(s.host.Layout.Placements())
		for i := q.arranged; i < to.requests; i++ {
			q.requests[i].rearrange(&s.host.Planned)
		}
	}
	q.requests, q.lastChange = slices.Delete(q.requests, to.requests, len(q.requests)), to.lastChange
	q.emptied.rollBack(to.emptied)
	q.crossings.rollBack(to.crossings)
	q.presence.rollBack(to.presence)
}
