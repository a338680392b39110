package input

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
)

// While no tick runs, a [Feed] lets only so many reports wait.
const (
	// MaxMoves is the number of waiting reports from which one that only moves something is held back.
	MaxMoves = 64
	// MaxReports is the number from which all are held back.
	MaxReports = 4096
)

// Feed is a back end's way into a game. It belongs to the game's goroutine.
type Feed struct {
	bus     *eventbus.Bus
	subs    [2]eventbus.Subscription
	last    Report  // what the game will know once it has heard those that wait
	before  []Level // the buffer for Report.Before
	unsure  bool    // a restore has replaced what it knows
	wheel   mgl32.Vec2
	waiting int
}

// NewFeed returns a feed that posts to a game's bus.
func NewFeed(bus *eventbus.Bus) *Feed {
	f := &Feed{bus: bus, unsure: true}
	f.subs[0] = eventbus.Subscribe(bus, func(Report) { f.waiting = max(f.waiting-1, 0) })
	f.subs[1] = eventbus.Subscribe(bus, func(system.Restored) { f.unsure = true })
	return f
}

// Send gives the state of the devices, and keeps none of r's slices. Call it
// before every frame, changed or not: it posts only what is new, and a later
// call makes up for one that it held back. An error means a bad report.
func (f *Feed) Send(r Report) error {
	if err := r.check(); err != nil {
		return err
	}
	f.wheel = f.wheel.Add(r.Wheel)
	r.Wheel = f.wheel
	same := r.Cursor == f.last.Cursor && r.Wheel == mgl32.Vec2{} &&
		slices.Equal(r.Held, f.last.Held) && slices.Equal(r.Touches, f.last.Touches)
	if same && !f.unsure || f.waiting >= MaxReports || f.waiting >= MaxMoves && !f.hasEdge(r) {
		return nil
	}
	f.before = f.last.appendHeld(f.before[:0])
	r.Before = f.before
	if err := eventbus.Post(f.bus, r); err != nil {
		if errors.Is(err, eventbus.ErrFull) { // of other events
			return nil
		}
		return err
	}
	f.last = Report{Held: append(f.last.Held[:0], r.Held...), Cursor: r.Cursor, Touches: append(f.last.Touches[:0], r.Touches...)}
	f.waiting, f.unsure, f.wheel = f.waiting+1, false, mgl32.Vec2{}
	return nil
}

// hasEdge reports whether a control has crossed the middle of its travel, or a finger has come or gone.
func (f *Feed) hasEdge(r Report) bool {
	crossed := func(l Level) bool { return levelOf(r.Held, l) >= pressAt != (levelOf(f.last.Held, l) >= pressAt) }
	return len(r.Touches) != len(f.last.Touches) || slices.ContainsFunc(r.Held, crossed) || slices.ContainsFunc(f.last.Held, crossed)
}

// Close lets go of all that the feed holds down, and ends it.
func (f *Feed) Close() error {
	for _, sub := range f.subs {
		sub.Cancel()
	}
	return eventbus.Post(f.bus, Report{Cursor: f.last.Cursor})
}
