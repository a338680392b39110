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

// webSocket treats a WebSocket's messages as one stream.
// Its calls pass context.Background, because the library allocates for each call whose context can be cancelled.
type webSocket struct {
	conn    *websocket.Conn
	message io.Reader // the rest of the current message, or nil between messages
	buffer  [readBufferSize]byte
}

func newWebSocket(conn *websocket.Conn) *webSocket {
	// A WebSocket message is never held whole, and the record decoder has limits of its own.
	conn.SetReadLimit(-1)
	return &webSocket{conn: conn}
}

func (w *webSocket) read() ([]byte, error) {
	if w.message == nil {
		_, message, err := w.conn.Reader(context.Background())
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

func (w *webSocket) write(stream []byte) error {
	return w.conn.Write(context.Background(), websocket.MessageBinary, stream)
}

func (w *webSocket) close() { _ = w.conn.CloseNow() }
