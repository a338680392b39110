package ability_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/optional"
)

// modelComparison plays the same random moves on a game and on the model.
type modelComparison struct {
	*fixture
	t               *rapid.T
	model           model
	restoreSnapshot func()
}

func TestAbilitiesAndTimersAgreeWithAPolledModel(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		d := &modelComparison{fixture: newFixture(t), t: t, model: model{Scenes: []string{"a", "b", "menu"}, Running: []string{"a"}}}
		eventbus.Subscribe(d.EventBus(), func(e bell) {
			if i := e.Note; i < len(d.model.Entities) && d.World().Alive(d.model.Entities[i].ID) {
				ability.Use(d.contexts["a"], d.model.Entities[i].ID, "0")
			}
		})
		moves := []func(){
			d.tick, d.tick, d.tick, d.tick, d.spawn, d.spawn, d.remove, d.use, d.use, d.use, d.signalLanding, d.startTimer, d.startTimer,
			d.cancel, d.setLifetime, d.changeScenes, d.changeScenes, d.toggleScene, d.toggleScene, d.restart, d.save, d.restore,
		}
		for range 300 {
			moves[d.randomBelow(len(moves))]()
			d.expect(d.model.Log...)
			d.model.Log = nil
			for _, c := range d.model.Countdowns {
				if got := c.Timer.Remaining(d.World()); c.Timer.Serial != 0 && got != c.Left {
					t.Fatalf("%d ticks remain of %+v", got, c)
				}
			}
		}
	})
}

// randomBelow is uniform, where rapid's own integers favour the small.
func (d *modelComparison) randomBelow(n int) int {
	return int(uint32(rapid.Uint64().Draw(d.t, "roll")*0x9e3779b97f4a7c15>>32) % uint32(n))
}

func (d *modelComparison) randomScene() string {
	return d.model.Scenes[d.randomBelow(len(d.model.Scenes))]
}

func (d *modelComparison) withRandomEntity(do func(i int, t *modelEntity)) {
	var living []int
	for i, t := range d.model.Entities {
		if !t.Dead && t.ID != 0 {
			living = append(living, i)
		}
	}
	if len(living) > 0 {
		i := living[d.randomBelow(len(living))]
		do(i, &d.model.Entities[i])
	}
}

func (d *modelComparison) tick() {
	d.step(1)
	d.model.tick()
}

func (d *modelComparison) spawn() {
	t := modelEntity{Name: fmt.Sprint("e", len(d.model.Entities)), Scenes: []string{d.randomScene()}}
	for i := range 2 {
		t.Abilities = append(t.Abilities, ability.Ability{Name: fmt.Sprint(i), Cooldown: d.randomBelow(5), Charges: optional.OfInt(1 + d.randomBelow(3)), WaitFor: []string{"", "", "land"}[d.randomBelow(3)]})
	}
	var err error
	if d.randomBelow(3) == 0 {
		t.Owner = t.Scenes[0]
		t.ID, err = d.Spawn(t.Owner, entity.Name(t.Name), ability.Abilities(t.Abilities))
	} else if t.ID, err = d.AddEntity(entity.Name(t.Name), ability.Abilities(t.Abilities)); err == nil {
		err = d.Enter(t.Scenes[0], t.ID)
	}
	d.must(err)
	d.model.Entities = append(d.model.Entities, t)
}

func (d *modelComparison) remove() {
	d.withRandomEntity(func(i int, t *modelEntity) {
		d.must(d.RemoveEntity(t.ID))
		d.model.remove(i)
	})
}

func (d *modelComparison) use() {
	d.withRandomEntity(func(i int, t *modelEntity) {
		index := d.randomBelow(2)
		if d.trigger(t.ID, fmt.Sprint(index)); d.model.firstRunning(i) != "" {
			d.model.use(i, index)
		}
	})
}

func (d *modelComparison) signalLanding() {
	d.withRandomEntity(func(i int, t *modelEntity) {
		if d.signal(t.ID, "land"); d.model.firstRunning(i) != "" {
			d.model.signal(i)
		}
	})
}

