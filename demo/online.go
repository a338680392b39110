package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"time"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/demo/swarm/bot"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/rollback/lag"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/transform"
)

// onlineFlags are the flags of Swarm's co-op.
type onlineFlags struct {
	host, join      string
	players, hashes int
	lag, duration   time.Duration
	loss            float64 // in percent
}

func (f *onlineFlags) define(flags *flag.FlagSet) {
	hashes, _ := strconv.Atoi(inURL("hashes"))
	flags.StringVar(&f.host, "host", "", "")
	flags.StringVar(&f.join, "join", inURL("join"), "")
	flags.IntVar(&f.players, "players", 0, "")
	flags.IntVar(&f.hashes, "hashes", hashes, "")
	flags.DurationVar(&f.lag, "lag", 0, "")
	flags.DurationVar(&f.duration, "for", 0, "")
	flags.Float64Var(&f.loss, "loss", 0, "")
}

// isPeer reports whether this process is one peer of a match.
func (f *onlineFlags) isPeer() bool { return f.host != "" || f.join != "" }

func (f *onlineFlags) isOnline() bool { return f.isPeer() || f.players != 0 }

// validateOnline refuses bad values of the online flags, and the flags that they cannot be combined with.
func (c *command) validateOnline(given map[string]bool) error {
	switch {
	case given["host"] && c.host == "", given["join"] && c.join == "":
		return errors.New(`-host needs an address, such as "127.0.0.1:7777" or "0.0.0.0:7777", and -join the URL that the host prints`)
	case given["players"] && (c.players < 2 || c.players > rollback.MaxPlayers):
		return fmt.Errorf("-players is from 2 to %d", rollback.MaxPlayers)
	case !c.isOnline() && (given["lag"] || given["loss"] || given["for"] || given["hashes"]):
		return errors.New("-lag, -loss, -for and -hashes need -players, -host or -join")
	case !c.isOnline():
		return nil
	case c.game != swarmGame:
		return errors.New("only Swarm is played online: use -game swarm")
	case len(c.files) > 0 || c.capturing() || c.usesRecording() || c.stressing() || c.inspect:
		return errors.New("-players, -host and -join go with no file, and with none of -png, -gif, -record, -replay, -stress and -inspect")
	case c.join != "" && (c.host != "" || c.players != 0):
		return errors.New("-join goes with neither -host nor -players")
	case !c.isPeer() && (c.play || c.verbose || c.hashes != 0):
		return errors.New("-players alone runs only bots: add -host to use -play, -v or -hashes")
	case c.lag < 0 || c.lag > time.Second:
		return errors.New("-lag is from 0 to 1s, as in 100ms")
	case !(c.loss >= 0 && c.loss <= 50):
		return errors.New("-loss is a percentage from 0 to 50")
	case c.hashes < 0:
		return errors.New("-hashes is a number of ticks, and cannot be negative")
	case given["for"] && (c.duration < time.Second || c.duration > 24*time.Hour || c.isPeer() && !c.headless):
		return errors.New("-for is from 1s to 24h, and only for bots: with -host or -join it needs -headless")
	}
	return nil
}

// network returns the option for -lag and -loss, or none.
func (f *onlineFlags) network() ([]rollback.Option, error) {
	if f.lag == 0 && f.loss == 0 {
		return nil, nil
	}
	net, err := lag.New(simnet.Conditions{Delay: f.lag, Loss: f.loss / 100})
	return []rollback.Option{rollback.Over(net)}, err
}

// connect has a game host or join, as the flags say, and prints how its match goes.
func (c *command) connect(g *game.Game, opts ...rollback.Option) (m *rollback.Match, err error) {
	network, err := c.network()
	if opts = append(opts, network...); err != nil {
		return nil, err
	}
	if c.join != "" {
		m, err = rollback.Join(g, c.join, opts...)
	} else if m, err = swarm.Host(g, append(opts, rollback.Address(c.host), rollback.WaitFor(max(c.players, 1)))...); err == nil {
		fmt.Fprintf(c.stdout, "Others join with -join %s\nor add this to the address of the demo's page: #join=%s\n", m.URL(), m.URL())
	}
	if err != nil {
		return nil, err
	}
	eventbus.Subscribe(g.Local().EventBus(), func(e rollback.StatusChanged) {
		if e.Err != nil {
			fmt.Fprintf(c.stdout, "The match has ended: %v\n", e.Err)
		} else if e.Status != rollback.Ended {
			fmt.Fprintf(c.stdout, "The match is %v.\n", e.Status)
		}
	})
	if c.hashes > 0 {
		hashEvery(g, m, uint64(c.hashes), func(tick, hash uint64) {
			fmt.Fprintf(c.stdout, "tick %d: hash %016x%s\n", tick, hash, keeperPositions(g.World()))
		})
	}
	return m, nil
}

// hashEvery reports the hash of each confirmed tick that is a multiple of an interval, except for those that a join or a rejoin skips.
func hashEvery(g *game.Game, m *rollback.Match, interval uint64, report func(tick, hash uint64)) {
	var next uint64
	eventbus.Subscribe(g.Local().EventBus(), func(rollback.Confirmed) {
		if now := g.Engine().Tick(); now >= next {
			next = (now/interval + 1) * interval
			tick := next
			_ = m.HashAt(tick, func(hash uint64) { report(tick, hash) }) // it fails only once the match has ended
		}
	})
}

// keeperPositions says where this peer has the keepers now, which may be a prediction.
func keeperPositions(w *entity.World) (text string) {
	for i, id := range entity.Resource[swarm.Run](w).Keepers {
		if pose, exists := entity.Value[transform.Transform2d](w, id); exists {
			text += fmt.Sprintf(", keeper %d at %.0f %.0f", i+1, pose.Position.X(), pose.Position.Y())
		}
	}
	return text
}

// playAsBot is -host or -join with -headless. It plays until -for has passed, the match ends or the user interrupts it.
func (c *command) playAsBot() error {
	g, log, player := newSwarm(), eventLog{out: c.stdout, story: true, all: c.verbose}, bot.Bot{StartsNights: true}
	if err := errors.Join(g.Err(), log.subscribe(g), player.Play(g, true)); err != nil {
		return err
	}
	defer g.EventBus().Wait()
	m, err := c.connect(g)
	if err != nil {
		return err
	}
	defer m.Close()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if c.duration > 0 {
		defer time.AfterFunc(c.duration, stop).Stop()
	}
	_ = g.Start(ctx) // the end of the context is no failure, and the game keeps any other
	return errors.Join(g.Err(), player.Err())
}

// newSwarm returns a game of Swarm whose settings stay in memory.
func newSwarm() *game.Game { return game.New(game.Setup(buildSwarm)) }

// lockedWriter lets the game's goroutine and the event log's print to one writer.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}
