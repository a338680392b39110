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
	// timeout is how long a request waits for the game, and the least time that the [monitor] waits for the next poll.
	timeout = 3 * time.Second
	// pollDelayFactor makes a page wait this many times as long as its request took of the game's goroutine.
	pollDelayFactor = 1000
)

var errNotRunning = errors.New("the game is not running")

// request gives one HTTP request access to the game, and measures what that costs the game.
type request struct {
	game     *game.Game
	ctx      context.Context // ends when the page leaves or the inspector closes
	gameTime time.Duration   // spent on the game's goroutine so far
	entities int             // in the world at the latest call of do
}

// pollDelay is how long the page should wait before it polls again. It is at most a millisecond for each entity,
// since a small game has time to spare, and its page should not freeze because one response was slow by chance.
func (r *request) pollDelay() time.Duration {
	return min(pollDelayFactor*r.gameTime, time.Duration(r.entities)*time.Millisecond)
}

// do runs f on the game's goroutine between ticks, and waits for it. If the game does not get there in
// time, or the request ends first, f never runs. A panic in f is returned as an error, and does not fail the game.
func (r *request) do(f func() error) error {
	var claimed atomic.Bool // by the game, to run f, or by this goroutine, to give up
	done := make(chan error, 1)
	r.game.Do(func() {
		if r.ctx.Err() == nil && !claimed.Swap(true) {
			start := time.Now()
			err := catchPanic(f)
			r.gameTime, r.entities = r.gameTime+time.Since(start), r.game.World().Len()
			done <- err
		}
	})
	if err, ok := await(r.ctx, done); ok {
		return err
	}
	if !claimed.Swap(true) {
		return errNotRunning
	}
	return <-done // the game claimed f just as the wait ended, so f is running
}

// catchPanic calls f, and turns a panic into an error.
func catchPanic(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = (&recovered.Panic{Value: value}).Err()
		}
	}()
	return f()
}

// await receives a value from the game's goroutine, unless the timeout passes or the context ends first.
func await[T any](ctx context.Context, from <-chan T) (value T, ok bool) {
	select {
	case value = <-from:
		return value, true
	case <-ctx.Done():
	case <-time.After(timeout):
	}
	return value, false
}
