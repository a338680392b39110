package input_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/input"
)

const tick = time.Second / 60

// fixture is a game with a running scene "play", an inactive one "menu", and a back end.
type fixture struct {
	testing.TB
	*game.Game
	in         *input.State
	feed       *input.Feed
	hero       entity.ID
	events     []string // "+jump", "-jump"
	heroEvents []string // the same, of controllers
}

func newFixture(t testing.TB) *fixture {
	g := game.New(game.Seed(1))
	r := &fixture{TB: t, Game: g, in: input.Of(g.World()), feed: input.NewFeed(g.EventBus())}
	r.must(g.AddScene(scene.New("play")), g.AddScene(scene.New("menu")), g.AddSystem("play", input.System()), g.ActivateScene("play"))
	r.hero = r.spawn(1)
	eventbus.Subscribe(g.EventBus(), func(e input.Pressed) { r.events = append(r.events, "+"+e.Action) })
	eventbus.Subscribe(g.EventBus(), func(e input.Released) { r.events = append(r.events, "-"+e.Action) })
	eventbus.Subscribe(g.EventBus(), func(e input.Acted) {
		if e.Entity == r.hero {
			r.heroEvents = append(r.heroEvents, map[bool]string{true: "+", false: "-"}[e.Down]+e.Action)
		}
	})
	return r
}

func (r *fixture) must(errs ...error) {
	r.Helper()
	if err := errors.Join(errs...); err != nil {
		r.Fatal(err)
	}
}

func (r *fixture) spawn(player int) entity.ID {
	id, err := r.Spawn("play", input.Controller{Player: player})
	r.must(err)
	return id
}

func (r *fixture) controller(id entity.ID) *input.Controller {
	return entity.Get[input.Controller](r.World(), id)
}

func keys(controls ...input.Control) (r input.Report) {
	for _, c := range controls {
		r.Held = append(r.Held, input.Level{Control: c, Value: 1})
	}
	return r
}

func pad(n int, c input.Control, value float32) input.Level {
	return input.Level{Control: c, Pad: n, Value: value}
}

// frame does what a back end does for a frame in which the given number of ticks fall.
func (r *fixture) frame(ticks int, report input.Report) {
	r.Helper()
	r.must(r.feed.Send(report), r.Frame(time.Duration(ticks)*tick))
}

// expectLog checks a log, and empties it.
func (r *fixture) expectLog(log *[]string, want string) {
	r.Helper()
	if !slices.Equal(*log, strings.Fields(want)) {
		r.Errorf("tick %d: logged %q, want %q", r.Engine().Tick(), *log, want)
	}
	*log = nil
}
