package inspect

import (
	"time"

	"github.com/diorama/diorama/game"
)

// watch is what a game does for open pages: it times its systems and notes its events.
type watch struct {
	game          *game.Game
	stopMeasuring func() // nil while no page is open
	events        eventLog
	expiry        *time.Timer
}

// renew starts to watch, or goes on, until no page has asked for so long.
func (w *watch) renew(period time.Duration) {
	if w.stopMeasuring == nil {
		w.stopMeasuring = w.game.Measure()
		w.expiry = time.AfterFunc(period, func() { w.game.Do(w.end) })
	}
	w.expiry.Reset(period)
	w.events.listen(w.game)
}

func (w *watch) end() {
	if w.stopMeasuring != nil {
		w.expiry.Stop()
		w.stopMeasuring()
		w.stopMeasuring = nil
		w.events.deafen()
	}
}
