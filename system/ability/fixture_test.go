package ability_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/input"
)

// bell is the event that the tests' timers carry.
type bell struct{ Note int }

// fataler is what *testing.T and *rapid.T have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// fixture is a game with the scenes a, b and menu, of which a runs. It logs every event of the package.
type fixture struct {
	*game.Game
	t        fataler
	contexts map[string]*system.Context
	timers   map[string]*ability.Timers[bell]
	log      []string
}

func newFixture(t fataler) *fixture {
	f := &fixture{Game: gametest.New(), t: t, contexts: map[string]*system.Context{}, timers: map[string]*ability.Timers[bell]{}}
	f.addScene("a")
	f.addScene("b")
	f.addScene("menu")
	f.must(f.ActivateScene("a"))
	bus, name := f.EventBus(), f.World().Name
	eventbus.Subscribe(bus, func(e ability.Used) { f.logf("%s used %s %d", name(e.Entity), e.Ability, e.Left) })
	eventbus.Subscribe(bus, func(e ability.Ready) { f.logf("%s ready %s %d", name(e.Entity), e.Ability, e.Left) })
	eventbus.Subscribe(bus, func(e ability.Refused) { f.logf("%s refused %s %v", name(e.Entity), e.Ability, e.Reason) })
	eventbus.Subscribe(bus, func(e ability.Expired) { f.logf("%s expired", name(e.Entity)) })
	eventbus.Subscribe(bus, func(e ability.Rang) { f.logf("%s rang %s", name(e.Entity), e.Name) })
	eventbus.Subscribe(bus, func(e bell) { f.logf("bell %d", e.Note) })
	return f
}

func (f *fixture) addScene(id string) {
	f.must(f.AddScene(scene.New(id)), f.AddSystem(id, input.System()), f.AddSystem(id, ability.System()),
		f.AddSystem(id, system.New("rules", func(c *system.Context) error {
			f.contexts[id], f.timers[id] = c, ability.NewTimers[bell](c)
			return nil
		})))
}

func (f *fixture) logf(format string, args ...any) {
	f.log = append(f.log, fmt.Sprint(f.Engine().Tick(), " ", fmt.Sprintf(format, args...)))
}

func (f *fixture) must(errs ...error) {
	if f.t.Helper(); errors.Join(errs...) != nil {
		f.t.Fatalf("%v", errors.Join(errs...))
	}
}

// hero makes an entity that the game owns, in scene a.
func (f *fixture) hero(components ...any) entity.ID {
	id, err := f.AddEntity(append(components, entity.Name("hero"))...)
	f.must(err, f.Enter("a", id))
	return id
}

func (f *fixture) step(ticks int) { f.must(f.Step(ticks)) }

func (f *fixture) trigger(id entity.ID, name string) {
	eventbus.Publish(f.EventBus(), ability.Trigger{Entity: id, Ability: name})
}

func (f *fixture) signal(id entity.ID, name string) {
	eventbus.Publish(f.EventBus(), ability.Signal{Entity: id, Name: name})
}

// started fails the test unless After or Every has succeeded.
func (f *fixture) started(timer ability.Timer, err error) ability.Timer {
	f.t.Helper()
	f.must(err)
	return timer
}

// expect checks the log and empties it.
func (f *fixture) expect(want ...string) {
	if f.t.Helper(); !slices.Equal(f.log, want) {
		f.t.Fatalf("logged\n%q, want\n%q", f.log, want)
	}
	f.log = nil
}

// scenario is a test case: what to do with a new fixture, and the events that it must then have logged.
type scenario struct {
	name string
	play func(*fixture)
	want []string
}

func runScenarios(t *testing.T, stories []scenario) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			f := newFixture(t)
			s.play(f)
			f.expect(s.want...)
		})
	}
}
