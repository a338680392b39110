package inspect

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/base/recovered"
)

const (
	maxWaiting = 64              // requests
	patience   = 3 * time.Second // of a request with the game, and of the game with a page
	restFactor = 1000
)

var errSilent = errors.New("the game is not running")

// visit is one request's dealings with the game.
type visit struct {
	game  *game.Game
	ctx   context.Context
	spent time.Duration // of the game's goroutine
	size  int           // of the world
}

// rest is how long a page waits before it asks again. A small game has time to spare, and
// its page should not freeze because one answer was slow by chance.
func (v *visit) rest() time.Duration {
	return min(restFactor*v.spent, time.Duration(v.size)*time.Millisecond)
}

// do runs f between ticks, and waits for it. If the game does not get there in time, or the
// page leaves first, f never runs. A panic of f's is an error, and no failure of the game.
func (v *visit) do(f func() error) error {
	var claimed atomic.Bool
	done := make(chan error, 1)
	v.game.Do(func() {
		if v.ctx.Err() == nil && !claimed.Swap(true) {
			done <- v.timed(f)
		}
	})
	if err, ok := await(v, done); ok {
		return err
	}
	if !claimed.Swap(true) {
		return errSilent
	}
	return <-done
}

func (v *visit) timed(f func() error) (err error) {
	defer func(start time.Time) {
		if r := recover(); r != nil {
			err = (&recovered.Panic{Value: r}).Err()
		}
		v.spent, v.size = v.spent+time.Since(start), v.game.World().Len()
	}(time.Now())
	return f()
}

// await receives from the game, unless that takes too long or the page leaves.
func await[T any](v *visit, from <-chan T) (value T, ok bool) {
	select {
	case value = <-from:
		return value, true
	case <-v.ctx.Done():
	case <-time.After(patience):
	}
	return value, false
}
