package gametest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

type (
	steps  struct{ N int }
	pouch  struct{ Items []int }
	asleep struct{ Depth int }
	squeak struct{}

	walkers struct {
		ID    []entity.ID
		Steps []steps
	}
	watchers struct {
		Steps []steps `cache:"read"`
	}
)

// cave is a game with a bat and a rat in one archetype, so that the rat takes the bat's row when the bat leaves it.
type cave struct {
	*game.Game
	c        *system.Context
	w        *entity.World
	walkers  *system.Cache[walkers]
	watchers *system.Cache[watchers]
	bat, rat entity.ID
}

func newCave(t *testing.T) *cave {
	v := &cave{Game: gametest.New()}
	must.OK(t, v.AddScene(scene.New("cave")), v.AddSystem("cave", system.New("rules", func(c *system.Context) error {
		v.c, v.w, v.walkers, v.watchers = c, c.World(), system.NewCache[walkers](c), system.NewCache[watchers](c)
		return nil
	})), v.ActivateScene("cave"))
	v.bat = must.Get(v.c.Spawn(entity.Name("bat"), steps{}, pouch{[]int{1}}))
	v.rat = must.Get(v.c.Spawn(entity.Name("rat"), steps{}, pouch{[]int{2}}))
	return v
}

// tick runs one tick, with a handler for each function.
func (v *cave) tick(handlers ...func()) {
	for _, handle := range handlers {
		eventbus.Subscribe(v.EventBus(), func(system.Computation) { handle() }, eventbus.Once())
	}
	_ = v.Step(1) // the tests read Err
}

// sleep moves the bat to another archetype.
func (v *cave) sleep() { v.c.Fail(entity.Set(v.w, v.bat, asleep{})) }

func (v *cave) walk() {
	for b := range v.walkers.Batches() {
		for i := range b.Steps {
			b.Steps[i].N++
		}
	}
}

func TestWritesThatTheWorldWasNotToldOfFailTheGame(t *testing.T) {
	const kept = " was written through a pointer or a batch's slice that was kept too long"
	var p *steps
	for name, c := range map[string]struct {
		play func(*cave)
		want string
	}{
		"after a component was added": {func(v *cave) {
			v.tick(func() { p = entity.Get[steps](v.w, v.bat) }, v.sleep, func() { p.N++ })
		}, `"rat" (2v1): gametest_test.steps` + kept},
		"between systems that write the row's new entity": {func(v *cave) {
			v.tick(func() { p = entity.Get[steps](v.w, v.bat) }, v.sleep, v.walk, func() { p.N++ }, v.walk)
		}, `"rat" (2v1): gametest_test.steps` + kept},
		"just before the handler's own loop": {func(v *cave) {
			v.tick(func() { p = entity.Get[steps](v.w, v.bat) }, v.sleep, func() { p.N++; v.walk() })
		}, `"rat" (2v1): gametest_test.steps` + kept},
		"just before Set": {func(v *cave) {
			v.tick(func() { p = entity.Get[steps](v.w, v.bat) }, v.sleep, func() { p.N++; v.c.Fail(entity.Set(v.w, v.rat, steps{1})) })
		}, `"rat" (2v1): gametest_test.steps` + kept},
		"to its own entity, in a later tick": {func(v *cave) {
			p = entity.Get[steps](v.w, v.bat)
			v.tick(func() { p.N++ })
		}, `"bat" (1v1): gametest_test.steps` + kept},
		"between ticks, after a removal": {func(v *cave) {
			p = entity.Get[steps](v.w, v.bat)
			entity.Get[steps](v.w, v.rat).N = 5
			v.c.Fail(v.RemoveEntity(v.bat))
			p.N++
		}, `"rat" (2v1): gametest_test.steps` + kept},
		"to a new entity in the row": {func(v *cave) {
			p = entity.Get[steps](v.w, v.rat)
			v.c.Fail(v.RemoveEntity(v.rat))
			must.Get(v.c.Spawn(entity.Name("imp"), steps{}, pouch{}))
			p.N++
		}, `"imp" (2v2): gametest_test.steps` + kept},
		"to a new component in the row": {func(v *cave) {
			v.sleep()
			sleep := entity.Get[asleep](v.w, v.bat)
			v.c.Fail(entity.Remove[asleep](v.w, v.bat))
			v.c.Fail(entity.Set(v.w, v.rat, asleep{}))
			sleep.Depth++
		}, `"rat" (2v1): gametest_test.asleep` + kept},
		"after a restore": {func(v *cave) {
			before := must.Get(v.Snapshot())
			v.sleep()
			p = entity.Get[steps](v.w, v.rat)
			v.c.Fail(v.Restore(before))
			p.N++
		}, `"bat" (1v1): gametest_test.steps` + kept},
		"through a batch": {func(v *cave) {
			var batch walkers
			v.tick(func() { batch = slices.Collect(v.walkers.Batches())[0] }, v.sleep, func() { batch.Steps[0].N++ })
		}, `"rat" (2v1): gametest_test.steps` + kept},
		"through Value": {func(v *cave) {
			v.tick(func() {
				bag, _ := entity.Value[pouch](v.w, v.bat)
				bag.Items[0]++
			})
		}, "gametest_test.pouch" + kept + ", or through a slice or map of a copy from entity.Value"},
		"through a read field, beside a declared write": {func(v *cave) {
			v.tick(func() {
				entity.Get[steps](v.w, v.bat).N++
				slices.Collect(v.watchers.Batches())[0].Steps[1].N++
			})
		}, `"rat" (2v1): gametest_test.steps was written through a field tagged cache:"read"`},
		"to a batch's IDs": {func(v *cave) {
			v.tick(func() { slices.Reverse(slices.Collect(v.walkers.Batches())[0].ID) })
		}, "the []entity.ID field of a batch was written"},
	} {
		t.Run(name, func(t *testing.T) {
			v := newCave(t)
			c.play(v)
			if err := v.Step(1); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want a failure with %q", err, c.want)
			}
		})
	}
}

