package room_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/hub"
	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/simulated"
)

func TestARefusedClientIsToldWhy(t *testing.T) {
	otherRoom := func(f *fixture, c *room.Config) { c.URL = room.URL(f.hubURL, room.NewCode()) }
	createOther := func(f *fixture, c *room.Config) {
		otherRoom(f, c)
		c.Create = &room.Settings{Players: 2, WaitFor: 1}
	}
	hostsCode := room.NewCode()
	for _, c := range []struct {
		name   string
		hub    hub.Config
		change func(*fixture, *room.Config)
		want   error
		text   string
	}{
		{"another build", hub.Config{}, func(_ *fixture, c *room.Config) { c.Build = "v2" }, room.ErrBuild, `runs "v1", and this game is "v2"`},
		{"another tick rate", hub.Config{}, func(_ *fixture, c *room.Config) { c.TickRate = 30 }, room.ErrBuild, "60 ticks a second, and this game 30"},
		{"a wrong code", hub.Config{}, otherRoom, room.ErrUnknownRoom, "the code is wrong"},
		{"too many players", hub.Config{}, func(_ *fixture, c *room.Config) { c.LocalPlayers = 3 }, room.ErrFull, "2 of its 3"},
		{"too many spectators", hub.Config{MaxSpectators: 1}, func(f *fixture, c *room.Config) { f.join(0); f.run(time.Second); c.LocalPlayers = 0 }, room.ErrFull, "1 spectators"},
		{"too many rooms", hub.Config{MaxRooms: 1}, createOther, room.ErrLimit, "1 rooms"},
		{"too many connections", hub.Config{MaxConnections: 1}, func(*fixture, *room.Config) {}, room.ErrLimit, "1 connections"},
		{"a room on a player's host", hub.Config{Only: &hostsCode}, createOther, room.ErrUnknownRoom, "not a relay"},
		{"a room that exists", hub.Config{}, func(_ *fixture, c *room.Config) { c.Create = &room.Settings{Players: 2, WaitFor: 1} }, room.ErrProtocol, "exists"},
		{"a state over the limit", hub.Config{MaxState: 4}, func(*fixture, *room.Config) {}, room.ErrNoState, "at most 4 bytes"},
		{"a hub that has stopped", hub.Config{}, func(f *fixture, _ *room.Config) { f.hub.Close() }, wire.HubClosed, "stopped"},
		{"nobody listening", hub.Config{}, func(_ *fixture, c *room.Config) { c.URL = room.URL("sim://nowhere:1", hostsCode) }, room.ErrConnection, "nowhere"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 1, lag50, c.hub)
			f.url = room.URL(f.hubURL, hostsCode)
			f.create(1, room.Settings{Players: 3, WaitFor: 1})
			config := room.Config{URL: f.url, Build: "v1", TickRate: tickRate, LocalPlayers: 1}
			c.change(f, &config)
			p := f.dial(config)
			f.until("the client closes", 3*time.Second, func() bool { return p.Phase() == room.Closed })
			if err := p.Err(); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.text) || strings.Contains(err.Error(), config.URL[len(config.URL)-32:]) {
				t.Errorf("the error is %v", err)
			}
		})
	}
}

func TestDialChecksItsConfig(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	for text, change := range map[string]func(*room.Config){
		"no network":     func(c *room.Config) { c.Network = nil },
		"32 hexadecimal": func(c *room.Config) { c.URL = c.URL[:len(c.URL)-1] },
		"room=":          func(c *room.Config) { c.URL = f.hubURL },
		"build string":   func(c *room.Config) { c.Build = strings.Repeat("x", 257) },
		"tick rate":      func(c *room.Config) { c.TickRate = 0 },
		"local players":  func(c *room.Config) { c.LocalPlayers = 9 },
		"players is 1":   func(c *room.Config) { c.Create = &room.Settings{Players: 1, WaitFor: 1} },
		"wait for is 3":  func(c *room.Config) { c.Create = &room.Settings{Players: 2, WaitFor: 3} },
		"the tick is":    func(c *room.Config) { c.Create = &room.Settings{Players: 2, WaitFor: 2, Tick: 1 << 60} },
	} {
		config := room.Config{Network: f.server, URL: f.url, TickRate: tickRate}
		change(&config)
		_, err := room.Dial(config)
		if !errors.Is(err, room.ErrConfig) || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), f.url[len(f.url)-32:][:8]) {
			t.Errorf("%s: the error is %v", text, err)
		}
	}
}

func TestAConnectionThatDoesNotSayHelloProperlyIsRefused(t *testing.T) {
	for _, c := range []struct {
		name, first string
		want        wire.Reason
		text        string
	}{
		{"a later version", "\x01diorama\x07more", wire.WrongVersion, fmt.Sprintf("version %d, and this game version 7", wire.Version)},
		{"another protocol", "GET / HTTP/1.1", wire.Violation, "unknown kind"},
		{"another message", "\x06", wire.Violation, "must be a hello"},
		{"silence", "", wire.OverLimit, "no hello within 5s"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 1, lag50, hub.Config{})
			r := f.dialRaw()
			if c.first != "" {
				r.Send([]byte(c.first))
			}
			f.until("the hub hangs up", hub.HelloTimeout+time.Second, func() bool { return r.closed })
			if refusal := newest[wire.Refusal](r); refusal.Reason != c.want || !strings.Contains(string(refusal.Detail), c.text) {
				t.Errorf("the refusal is %v", refusal.Err())
			}
			if f.run(time.Second); f.hub.Stats() != (hub.Stats{}) {
				t.Errorf("the hub holds %+v", f.hub.Stats())
			}
		})
	}
}

