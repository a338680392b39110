package sockets

import (
	"encoding/binary"
	"errors"

	"github.com/diorama/diorama/internal/transport"
)

// A connection's reliable stream is a sequence of records, the same on a QUIC stream as in a WebSocket's messages,
// whose boundaries mean nothing. A record is a uvarint header, length<<kindBits | kind, and then the payload.
type recordKind uint8

const (
	messageRecord  recordKind = iota
	datagramRecord            // a datagram on a connection that has none
	openRecord                // the dialler's first record: it has chosen this socket
	closeRecord               // the sender's last record; the receiver then closes the socket
	pingRecord                // asks for a pongRecord
	pongRecord

	kindBits  = 3
	maxHeader = 3 // the bytes in the header of the largest message
)

var errProtocol = errors.New("the other end does not speak Diorama's protocol")

func (k recordKind) maxPayload() int {
	switch k {
	case messageRecord:
		return transport.MaxMessage
	case datagramRecord:
		return transport.MaxDatagram
	default:
		return 0
	}
}

func appendRecord(stream []byte, kind recordKind, payload []byte) []byte {
	return append(binary.AppendUvarint(stream, uint64(len(payload))<<kindBits|uint64(kind)), payload...)
}

// recordDecoder splits a stream into records. It copies only a record that spans two chunks.
type recordDecoder struct {
	partial []byte
}

// decode calls deliver for each record that a chunk completes, and stops at the first error.
// It refuses an oversized record by its header, so it never holds more than one record and one chunk.
func (d *recordDecoder) decode(chunk []byte, deliver func(recordKind, []byte) error) error {
	if len(d.partial) > 0 {
		d.partial = append(d.partial, chunk...)
		chunk = d.partial
	}
	rest := chunk
	for {
		header, size := binary.Uvarint(rest[:min(len(rest), maxHeader)])
		if size == 0 && len(rest) < maxHeader {
			break
		}
		kind, length := recordKind(header&(1<<kindBits-1)), int(header>>kindBits)
		if size == 0 || kind > pongRecord {
			return errProtocol
		}
		if length > kind.maxPayload() {
			return transport.ErrTooLarge
		}
		end := size + length
		if len(rest) < end {
			break
		}
		if err := deliver(kind, rest[size:end:end]); err != nil {
			return err
		}
		rest = rest[end:]
	}
	if len(rest) == 0 {
		d.partial = reuse(d.partial)
	} else if len(rest) != len(d.partial) {
		d.partial = append(d.partial[:0], rest...)
	}
	return nil
}

// reuse empties a buffer. It lets a large one go, so that one burst does not pin memory for a connection's lifetime.
func reuse(buffer []byte) []byte {
	if cap(buffer) > 16<<10 {
		return nil
	}
	return buffer[:0]
}
