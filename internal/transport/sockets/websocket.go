//go:build !js

package sockets

import (
	"context"
	"errors"
	"io"

	"github.com/coder/websocket"
)

// readBufferSize is the most that one read returns. Every connection has such a buffer.
const readBufferSize = 2 << 10

// webSocketWire treats a WebSocket's messages as one stream.
// Its calls pass context.Background, because the library allocates for each call whose context can be cancelled.
type webSocketWire struct {
	socket  *websocket.Conn
	message io.Reader // the rest of the current message, or nil between messages
	buffer  [readBufferSize]byte
}

func newWebSocketWire(socket *websocket.Conn) *webSocketWire {
	// A WebSocket message is never held whole, and the record decoder has limits of its own.
	socket.SetReadLimit(-1)
	return &webSocketWire{socket: socket}
}

func (w *webSocketWire) read() ([]byte, error) {
	if w.message == nil {
		_, message, err := w.socket.Reader(context.Background())
		if err != nil {
			return nil, err
		}
		w.message = message
	}
	n, err := w.message.Read(w.buffer[:])
	if errors.Is(err, io.EOF) {
		w.message, err = nil, nil
	}
	return w.buffer[:n], err
}

func (w *webSocketWire) write(stream []byte) error {
	return w.socket.Write(context.Background(), websocket.MessageBinary, stream)
}

func (w *webSocketWire) close() { _ = w.socket.CloseNow() }
