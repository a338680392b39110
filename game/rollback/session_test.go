package rollback_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/input"
)

const tickLength = time.Second / 60

// session is some peers on a simulated network. The first one hosts.
type session struct {
	t       testing.TB
	net     *simnet.Network
	random  *rand.Rand
	options []rollback.Option // for every peer
	peers   []*peer
	// changeEvery is the mean number of ticks between two changes of a player's random input. With 0 there is none.
	changeEvery int
}

type peer struct {
	*game.Game
	match    *rollback.Match
	host     *simnet.Host
	statuses []rollback.Status
}

func newSession(t testing.TB, seed uint64, c simnet.Conditions, opts ...rollback.Option) *session {
	return &session{t: t, net: must.Get(simnet.New(seed, c)), random: rand.New(rand.NewPCG(seed, 1)), options: opts}
}

// add has a game host the match, or join it.
func (s *session) add(g *game.Game, opts ...rollback.Option) *peer {
	s.t.Helper()
	p := &peer{Game: g, host: s.net.Host(fmt.Sprint("peer", len(s.peers)))}
	eventbus.Subscribe(g.Local().EventBus(), func(e rollback.StatusChanged) { p.statuses = append(p.statuses, e.Status) })
	opts = slices.Concat(s.options, opts, []rollback.Option{rollback.Over(p.host)})
	var err error
	if len(s.peers) == 0 {
		p.match, err = rollback.Host(g, opts...)
	} else {
		p.match, err = rollback.Join(g, s.peers[0].match.URL(), opts...)
	}
	must.OK(s.t, err)
	s.t.Cleanup(p.match.Close)
	s.peers = append(s.peers, p)
	return p
}

// start adds arenas until there are n peers, and steps until all are playing.
func (s *session) start(n int) *session {
	s.t.Helper()
	for len(s.peers) < n {
		s.add(arena(uint64(len(s.peers))))
	}
	s.until("everybody plays", s.allPlay)
	return s
}

func (s *session) allPlay() bool {
	return !slices.ContainsFunc(s.peers, func(p *peer) bool { return p.match.Status() != rollback.Playing && p.match.Status() != rollback.Ended })
}

// step runs ticks of the clock on each peer whose match has not ended. The test fails if a game does while its match goes on.
func (s *session) step(ticks int) {
	for range ticks {
		s.net.Advance(tickLength)
		for i, p := range s.peers {
			if p.match.Status() == rollback.Ended {
				continue
			}
			s.playAtRandom(p)
			if err := p.Step(1); err != nil && p.match.Status() != rollback.Ended {
				s.t.Fatalf("peer %d: %v", i, err)
			}
		}
	}
}

// until steps until a condition holds, for at most 90 seconds of the network's time.
func (s *session) until(what string, done func() bool) {
	s.t.Helper()
	for range 90 * 60 {
		if done() {
			return
		}
		s.step(1)
	}
	for i, p := range s.peers {
		s.t.Logf("peer %d is at tick %d: %v, %+v, %v", i, p.Engine().Tick(), p.match.Status(), p.match.Stats(), p.match.Err())
	}
	s.t.Fatalf("it never happened that %s", what)
}

func (s *session) playAtRandom(p *peer) {
	if s.changeEvery == 0 {
		return
	}
	for local := range p.match.Players() {
		if s.random.IntN(s.changeEvery) == 0 {
			action := []string{"left", "right", "fire", "fire", "fire", "fire", "fire", "fire", "pause"}[s.random.IntN(9)]
			p.inject(local+1, action, 1)
			if action != "left" && action != "right" || s.random.IntN(2) == 0 {
				p.inject(local+1, action, 0)
			}
		}
	}
}

func (p *peer) inject(localPlayer int, action string, value float32) {
	if err := eventbus.Post(p.EventBus(), input.Injected{Name: action, Player: localPlayer, Value: value}); err != nil {
		panic(err)
	}
}

func (p *peer) tap(action string) {
	p.inject(1, action, 1)
	p.inject(1, action, 0)
}

func (p *peer) ended() bool { return p.match.Status() == rollback.Ended }

// agree fails the test unless the peers that are still in the match have the same hash at a tick in the near future.
func (s *session) agree() {
	s.t.Helper()
	var tick uint64
	live := slices.DeleteFunc(slices.Clone(s.peers), (*peer).ended)
	for _, p := range live {
		tick = max(tick, p.Engine().Tick()+7)
	}
	var hashes []uint64
	for _, p := range live {
		must.OK(s.t, p.match.HashAt(tick, func(hash uint64) { hashes = append(hashes, hash) }))
	}
	s.until("every peer confirms the tick", func() bool { return len(hashes) == len(live) })
	if len(slices.Compact(hashes)) != 1 {
		s.t.Fatalf("at tick %d the hashes are %x", tick, hashes)
	}
}