func TestValidPointersPassTheAudit(t *testing.T) {
	for name, play := range map[string]func(*cave){
		"in a handler, whatever it changes": func(v *cave) {
			v.tick(func() {
				p := entity.Get[steps](v.w, v.bat)
				v.sleep()
				sleep := entity.Get[asleep](v.w, v.bat)
				v.c.Fail(v.RemoveEntity(v.rat))
				v.c.Fail(entity.Remove[steps](v.w, v.bat))
				v.c.Fail(entity.Set(v.w, v.bat, steps{}))
				eventbus.Publish(v.EventBus(), squeak{})
				p.N, sleep.Depth = 1, 1
			})
		},
		"between ticks, across all that changes no structure": func(v *cave) {
			eventbus.Subscribe(v.EventBus(), func(squeak) { v.walk() })
			v.c.Fail(entity.Set(v.w, v.bat, steps{-2}))
			p := entity.Get[steps](v.w, v.bat)
			v.walk()
			eventbus.Publish(v.EventBus(), squeak{})
			v.c.Fail(v.w.Insert(v.bat, pouch{}))
			must.Get(v.Snapshot())
			v.Hash()
			p.N++
		},
		"through Get, during a loop that reads": func(v *cave) {
			v.tick(func() {
				for range v.watchers.Batches() {
					entity.Get[steps](v.w, v.bat).N++
				}
			})
		},
		"in Parallel": func(v *cave) { v.tick(func() { v.walkers.Parallel(func(b walkers) { b.Steps[0].N++ }) }) },
		"in Do":       func(v *cave) { v.Do(func() { entity.Get[steps](v.w, v.bat).N++ }) },
		"to a copy that is then Set": func(v *cave) {
			v.tick(func() {
				bag, _ := entity.Value[pouch](v.w, v.bat)
				bag.Items[0]++
				v.c.Fail(entity.Set(v.w, v.bat, bag))
				v.c.Fail(entity.Set(v.w, v.bat, steps{1}))
			})
		},
		"before a restore": func(v *cave) {
			entity.Get[steps](v.w, v.bat).N++
			before := must.Get(v.Snapshot())
			v.tick(v.walk)
			entity.Get[steps](v.w, v.bat).N++
			v.c.Fail(v.Restore(before))
		},
	} {
		t.Run(name, func(t *testing.T) {
			v := newCave(t)
			play(v)
			gametest.Step(t, v.Game, 2)
			gametest.Component(t, v.Game, "bat", steps{1})
		})
	}
}
