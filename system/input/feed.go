package input

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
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
	onRestored  eventbus.Subscription
	lastPosted  Report     // what the game will know once the pending reports have been delivered
	before      []Level    // the reused buffer for Report.Before
	started     bool       // a report has been posted
	restored    bool       // the game has been restored since, so its state may differ from lastPosted
	unsentWheel mgl32.Vec2 // how far the wheel has turned in reports that were held back
}

// NewFeed returns a feed that posts to a game's bus.
func NewFeed(bus *eventbus.Bus) *Feed {
	f := &Feed{bus: bus}
	f.onRestored = eventbus.Subscribe(bus, func(e system.Restored) { f.restored = f.restored || f.started && !e.Rollback })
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
	r.Wheel, r.Repeated = f.unsentWheel, false
	if f.restored && f.hasRoomFor(f.lastPosted) {
		repeated := f.lastPosted
		repeated.Repeated = true
		if err := f.post(repeated); err != nil {
			return err
		}
	}
	unchanged := f.started && r.Cursor == f.lastPosted.Cursor && r.Wheel == mgl32.Vec2{} && r.Screen == f.lastPosted.Screen &&
		slices.Equal(r.Held, f.lastPosted.Held) && slices.Equal(r.Touches, f.lastPosted.Touches)
	if unchanged || !f.hasRoomFor(r) {
		return nil
	}
	return f.post(r)
}

// hasRoomFor reports whether few enough reports are waiting for this one to be posted.
func (f *Feed) hasRoomFor(r Report) bool {
	pending := intrinsic.CountWaiting[Report](f.bus)
	return pending < MaxMoves || pending < MaxReports && f.hasEdge(r)
}

func (f *Feed) post(r Report) error {
	f.before = f.lastPosted.appendHeld(f.before[:0])
	r.Before = f.before
	if err := eventbus.Post(f.bus, r); errors.Is(err, eventbus.ErrFull) {
		return nil // other events have filled the queue; a later call tries again
	} else if err != nil {
		return err
	}
	last := &f.lastPosted
	*last = Report{Held: append(last.Held[:0], r.Held...), Cursor: r.Cursor, Touches: append(last.Touches[:0], r.Touches...), Screen: r.Screen}
	f.started, f.restored, f.unsentWheel = true, false, f.unsentWheel.Sub(r.Wheel)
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
	f.onRestored.Cancel()
	return eventbus.Post(f.bus, Report{Cursor: f.lastPosted.Cursor, Cancelled: true})
}
