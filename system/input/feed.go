package input

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
)

// While no tick runs, as in a pause, posted reports wait. A [Feed] limits their number.
const (
	// MaxMoves is the number of waiting reports at which a feed starts to hold back those with no press or release.
	MaxMoves = 64
	// MaxReports is the number at which it holds back every report.
	MaxReports = 4096
)

// Feed turns a back end's polling of the devices into posted [Report] events. Use it only on the game's goroutine.
type Feed struct {
	bus         *eventbus.Bus
	subs        [2]eventbus.Subscription
	lastPosted  Report     // what the game will know once the pending reports have been delivered
	before      []Level    // the reused buffer for Report.Before
	mustResend  bool       // the game's state may differ from lastPosted, as it does after a restore
	unsentWheel mgl32.Vec2 // how far the wheel has turned in reports that were held back
	pending     int        // the number of reports that have been posted and not yet delivered
}

// NewFeed returns a feed that posts to a game's bus.
func NewFeed(bus *eventbus.Bus) *Feed {
	f := &Feed{bus: bus, mustResend: true}
	f.subs[0] = eventbus.Subscribe(bus, func(Report) { f.pending = max(f.pending-1, 0) })
	f.subs[1] = eventbus.Subscribe(bus, func(system.Restored) { f.mustResend = true })
	return f
}

// Send gives the state of the devices, and keeps none of r's slices. Call it
// before every frame, changed or not: it posts only what is new, and a later
// call makes up for one that it held back. An error means a bad report.
func (f *Feed) Send(r Report) error {
	if err := r.validate(); err != nil {
		return err
	}
	f.unsentWheel = f.unsentWheel.Add(r.Wheel)
	r.Wheel = f.unsentWheel
	unchanged := r.Cursor == f.lastPosted.Cursor && r.Wheel == mgl32.Vec2{} &&
		slices.Equal(r.Held, f.lastPosted.Held) && slices.Equal(r.Touches, f.lastPosted.Touches)
	// Post nothing if the game knows this state already, or if too many reports are waiting.
	if unchanged && !f.mustResend || f.pending >= MaxReports || f.pending >= MaxMoves && !f.hasEdge(r) {
		return nil
	}
	f.before = f.lastPosted.appendHeld(f.before[:0])
	r.Before = f.before
	if err := eventbus.Post(f.bus, r); errors.Is(err, eventbus.ErrFull) {
		return nil // other events have filled the queue; a later call tries again
	} else if err != nil {
		return err
	}
	f.lastPosted = Report{Held: append(f.lastPosted.Held[:0], r.Held...), Cursor: r.Cursor, Touches: append(f.lastPosted.Touches[:0], r.Touches...)}
	f.pending, f.mustResend, f.unsentWheel = f.pending+1, false, mgl32.Vec2{}
	return nil
}

// hasEdge reports whether, since the last posted report, a control has crossed the press threshold or the number of fingers has changed.
func (f *Feed) hasEdge(r Report) bool {
	crossed := func(l Level) bool {
		return levelOf(r.Held, l) >= pressThreshold != (levelOf(f.lastPosted.Held, l) >= pressThreshold)
	}
	return len(r.Touches) != len(f.lastPosted.Touches) || slices.ContainsFunc(r.Held, crossed) || slices.ContainsFunc(f.lastPosted.Held, crossed)
}

// Close releases every control that the feed has reported as held, and ends the feed.
func (f *Feed) Close() error {
	for _, sub := range f.subs {
		sub.Cancel()
	}
	return eventbus.Post(f.bus, Report{Cursor: f.lastPosted.Cursor})
}
