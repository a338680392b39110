package eventbus

import "github.com/diorama/diorama/internal/event/named"

// Subscription is the handle with which to cancel a subscriber or a connection. The zero value cancels nothing.
type Subscription struct{ cancel func() }

// Cancel ends the subscription at once, even for an event that is being
// delivered or is queued. Cancelling again does nothing.
//
// What [Subscribe] returned is cancelled on the game's goroutine. What
// [Bus.SubscribeNamed] or [Bus.Connect] returned is cancelled on any, and
// Cancel does not wait for a call that is under way; [Bus.Wait] does.
//
// Cancelling a connection also takes its handlers off the program's bus. That needs the
// bus's lock: Cancel waits up to 100 ms for it, and after that leaves the job to a goroutine.
func (s Subscription) Cancel() {
	if s.cancel != nil {
		s.cancel()
	}
}

// Option configures a subscription.
type Option func(*named.Options)

// Once cancels the subscription just before its first call.
func Once() Option { return func(o *named.Options) { o.Once = true } }

// SkipWhenSlow lets a subscriber by name miss events instead of making the
// game wait. It gets a goroutine and a queue of its own, which drops its oldest
// event when it holds [MaxSkipBacklog]. It does nothing for [Subscribe], whose
// handlers have no queue.
func SkipWhenSlow() Option { return func(o *named.Options) { o.Skip = true } }
