package sockets

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"syscall/js"
	"time"

	"github.com/diorama/diorama/internal/transport"
)

// Listen returns an error, because a browser cannot accept connections.
func (n *Network) Listen(string, func(transport.Conn) transport.Handler) (transport.Listener, error) {
	return nil, fmt.Errorf("a browser cannot host; join a desktop's match or a relay: %w", errors.ErrUnsupported)
}

// maxBrowserBuffer is how many bytes may wait inside the browser before the rest wait in the outbox, which has limits.
const maxBrowserBuffer = 64 << 10

// browserSocket is the page's own WebSocket. It does not use coder/websocket, whose wasm client drops the messages
// that arrive just before a close, and does not tell how much waits to be sent.
type browserSocket struct {
	socket    js.Value
	callbacks map[string]js.Func // by the socket's property, such as onmessage
	opened    chan struct{}
	readable  chan struct{} // holds a token when unread may have grown
	closed    chan struct{}
	closeOnce sync.Once

	mu               sync.Mutex
	unread, lastRead []byte // swapped by each read
	err              error
}

func (n *Network) dial(ctx context.Context, u *url.URL, forced protocol) (socket, error) {
	if forced == quicOnly {
		return nil, fmt.Errorf("a browser has no QUIC: %w", errors.ErrUnsupported)
	}
	socket, err := newBrowserSocket(u.String())
	if err != nil {
		return nil, err
	}
	socket.Set("binaryType", "arraybuffer")
	w := &browserSocket{
		socket: socket, callbacks: map[string]js.Func{},
		opened: make(chan struct{}), readable: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	w.on("onopen", func(js.Value) { close(w.opened) })
	w.on("onmessage", w.receive)
	w.on("onerror", func(js.Value) { w.fail(errors.New("the WebSocket failed; the browser's console may say why")) })
	w.on("onclose", func(e js.Value) { w.fail(fmt.Errorf("the WebSocket closed with code %d", e.Get("code").Int())) })
	select {
	case <-w.opened:
		return w, nil
	case <-w.closed:
	case <-ctx.Done():
		w.fail(ctx.Err())
	}
	return nil, w.err
}

// newBrowserSocket turns the constructor's exception into an error. It throws for ws:// on a page that came by https.
func newBrowserSocket(url string) (socket js.Value, err error) {
	constructor := js.Global().Get("WebSocket")
	if constructor.IsUndefined() {
		return js.Value{}, fmt.Errorf("this JavaScript runtime has no WebSocket: %w", errors.ErrUnsupported)
	}
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("the browser refused the WebSocket: %v", thrown)
		}
	}()
	return constructor.New(url), nil
}

func (w *browserSocket) on(property string, f func(event js.Value)) {
	w.callbacks[property] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		f(args[0])
		return nil
	})
	w.socket.Set(property, w.callbacks[property])
}

func (w *browserSocket) receive(event js.Value) {
	data := event.Get("data")
	if data.Type() != js.TypeObject {
		w.fail(errProtocol)
		return
	}
	bytes := js.Global().Get("Uint8Array").New(data)
	w.mu.Lock()
	start := len(w.unread)
	w.unread = append(w.unread, make([]byte, bytes.Length())...)
	js.CopyBytesToGo(w.unread[start:], bytes)
	w.mu.Unlock()
	select {
	case w.readable <- struct{}{}:
	default:
	}
}

func (w *browserSocket) read() ([]byte, error) {
	select {
	case <-w.readable:
	case <-w.closed:
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lastRead, w.unread = w.unread, reuse(w.lastRead)
	return w.lastRead, w.err
}

func (w *browserSocket) write(stream []byte) error {
	// A browser has no event for its buffer draining.
	for w.socket.Get("bufferedAmount").Int() > maxBrowserBuffer {
		select {
		case <-w.closed:
			return w.err
		case <-time.After(5 * time.Millisecond):
		}
	}
	select {
	case <-w.closed:
		return w.err
	default:
	}
	bytes := js.Global().Get("Uint8Array").New(len(stream))
	js.CopyBytesToJS(bytes, stream)
	w.socket.Call("send", bytes)
	return nil
}

func (w *browserSocket) close() { w.fail(errors.New("the WebSocket is closed")) }

// fail closes the socket, and releases its callbacks.
func (w *browserSocket) fail(err error) {
	w.closeOnce.Do(func() {
		w.mu.Lock()
		w.err = err
		w.mu.Unlock()
		for property, callback := range w.callbacks {
			w.socket.Set(property, js.Null())
			callback.Release()
		}
		w.socket.Call("close")
		close(w.closed)
	})
}
