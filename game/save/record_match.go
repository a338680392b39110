package save

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/gamestate"
)

// In an online match a tick may run several times, and only its last run counts. So a recorder keeps each
// run's events and hash aside, and writes them when the match confirms the tick. The file is like any other recording.

// unconfirmedTick is the latest run of a tick of a match.
type unconfirmedTick struct {
	tick      uint64
	delivered named.Posted // the posted events that it delivered
	waiting   named.Posted // the events that it posted for the next tick
	digest    uint64
	failed    bool
}

// matchTicks is the part of a [Recorder] that follows a match.
type matchTicks struct {
	// ticks holds the last confirmed tick and then the later ones. It is empty unless a match has given the recorder a state.
	ticks     []unconfirmedTick
	delivered named.Posted // by the tick in progress
}

var errDetailedMatch = fmt.Errorf("%w: a match cannot be recorded with save.Detailed", game.ErrArgument)

// predictor returns the match that the game is in, or nil.
func (r *Recorder) predictor() gamestate.Predictor {
	p, _ := r.gameState.Driver.(gamestate.Predictor)
	return p
}

func (r *Recorder) presentTick() unconfirmedTick {
	s := r.gameState
	return unconfirmedTick{tick: s.Global.Ticks, waiting: s.Bus.Posted(), digest: s.Digest(), failed: r.game.Err() != nil}
}

// Restart records the whole state, from which the match goes on.
func (r recording) Restart() {
	if r.err == nil && r.options.detailed {
		r.fail(errDetailedMatch)
	}
	if r.err == nil {
		r.match.ticks = []unconfirmedTick{r.presentTick()}
		r.current.Jump, r.digest = r.exportState(), r.match.ticks[0].digest
	}
}

// beforeMatchTick forgets the runs that a rollback has undone. A state that was edited since its
// tick cannot be recorded as it is outside a match, since the next rollback may take the edit away.
func (r *Recorder) beforeMatchTick() {
	m := &r.match
	m.ticks = slices.DeleteFunc(m.ticks, func(t unconfirmedTick) bool { return t.tick > r.gameState.Global.Ticks })
	m.delivered = named.Posted{}
	if n := len(m.ticks); n == 0 || m.ticks[n-1].digest != r.gameState.Digest() {
		r.fail(errors.New("the simulation was changed between the ticks of a match"))
	}
}

func (r *Recorder) afterMatchTick() {
	t := r.presentTick()
	t.delivered = r.match.delivered
	r.match.ticks = append(r.match.ticks, t)
}

// Confirm writes the ticks up to the given one.
func (r recording) Confirm(tick uint64) {
	m, n := &r.match, 0
	for ; r.err == nil && n+1 < len(m.ticks) && m.ticks[n+1].tick <= tick; n++ {
		t := &m.ticks[n+1]
		r.recordControls()
		r.encodeEvents(t.delivered)
		r.endTick(t.digest, t.failed)
	}
	m.ticks = slices.Delete(m.ticks, 0, n)
}
