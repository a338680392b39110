package eventbus

import "github.com/diorama/diorama/internal/mail"

// Subscription is a subscriber's hold on a bus. The zero value holds nothing.
type Subscription struct{ cancel func() }

// Cancel ends the subscription at once, even for an event that is being
// delivered or is queued. Cancelling again does nothing.
//
// What [Subscribe] returned is cancelled on the game's goroutine. What
// [Bus.SubscribeNamed] or [Bus.Connect] returned is cancelled on any, and
// Cancel does not wait for a call that is under way; [Bus.Wait] does.
func (s Subscription) Cancel() {
	if s.cancel != nil {
		s.cancel()
	}
}

// Option changes a subscription. The zero value changes nothing.
type Option struct{ terms mail.Terms }

// Once cancels the subscription just before its first call.
func Once() Option { return Option{mail.Terms{Once: true}} }

// SkipWhenSlow lets a subscriber by name miss events instead of making the
// game wait. It gets a goroutine and a queue of its own, which drops its oldest
// event when it holds [MaxSkipBacklog]. It does nothing for [Subscribe], whose
// handlers have no queue.
func SkipWhenSlow() Option { return Option{mail.Terms{Skip: true}} }

func termsOf(opts []Option) (t mail.Terms) {
	for _, o := range opts {
		t.Once = t.Once || o.terms.Once
		t.Skip = t.Skip || o.terms.Skip
	}
	return t
}
