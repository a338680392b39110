package rollback

import (
	"cmp"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/system/input"
)

// driver is a match as the gamestate.Driver that the game loop calls for each tick of the clock. It takes in what the
// room's client has received, and decides which ticks run. It is a type of its own to keep that out of Match's API.
type driver struct {
	match     *Match
	client    *room.Client
	confirmed *eventbus.Topic[Confirmed]

	history snapshotHistory
	checks  checks
	desync  desyncExchange
	inputs  localInputs
	pacer   pacer
	joiners []room.StateWanted // the requests for a confirmed state that have yet to be answered

	needsStart bool  // this peer created the room, and the history has yet to start from the game's own state
	joining    bool  // a state has been loaded, and the ticks that follow it have not been caught up with
	hasPlayed  bool  // the status has been past Connecting, so a new connection is a reconnection
	advancing  bool  // Advance is running
	stalledFor int   // how many ticks of the clock in a row have waited for input
	err        error // the first reason to end the match
}

func newDriver(m *Match, sampler *input.Sampler, creator bool) *driver {
	d := &driver{match: m, client: m.client, confirmed: eventbus.Of[Confirmed](m.game.Local().EventBus()), needsStart: creator}
	d.history = snapshotHistory{state: m.state, inputs: m.client, checks: &d.checks, stats: &m.stats, fail: d.fail}
	d.checks = checks{match: m, history: &d.history}
	d.desync = desyncExchange{match: m, checks: &d.checks}
	d.inputs = localInputs{client: m.client, sampler: sampler, buffers: make([][]byte, m.config.localPlayers)}
	d.pacer = pacer{clock: &m.state.Clock}
	if creator {
		d.history.confirmed = m.game.Engine().Tick()
	}
	return d
}

// fail has the match end, if err is not nil, when the present or the next Advance does.
func (d *driver) fail(err error) { d.err = cmp.Or(d.err, err) }

// failure returns the reason to end the match, or nil. A game that has failed cannot go on playing.
func (d *driver) failure() error { return cmp.Or(d.err, d.match.game.Err()) }

// Advance handles one tick of the clock.
func (d *driver) Advance() {
	m := d.match
	d.advancing = true
	defer func() { d.advancing = false }()
	m.state.World.Lock(nil)
	if d.needsStart { // not in Host, so that the game can still be set up after that call
		d.needsStart = false
		d.history.start()
	}
	before := d.history.present()
	for _, e := range d.client.Poll(before) {
		if d.failure() == nil {
			d.handle(e)
		}
	}
	if d.failure() == nil && d.history.started() && d.client.Phase() != room.Loading && d.client.Phase() != room.Closed {
		d.play()
	}
	d.client.Flush()
	d.fail(d.desync.outcome())
	if err := d.client.Err(); err != nil {
		d.fail(roomError(err, d.client.Capacity() > 0))
	}
	m.state.World.Lock(ErrInMatch)
	m.stats.Confirmed, m.stats.Ping, m.stats.Ahead = d.history.confirmed, d.client.RTT(), d.client.Ahead()
	if d.failure() == nil && !m.closing {
		m.setStatus(d.status())
	}
	if err := d.failure(); err != nil || m.closing { // a handler of the new status may have closed the match
		m.end(err)
	}
}

// AtConfirmed implements gamestate.Predictor. A recorder that starts in f has missed the unconfirmed ticks, so they run again.
func (d *driver) AtConfirmed(f func()) {
	if h := &d.history; h.started() {
		w := h.state.World
		defer w.Lock(w.Locked())
		w.Lock(nil)
		h.withSnapshot(h.ticks[0].snapshot, f)
		h.invalidate(h.confirmed + 1)
	}
}

func (d *driver) handle(e room.Event) {
	switch e := e.(type) {
	case room.Seated:
		d.inputs.restart(e.Tick)
	case room.StateLoaded:
		if d.fail(loadState(d.match, e.Tick, e.State)); d.err == nil {
			d.history.start()
			d.joining = true
		}
	case room.StateWanted:
		if e.Exact {
			d.desync.sendState(e)
		} else {
			d.joiners = append(d.joiners, e)
		}
	case room.Desync:
		d.desync.found(e)
	case room.DesyncState:
		d.desync.compare(e.State)
	}
}

