package wire_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// samples holds a message of each kind.
var samples = []wire.Message{
	wire.Refuse(wire.RoomFull, "no room"),
	&wire.Hello{Version: wire.Version, Code: wire.Secret{1}, Token: wire.Secret{2}, Build: []byte("v1"), TickRate: 60, LocalPlayers: 2, Create: true, HasState: true, Confirmed: 900, Players: 4, WaitFor: 3},
	&wire.Welcome{Seats: 0b1000_0001, Capacity: 8, Started: true, Base: 1 << 40, MaxState: 1000, Timeout: time.Second, RejoinTime: time.Minute},
	&wire.Packet{
		Confirmed: 1000, Changes: 2, HasStamp: true, Stamp: 0xfffe, HasClock: true, Clock: 7990,
		Acked: 0b101, Acks: [wire.MaxPlayers]wire.Ack{0: {Last: 990, Gap: true}, 2: {Last: 1200}},
		Segments: []wire.Segment{{Seat: 7, After: 995, Last: 999, Runs: []byte{7, 4, 'h', 'i'}}, {Seat: 1, After: 1005, Last: 1006, Runs: []byte{3}}},
	},
	&wire.Ready{From: 77, Lead: 30},
	&wire.SpanChange{Spans: []wire.SeatSpan{{Seat: 1, Span: wire.Span{Start: 5, End: 9}}, {Seat: 7, Span: wire.Span{Start: 10, End: wire.Open}}}},
	&wire.Goodbye{},
	&wire.Hash{Tick: 60, Hash: 1<<64 - 1},
	&wire.Desync{Tick: 60, Other: 0b110},
	&wire.Request{ID: 3, Tick: 60, Exact: true},
	&wire.Offer{ID: 3, Tick: 60, Size: 100_000},
	&wire.Chunk{ID: 3, Data: []byte("state")},
	&wire.ChunkAck{ID: 3, Received: 5},
	&wire.Cancel{ID: 3},
}

func encode(m wire.Message) []byte { return new(wire.Codec).Encode(m) }

func TestEachKindOfMessageSurvivesARoundTrip(t *testing.T) {
	for kind, want := range samples {
		data := encode(want)
		if got, err := new(wire.Codec).Decode(data); err != nil || !reflect.DeepEqual(got, want) || int(data[0]) != kind {
			t.Errorf("kind %d is encoded as kind %d, and decodes to %+v, %v", kind, data[0], got, err)
		}
	}
}

// These bytes must never change: they are how two versions tell each other that they differ.
func TestTheRefusalOfAVersionHasAFixedLayout(t *testing.T) {
	hello, err := new(wire.Codec).Decode([]byte("\x01diorama\x63anything that version 99 sends"))
	if err != nil || hello.(*wire.Hello).Version != 99 {
		t.Errorf("a later version's hello decodes to %+v, %v", hello, err)
	}
	if got := encode(samples[1]); !bytes.HasPrefix(got, append([]byte("\x01diorama"), wire.Version)) {
		t.Errorf("a hello starts with %q", got)
	}
	if got := encode(wire.Refuse(wire.WrongVersion, "text")); string(got) != "\x00\x01text" {
		t.Errorf("a refusal is %q", got)
	}
	refusal, err := new(wire.Codec).Decode([]byte("\x00\x63a reason\x1b[2J"))
	if err != nil || refusal.(*wire.Refusal).Err().Error() != "refused for reason 99: a reason\uFFFD[2J" {
		t.Errorf("a later version's refusal decodes to %+v, %v", refusal, err)
	}
}

func TestValuesOutOfRangeAreRefused(t *testing.T) {
	segment := func(s wire.Segment) []byte { return encode(&wire.Packet{Segments: []wire.Segment{s}}) }
	for name, data := range map[string][]byte{
		"nothing":                   nil,
		"an unknown kind":           {99},
		"a byte too many":           append(encode(&wire.Goodbye{}), 0),
		"another protocol":          []byte("\x01GET / HTTP/1.1"),
		"a tick past the last":      encode(&wire.Hash{Tick: wire.MaxTick + 1}),
		"a ninth seat":              segment(wire.Segment{Seat: 8}),
		"an input of 513 bytes":     segment(wire.Segment{Runs: append([]byte{0x82, 0x08}, make([]byte, 513)...)}),
		"an input that is cut off":  segment(wire.Segment{Runs: []byte{6, 1}}),
		"a run of no ticks":         segment(wire.Segment{Runs: []byte{1}}),
		"a run past the last tick":  segment(wire.Segment{After: wire.MaxTick, Runs: []byte{3}}),
		"nine segments":             encode(&wire.Packet{Segments: make([]wire.Segment, 9)}),
		"a leave before its join":   encode(&wire.SpanChange{Spans: []wire.SeatSpan{{Span: wire.Span{Start: 5, End: 4}}}}),
		"a chunk that is too large": encode(&wire.Chunk{Data: make([]byte, wire.ChunkSize+1)}),
	} {
		if m, err := new(wire.Codec).Decode(data); !errors.Is(err, wire.Violation) {
			t.Errorf("%s decodes to %+v, %v", name, m, err)
		}
	}
}

func TestASecretIsNeverPrinted(t *testing.T) {
	secret := wire.Secret(bytes.Repeat([]byte{0x77}, 16))
	text := fmt.Sprintf("%v %s %x %d %#v %+v", secret, secret, secret, secret, secret, wire.Hello{Code: secret})
	if strings.Contains(text, "77") || strings.Contains(text, "119") || strings.Contains(text, "ww") {
		t.Error(text)
	}
}

// Whatever decodes must encode to bytes that decode to the same, and a packet's segments must fit a log.
func FuzzDecode(f *testing.F) {
	for _, m := range samples {
		data := encode(m)
		for end := range len(data) + 1 {
			f.Add(data[:end])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := new(wire.Codec).Decode(data)
		if err != nil {
			return
		}
		if again, err := new(wire.Codec).Decode(encode(m)); err != nil || !reflect.DeepEqual(again, m) {
			t.Fatalf("%+v became %+v, %v", m, again, err)
		}
		if p, ok := m.(*wire.Packet); ok {
			for _, s := range p.Segments {
				var log wire.Log
				log.Pad(s.After)
				if log.Merge(&s); log.Last() != s.Last {
					t.Fatalf("the segment %+v took a log to tick %d", s, log.Last())
				}
			}
		}
	})
}
