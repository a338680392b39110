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

type bell struct{ Note int }

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// rig is a game with the scenes a, b and menu, of which a runs. It logs every event of the package.
type rig struct {
	*game.Game
	t        fataler
	contexts map[string]*system.Context
	timers   map[string]*ability.Timers[bell]
	log      []string
}

func newRig(t fataler) *rig {
	r := &rig{Game: gametest.New(), t: t, contexts: map[string]*system.Context{}, timers: map[string]*ability.Timers[bell]{}}
	r.addScene("a")
	r.addScene("b")
	r.addScene("menu")
	r.must(r.ActivateScene("a"))
	bus, name := r.EventBus(), r.World().Name
	eventbus.Subscribe(bus, func(e ability.Used) { r.note("%s used %s %d", name(e.Entity), e.Ability, e.Left) })
	eventbus.Subscribe(bus, func(e ability.Ready) { r.note("%s ready %s %d", name(e.Entity), e.Ability, e.Left) })
	eventbus.Subscribe(bus, func(e ability.Refused) { r.note("%s refused %s %v", name(e.Entity), e.Ability, e.Reason) })
	eventbus.Subscribe(bus, func(e ability.Expired) { r.note("%s expired", name(e.Entity)) })
	eventbus.Subscribe(bus, func(e ability.Rang) { r.note("%s rang %s", name(e.Entity), e.Name) })
	eventbus.Subscribe(bus, func(e bell) { r.note("bell %d", e.Note) })
	return r
}

func (r *rig) addScene(id string) {
	r.must(r.AddScene(scene.New(id)), r.AddSystem(id, input.System()), r.AddSystem(id, ability.System()),
		r.AddSystem(id, system.New("rules", func(c *system.Context) error {
			r.contexts[id], r.timers[id] = c, ability.NewTimers[bell](c)
			return nil
		})))
}

func (r *rig) note(format string, args ...any) {
	r.log = append(r.log, fmt.Sprint(r.Engine().Tick(), " ", fmt.Sprintf(format, args...)))
}

func (r *rig) must(errs ...error) {
	if r.t.Helper(); errors.Join(errs...) != nil {
		r.t.Fatalf("%v", errors.Join(errs...))
	}
}

// hero makes an entity that the game owns, in scene a.
func (r *rig) hero(components ...any) entity.ID {
	id, err := r.AddEntity(append(components, entity.Name("hero"))...)
	r.must(err, r.Enter("a", id))
	return id
}

func (r *rig) step(ticks int) { r.must(r.Step(ticks)) }

func (r *rig) trigger(id entity.ID, name string) {
	eventbus.Publish(r.EventBus(), ability.Trigger{Entity: id, Ability: name})
}

func (r *rig) signal(id entity.ID, name string) {
	eventbus.Publish(r.EventBus(), ability.Signal{Entity: id, Name: name})
}

func (r *rig) started(timer ability.Timer, err error) ability.Timer {
	r.t.Helper()
	r.must(err)
	return timer
}

func (r *rig) expect(want ...string) {
	if r.t.Helper(); !slices.Equal(r.log, want) {
		r.t.Fatalf("heard\n%q, want\n%q", r.log, want)
	}
	r.log = nil
}

// story is a test by what is heard.
type story struct {
	name string
	play func(*rig)
	want []string
}

func tell(t *testing.T, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			r := newRig(t)
			s.play(r)
			r.expect(s.want...)
		})
	}
}
