package wire

import (
	"encoding/binary"
	"fmt"
)

// Message is a pointer to one of this package's message types.
type Message interface {
	// fields lists the message's kind and fields to a coder, which either reads or writes them.
	fields(c *coder)
}

// The first byte of each message. kindRefusal and kindHello are the same in every version of the protocol.
const (
	kindRefusal = iota
	kindHello
	kindWelcome
	kindPacket
	kindReady
	kindSpanChange
	kindGoodbye
	kindHash
	kindDesync
	kindRequest
	kindOffer
	kindChunk
	kindChunkAck
	kindCancel
)

// Codec encodes and decodes messages. The messages of steady play, [Packet] and [Hash], allocate nothing.
// The zero value is ready to use.
type Codec struct {
	writer, reader coder
	packet         Packet
	hash           Hash
}

// Encode returns a message's bytes, which are valid until the next Encode.
func (c *Codec) Encode(m Message) []byte {
	c.writer.buf = c.writer.buf[:0]
	m.fields(&c.writer)
	return c.writer.buf
}

// Decode checks and returns a message, which is valid until the next Decode and shares memory with data.
// Its error wraps [Violation].
func (c *Codec) Decode(data []byte) (Message, error) {
	if len(data) == 0 {
		return nil, fmt.Errorf("%w: an empty message", Violation)
	}
	m := c.blank(data[0])
	if m == nil {
		return nil, fmt.Errorf("%w: a message of unknown kind %d", Violation, data[0])
	}
	c.reader = coder{buf: data, reading: true}
	if m.fields(&c.reader); c.reader.failed || len(c.reader.buf) > 0 {
		return nil, fmt.Errorf("%w: a malformed %T", Violation, m)
	}
	return m, nil
}

// IsPacket reports whether data starts as a [Packet], the only message that may be a datagram.
func IsPacket(data []byte) bool { return len(data) > 0 && data[0] == kindPacket }

func (c *Codec) blank(kind byte) Message {
	switch kind {
	case kindPacket:
		c.packet = Packet{Segments: c.packet.Segments[:0]}
		return &c.packet
	case kindHash:
		return &c.hash
	case kindRefusal:
		return new(Refusal)
	case kindHello:
		return new(Hello)
	case kindWelcome:
		return new(Welcome)
	case kindReady:
		return new(Ready)
	case kindSpanChange:
		return new(SpanChange)
	case kindGoodbye:
		return new(Goodbye)
	case kindDesync:
		return new(Desync)
	case kindRequest:
		return new(Request)
	case kindOffer:
		return new(Offer)
	case kindChunk:
		return new(Chunk)
	case kindChunkAck:
		return new(ChunkAck)
	case kindCancel:
		return new(Cancel)
	}
	return nil
}

// coder reads or writes fields, so that each message states its layout once. Only reading checks ranges.
// After a failure, reading goes on with values that are in range, so no caller needs to check before the end.
type coder struct {
	buf             []byte // what is left to read, or what has been written
	reading, failed bool
}

func (c *coder) require(ok bool) {
	if c.reading && !ok {
		c.failed, c.buf = true, nil
	}
}

func (c *coder) kind(kind uint8) { number(c, &kind, 0, 127) }

type integer interface {
	~int | ~int64 | ~uint8 | ~uint64
}

// number codes a value from least to most, which are not negative, as a uvarint.
func number[T integer](c *coder, p *T, least, most T) {
	if !c.reading {
		c.buf = binary.AppendUvarint(c.buf, uint64(*p))
		return
	}
	v, n := binary.Uvarint(c.buf)
	if n <= 0 || v < uint64(least) || v > uint64(most) {
		c.require(false)
		*p = least
		return
	}
	*p, c.buf = T(v), c.buf[n:]
}

func (c *coder) tick(p *uint64) { number(c, p, 0, MaxTick) }

func (c *coder) uint64(p *uint64) { number(c, p, 0, 1<<64-1) }

func (c *coder) seats(p *Seats) { number(c, p, 0, AllSeats) }

// offset codes a value from 0 to most as its difference from base, which takes one byte if they are within 63.
func (c *coder) offset(p *uint64, base, most uint64) {
	if !c.reading {
		c.buf = binary.AppendVarint(c.buf, int64(*p-base))
		return
	}
	difference, n := binary.Varint(c.buf)
	if *p = base + uint64(difference); n <= 0 || *p > most {
		c.require(false)
		*p = 0
		return
	}
	c.buf = c.buf[n:]
}

// flags codes up to seven booleans as one byte.
func (c *coder) flags(flags ...*bool) {
	var bits uint8
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	number(c, &bits, 0, 1<<len(flags)-1)
	for i, flag := range flags {
		*flag = bits>>i&1 != 0
	}
}

// fixed codes exactly len(p) bytes.
func (c *coder) fixed(p []byte) {
	if !c.reading {
		c.buf = append(c.buf, p...)
		return
	}
	c.require(len(c.buf) >= len(p))
	c.buf = c.buf[copy(p, c.buf):]
}

// bytes codes a length of at most most, and then the bytes.
func (c *coder) bytes(p *[]byte, most int) {
	n := len(*p)
	number(c, &n, 0, min(most, len(c.buf)))
	if !c.reading {
		c.buf = append(c.buf, *p...)
	} else if c.require(n <= len(c.buf)); !c.failed {
		*p, c.buf = c.buf[:n:n], c.buf[n:]
	}
}

// rest codes the bytes up to the end of the message.
func (c *coder) rest(p *[]byte) {
	if c.reading {
		*p, c.buf = c.buf, nil
	} else {
		c.buf = append(c.buf, *p...)
	}
}
