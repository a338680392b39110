package sockets_test

import (
	"bytes"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/diorama/diorama/internal/transport"
)

// received is what a handler has been given.
type received struct {
	messages, datagrams [][]byte
	closed              bool
	err                 error
}

// recorder is one end of a connection. It fails the test if its calls overlap, or follow Closed.
type recorder struct {
	transport.Conn
	t      *testing.T
	inCall sync.Mutex
	mu     sync.Mutex
	got    received
}

func (r *recorder) record(f func()) {
	if !r.inCall.TryLock() {
		r.t.Error("two calls to one handler overlap")
		return
	}
	defer r.inCall.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.got.closed {
		r.t.Error("a call follows Closed")
	}
	f()
}

func (r *recorder) Message(m []byte) {
	r.record(func() { r.got.messages = append(r.got.messages, bytes.Clone(m)) })
}

func (r *recorder) Datagram(d []byte) {
	r.record(func() { r.got.datagrams = append(r.got.datagrams, bytes.Clone(d)) })
}

func (r *recorder) Closed(err error) { r.record(func() { r.got.closed, r.got.err = true, err }) }

func (r *recorder) received() received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.got
}

// harness runs a test on a network, real or simulated.
type harness struct {
	*testing.T
	network transport.Network
	pass    func(time.Duration) // lets time pass
	query   string              // added to each URL
}

func (h *harness) await(what string, done func() bool) {
	h.Helper()
	for start := h.network.Now(); !done(); h.pass(2 * time.Millisecond) {
		if h.network.Now()-start > 2*time.Minute {
			h.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (h *harness) dial(url string) *recorder {
	r := &recorder{t: h.T}
	r.Conn = h.network.Dial(url+h.query, r)
	h.Cleanup(func() {
		r.Close()
		_ = h.closeError(r)
	})
	return r
}

func (h *harness) closeError(r *recorder) error {
	h.Helper()
	h.await("Closed", func() bool { return r.received().closed })
	return r.received().err
}

func (h *harness) expectMessages(r *recorder, want [][]byte) {
	h.Helper()
	h.await("the messages", func() bool { got := r.received(); return len(got.messages) >= len(want) || got.closed })
	if got := r.received(); !slices.EqualFunc(got.messages, want, bytes.Equal) {
		h.Fatalf("got %d messages that are not the %d that were sent; the error is %v", len(got.messages), len(want), got.err)
	}
}

func (h *harness) expectOrderlyClose(ends ...*recorder) {
	h.Helper()
	for i, r := range ends {
		if err := h.closeError(r); err != nil {
			h.Errorf("end %d closed with %v", i, err)
		}
	}
}

// messagesOfEverySize crosses each boundary of the record header and the read buffer.
func messagesOfEverySize() (messages [][]byte) {
	for i, size := range []int{0, 1, 15, 16, 0, 2047, 2048, 5000, transport.MaxMessage, 3, transport.MaxMessage - 1, 7} {
		message := make([]byte, size)
		for j := range message {
			message[j] = byte(i + j*7 + j>>8)
		}
		messages = append(messages, message)
	}
	return messages
}

// sendAll sends from one buffer that it then overwrites, which shows whether Send copies.
func sendAll(c transport.Conn, messages [][]byte) {
	var buffer []byte
	for _, m := range messages {
		buffer = append(buffer[:0], m...)
		c.Send(buffer)
		clear(buffer)
	}
}
