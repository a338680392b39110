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

// duel plays the same random moves on a game and on the model.
type duel struct {
	*rig
	t      *rapid.T
	m      model
	rewind func()
}

func TestAbilitiesAndTimersAgreeWithAPolledModel(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		d := &duel{rig: newRig(t), t: t, m: model{Scenes: []string{"a", "b", "menu"}, Running: []string{"a"}}}
		eventbus.Subscribe(d.EventBus(), func(e bell) {
			if i := e.Note; i < len(d.m.Things) && d.World().Alive(d.m.Things[i].ID) {
				ability.Use(d.contexts["a"], d.m.Things[i].ID, "0")
			}
		})
		moves := []func(){
			d.tick, d.tick, d.tick, d.tick, d.spawn, d.spawn, d.remove, d.use, d.use, d.use, d.land, d.time, d.time,
			d.cancel, d.doom, d.cross, d.cross, d.toggle, d.toggle, d.restart, d.save, d.restore,
		}
		for range 300 {
			moves[d.roll(len(moves))]()
			d.expect(d.m.Log...)
			d.m.Log = nil
			for _, c := range d.m.Counts {
				if got := c.Timer.Remaining(d.World()); c.Timer.Serial != 0 && got != c.Left {
					t.Fatalf("%d ticks remain of %+v", got, c)
				}
			}
		}
	})
}

// roll is uniform, where rapid's own integers favour the small.
func (d *duel) roll(n int) int {
	return int(uint32(rapid.Uint64().Draw(d.t, "roll")*0x9e3779b97f4a7c15>>32) % uint32(n))
}

func (d *duel) scene() string { return d.m.Scenes[d.roll(len(d.m.Scenes))] }

func (d *duel) withThing(do func(i int, t *thing)) {
	var living []int
	for i, t := range d.m.Things {
		if !t.Dead && t.ID != 0 {
			living = append(living, i)
		}
	}
	if len(living) > 0 {
		i := living[d.roll(len(living))]
		do(i, &d.m.Things[i])
	}
}

func (d *duel) tick() {
	d.step(1)
	d.m.tick()
}

func (d *duel) spawn() {
	t := thing{Name: fmt.Sprint("e", len(d.m.Things)), In: []string{d.scene()}}
	for i := range 2 {
		t.Skills = append(t.Skills, ability.Ability{Name: fmt.Sprint(i), Cooldown: d.roll(5), Charges: optional.OfInt(1 + d.roll(3)), WaitFor: []string{"", "", "land"}[d.roll(3)]})
	}
	var err error
	if d.roll(3) == 0 {
		t.Owner = t.In[0]
		t.ID, err = d.Spawn(t.Owner, entity.Name(t.Name), ability.Abilities(t.Skills))
	} else if t.ID, err = d.AddEntity(entity.Name(t.Name), ability.Abilities(t.Skills)); err == nil {
		err = d.Enter(t.In[0], t.ID)
	}
	d.must(err)
	d.m.Things = append(d.m.Things, t)
}

func (d *duel) remove() {
	d.withThing(func(i int, t *thing) {
		d.must(d.RemoveEntity(t.ID))
		d.m.kill(i)
	})
}

func (d *duel) use() {
	d.withThing(func(i int, t *thing) {
		skill := d.roll(2)
		if d.trigger(t.ID, fmt.Sprint(skill)); d.m.firstRunning(i) != "" {
			d.m.use(i, skill)
		}
	})
}

func (d *duel) land() {
	d.withThing(func(i int, t *thing) {
		if d.signal(t.ID, "land"); d.m.firstRunning(i) != "" {
			d.m.signal(i)
		}
	})
}

func (d *duel) time() {
	in := d.scene()
	start := func(i int, t *thing) {
		c, begin := count{Thing: i, Left: 1 + d.roll(6), Note: d.roll(20)}, d.timers[in].After
		if d.roll(3) == 0 {
			c.Every, begin = c.Left, d.timers[in].Every
		}
		c.Timer = d.started(begin(t.ID, c.Left, bell{c.Note}))
		d.m.start(c)
	}
	if d.roll(3) > 0 {
		d.withThing(start)
		return
	}
	d.m.Things = append(d.m.Things, thing{Owner: in, In: []string{in}})
	start(len(d.m.Things)-1, &thing{})
}

func (d *duel) cancel() {
	if len(d.m.Counts) == 0 {
		return
	}
	timer := d.m.Counts[d.roll(len(d.m.Counts))].Timer
	want := timer.Serial != 0 && d.m.stop(func(c count) bool { return c.Timer == timer })
	if got := d.timers[d.scene()].Cancel(timer); got != want {
		d.t.Fatalf("cancelling %v gave %v", timer, got)
	}
}

// doom gives a lifetime, or replaces one. It ticks, which is when a replacement is noticed.
func (d *duel) doom() {
	d.withThing(func(i int, t *thing) {
		if ticks := 1 + d.roll(12); d.m.firstRunning(i) != "" {
			d.must(entity.Set(d.World(), t.ID, ability.Lifetime{Ticks: ticks}))
			d.m.stop(func(c count) bool { return c.Thing == i && c.Fatal })
			d.m.start(count{Thing: i, Left: ticks, Fatal: true})
			d.tick()
		}
	})
}

func without(list []string, s string) []string {
	return slices.DeleteFunc(list, func(o string) bool { return o == s })
}

func (d *duel) cross() {
	d.withThing(func(_ int, t *thing) {
		switch from, to := d.scene(), d.scene(); {
		case !slices.Contains(t.In, from):
			d.must(d.Enter(from, t.ID))
			t.In = append(t.In, from)
		case from == to:
			d.must(d.Leave(from, t.ID))
			t.In = without(t.In, from)
		default:
			d.must(d.Transfer(t.ID, from, to))
			if t.In = append(without(without(t.In, from), to), to); t.Owner == from {
				t.Owner = to
			}
		}
	})
}

func (d *duel) toggle() {
	if id := d.scene(); !slices.Contains(d.m.Running, id) {
		d.must(d.ActivateScene(id))
		d.m.Running = append(d.m.Running, id)
	} else if d.roll(2) == 0 {
		d.must(d.DeactivateScene(id))
		d.m.Running = without(d.m.Running, id)
	}
}

// restart restarts a scene, or replaces it with a new one.
func (d *duel) restart() {
	id, replace := d.scene(), d.roll(3) == 0
	for i := range d.m.Things {
		if t := &d.m.Things[i]; t.Owner == id {
			d.m.kill(i)
		} else if replace {
			t.In = without(t.In, id)
		}
	}
	if !replace {
		d.must(d.RestartScene(id))
		return
	}
	d.must(d.RemoveScene(id))
	d.addScene(id)
	d.m.Scenes, d.m.Running = append(without(d.m.Scenes, id), id), without(d.m.Running, id)
}

func (d *duel) save() {
	snapshot, err := d.Snapshot()
	saved, err2 := entity.Copy(d.m)
	d.must(err, err2)
	hash, contexts, timers := d.Hash(), maps.Clone(d.contexts), maps.Clone(d.timers)
	d.rewind = func() {
		d.m, err = entity.Copy(saved)
		d.contexts, d.timers = maps.Clone(contexts), maps.Clone(timers)
		if d.must(err, d.Restore(snapshot)); d.Hash() != hash {
			d.t.Fatal("the restore changed the hash")
		}
	}
}

func (d *duel) restore() {
	if d.rewind != nil {
		d.rewind()
	}
}