func (d *modelComparison) startTimer() {
	in := d.randomScene()
	start := func(i int, t *modelEntity) {
		c, begin := modelCountdown{Entity: i, Left: 1 + d.randomBelow(6), Note: d.randomBelow(20)}, d.timers[in].After
		if d.randomBelow(3) == 0 {
			c.Every, begin = c.Left, d.timers[in].Every
		}
		c.Timer = d.started(begin(t.ID, c.Left, bell{c.Note}))
		d.model.start(c)
	}
	if d.randomBelow(3) > 0 {
		d.withRandomEntity(start)
		return
	}
	d.model.Entities = append(d.model.Entities, modelEntity{Owner: in, Scenes: []string{in}})
	start(len(d.model.Entities)-1, &modelEntity{})
}

func (d *modelComparison) cancel() {
	if len(d.model.Countdowns) == 0 {
		return
	}
	timer := d.model.Countdowns[d.randomBelow(len(d.model.Countdowns))].Timer
	want := timer.Serial != 0 && d.model.stop(func(c modelCountdown) bool { return c.Timer == timer })
	if got := d.timers[d.randomScene()].Cancel(timer); got != want {
		d.t.Fatalf("cancelling %v gave %v", timer, got)
	}
}

// setLifetime gives a lifetime, or replaces one. It ticks, which is when a replacement is noticed.
func (d *modelComparison) setLifetime() {
	d.withRandomEntity(func(i int, t *modelEntity) {
		if ticks := 1 + d.randomBelow(12); d.model.firstRunning(i) != "" {
			d.must(entity.Set(d.World(), t.ID, ability.Lifetime{Ticks: ticks}))
			d.model.stop(func(c modelCountdown) bool { return c.Entity == i && c.Lifetime })
			d.model.start(modelCountdown{Entity: i, Left: ticks, Lifetime: true})
			d.tick()
		}
	})
}

func without(list []string, s string) []string {
	return slices.DeleteFunc(list, func(o string) bool { return o == s })
}

func (d *modelComparison) changeScenes() {
	d.withRandomEntity(func(_ int, t *modelEntity) {
		switch from, to := d.randomScene(), d.randomScene(); {
		case !slices.Contains(t.Scenes, from):
			d.must(d.Enter(from, t.ID))
			t.Scenes = append(t.Scenes, from)
		case from == to:
			d.must(d.Leave(from, t.ID))
			t.Scenes = without(t.Scenes, from)
		default:
			d.must(d.Transfer(t.ID, from, to))
			if t.Scenes = append(without(without(t.Scenes, from), to), to); t.Owner == from {
				t.Owner = to
			}
		}
	})
}

func (d *modelComparison) toggleScene() {
	if id := d.randomScene(); !slices.Contains(d.model.Running, id) {
		d.must(d.ActivateScene(id))
		d.model.Running = append(d.model.Running, id)
	} else if d.randomBelow(2) == 0 {
		d.must(d.DeactivateScene(id))
		d.model.Running = without(d.model.Running, id)
	}
}

// restart restarts a scene, or replaces it with a new one.
func (d *modelComparison) restart() {
	id, replace := d.randomScene(), d.randomBelow(3) == 0
	for i := range d.model.Entities {
		if t := &d.model.Entities[i]; t.Owner == id {
			d.model.remove(i)
		} else if replace {
			t.Scenes = without(t.Scenes, id)
		}
	}
	if !replace {
		d.must(d.RestartScene(id))
		return
	}
	d.must(d.RemoveScene(id))
	d.addScene(id)
	d.model.Scenes, d.model.Running = append(without(d.model.Scenes, id), id), without(d.model.Running, id)
}

func (d *modelComparison) save() {
	snapshot, err := d.Snapshot()
	saved, err2 := entity.Copy(d.model)
	d.must(err, err2)
	hash, contexts, timers := d.Hash(), maps.Clone(d.contexts), maps.Clone(d.timers)
	d.restoreSnapshot = func() {
		d.model, err = entity.Copy(saved)
		d.contexts, d.timers = maps.Clone(contexts), maps.Clone(timers)
		if d.must(err, d.Restore(snapshot)); d.Hash() != hash {
			d.t.Fatal("the restore changed the hash")
		}
	}
}

func (d *modelComparison) restore() {
	if d.restoreSnapshot != nil {
		d.restoreSnapshot()
	}
}