// play corrects the ticks that were mispredicted, and then runs those that are due.
func (d *driver) play() {
	h := &d.history
	d.inputs.announce()
	if from, ok := d.client.Mispredicted(); ok {
		h.invalidate(from)
	}
	if d.match.config.localPlayers == 0 && d.client.Confirmed() > h.present()+uint64(d.match.state.TickRate) {
		d.joining = true // a spectator who has fallen a second behind skips the sounds of that time, as a joiner does
	}
	h.correct()
	d.confirm()
	if d.client.Started() {
		d.runDue()
	}
	if d.failure() != nil {
		return
	}
	d.serveJoiners()
	if d.client.Confirmed() <= h.present()+catchUpBeyond {
		d.joining = false
		d.client.Ready()
	}
}

// runDue runs this clock tick's share of new ticks, which is usually one.
func (d *driver) runDue() {
	h, c := &d.history, &d.match.config
	due := d.pacer.ticksDue(d.ahead())
	if due == 0 {
		return
	}
	from, inputsKnownThrough := h.present(), d.client.Confirmed()
	limit := inputsKnownThrough
	if c.localPlayers > 0 && !d.joining {
		limit += uint64(c.maxPrediction)
	}
	// Input goes out even if no tick can run, since in lockstep the tick waits for this very input.
	target := min(from+uint64(due), max(limit, from+1))
	d.inputs.submit(target + uint64(c.inputDelay))
	if target <= limit && d.joining {
		d.match.state.Unheard(func() { h.runTo(target) })
	} else if target <= limit {
		h.runTo(target)
	}
	d.confirm()
	if h.present() > from {
		d.stalledFor = 0
	} else {
		d.stalledFor++
		d.match.stats.Stalls++
	}
}

// spectatorBuffer is how many confirmed ticks a spectator keeps in hand, so that uneven arrivals do not show.
const spectatorBuffer = 6

// ahead returns by how many ticks this peer is past the tick at which it should be.
func (d *driver) ahead() float64 {
	pastConfirmed := float64(d.history.present()) - float64(d.client.Confirmed())
	switch {
	case d.match.config.localPlayers == 0:
		return pastConfirmed + spectatorBuffer
	case d.client.Phase() == room.Playing:
		return d.client.Ahead()
	}
	return min(d.client.Ahead(), pastConfirmed) // Ahead alone is 0 if nobody else is playing
}

// confirm confirms the ticks that have run with their real input.
func (d *driver) confirm() {
	h := &d.history
	if d.err != nil {
		return
	}
	from := h.confirmed
	h.confirm(min(h.present(), d.client.Confirmed()))
	for tick := from + 1; tick <= h.confirmed; tick++ {
		frame, _ := frameOf(d.client, tick)
		d.confirmed.Publish(Confirmed{tick, frame})
	}
	d.client.Release(h.confirmed)
}

// serveJoiners sends the confirmed state to the peers who wait for it, once that is recent enough for them.
func (d *driver) serveJoiners() {
	h := &d.history
	var state []byte
	waiting := d.joiners[:0]
	for _, w := range d.joiners {
		if w.Tick > h.confirmed {
			waiting = append(waiting, w)
			continue
		}
		if state == nil {
			h.withSnapshot(h.ticks[0].snapshot, func() { state = packState(d.match) })
		}
		d.client.SendState(w.Request, h.confirmed, state)
	}
	d.joiners = waiting
}

func (d *driver) status() Status {
	phase, hasPlayers := d.client.Phase(), d.match.config.localPlayers > 0
	if phase == room.Connecting || phase == room.Loading {
		if d.hasPlayed {
			return Reconnecting
		}
		return Connecting
	}
	d.hasPlayed = true
	switch {
	case !d.client.Started():
		return Waiting
	case d.joining, hasPlayers && phase != room.Playing, d.history.present()+uint64(d.match.config.inputDelay)+1 < d.inputs.firstTick:
		return CatchingUp
	case d.stalledFor > d.match.state.TickRate/10:
		return Stalled
	}
	return Playing
}