func TestAPeerThatBreaksTheRulesIsRefusedAndTheMatchGoesOn(t *testing.T) {
	input := func(seat int, after uint64) *wire.Packet {
		return &wire.Packet{Segments: []wire.Segment{{Seat: seat, After: after, Runs: []byte{2, 'x'}}}}
	}
	repeat := func(n int, m wire.Message) func(*rawEnd, uint64) {
		return func(r *rawEnd, _ uint64) {
			for range n {
				r.send(m)
			}
		}
	}
	for _, c := range []struct {
		name string
		send func(r *rawEnd, confirmed uint64)
		want wire.Reason
		text string
	}{
		{"another's input", func(r *rawEnd, tick uint64) { r.send(input(0, tick)) }, wire.Violation, "player 1, who is not on this peer"},
		{"input far ahead", func(r *rawEnd, tick uint64) { r.send(input(2, tick+2*room.MaxAhead)) }, wire.OverLimit, "more than 512 past"},
		{"a false confirmed tick", func(r *rawEnd, tick uint64) { r.send(&wire.Packet{Confirmed: tick + 100}) }, wire.Violation, "not confirmed"},
		{"a hash of the future", func(r *rawEnd, tick uint64) { r.send(&wire.Hash{Tick: tick + 100}) }, wire.Violation, "not confirmed"},
		{"a hub's message", repeat(1, &wire.SpanChange{}), wire.Violation, "may not send"},
		{"too many messages", repeat(2*wire.MaxMessageRate+100, &wire.Packet{}), wire.OverLimit, "2000 messages a second"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 1, lag50, hub.Config{})
			a := f.playing(3, 2)[0]
			r := f.joinRaw(f.hello(1))
			c.send(r, a.confirmed)
			f.until("the hub hangs up", time.Second, func() bool { return r.closed })
			if refusal := newest[wire.Refusal](r); refusal.Reason != c.want || !strings.Contains(string(refusal.Detail), c.text) {
				t.Errorf("the refusal is %v", refusal.Err())
			}
			f.untilPlaying(f.join(1)) // Its place is free again.
			if len(a.leaves) > 0 {
				t.Errorf("the leaves are %v", a.leaves)
			}
		})
	}
}

func TestTooManyBytesASecondAreRefused(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	f.playing(2, 2)
	r := f.joinRaw(f.hello(0))
	f.until("the hub hangs up", 10*time.Second, func() bool {
		for r.Queued() < transport.MaxQueued-2*wire.ChunkSize && !r.closed && newest[wire.Refusal](r).Reason == 0 {
			r.send(&wire.Chunk{Data: make([]byte, wire.ChunkSize)})
		}
		return r.closed
	})
	if refusal := newest[wire.Refusal](r); !strings.Contains(string(refusal.Detail), "bytes a second") {
		t.Errorf("the refusal is %v", refusal.Err())
	}
}

func TestRejoiningNeedsTheToken(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	f.playing(3, 2)
	hello := f.hello(1)
	first := f.joinRaw(hello)
	hello.Rejoin = true
	impostor, second := f.dialRaw(), f.dialRaw()
	second.send(hello)
	hello.Token[15]++
	impostor.send(hello)
	f.run(time.Second)
	if !first.closed || newest[wire.Welcome](second).Seats != 0b100 || newest[wire.Refusal](impostor).Reason != wire.Expired {
		t.Errorf("the old connection is closed: %t; the new one got %+v, and one with a wrong token %+v", first.closed, second.received, impostor.received)
	}
}

func TestAClientKeepsABoundedAmountOfWhatAHubSends(t *testing.T) {
	runs := bytes.Repeat(append([]byte{0x80, 0x08}, make([]byte, room.MaxInput)...), 30)
	for _, c := range []struct {
		name  string
		polls bool
		bytes int
		want  room.Phase
	}{
		{"a game that never releases a tick", true, room.MaxBacklog, room.Closed},
		{"a game that does not poll", false, 16 << 20, room.Connecting},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 1, simulated.Conditions{}, hub.Config{})
			end := new(rawEnd)
			listener, err := f.server.Listen("", func(conn transport.Conn) transport.Handler { end.Conn = conn; return end })
			must(t, err)
			p := f.dial(room.Config{URL: room.URL(listener.URL(), room.Code{}), TickRate: tickRate, Create: &room.Settings{Players: 2, WaitFor: 2}})
			f.network.Advance(0)
			end.send(&wire.Welcome{Capacity: 2, Resumed: true, MaxState: 1, Timeout: time.Second, RejoinTime: time.Minute})
			for i := range c.bytes/len(runs) + 2 {
				end.send(&wire.Packet{Segments: []wire.Segment{{After: uint64(30 * i), Runs: runs}}})
				if f.network.Advance(0); c.polls {
					p.Poll(0)
				}
			}
			if p.Poll(0); p.Phase() != c.want || c.polls != errors.Is(p.Err(), room.ErrLimit) {
				t.Errorf("it is in phase %d, with the error %v", p.Phase(), p.Err())
			}
		})
	}
}
