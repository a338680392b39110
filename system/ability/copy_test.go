package ability_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/ability"
)

// The copy gets the original's ID, so every handle in its components looks like its own.
func TestACopyInAnotherGameCountsForItself(t *testing.T) {
	from, to := newFixture(t), newFixture(t)
	torch := from.hero(ability.Lifetime{Ticks: 9}, ability.Alarm{Name: "hiss", Ticks: 5}, dash(3))
	from.trigger(torch, "dash")
	to.hero(from.World().Components(torch)...)
	to.step(10)
	to.expect("3 hero ready dash 1", "5 hero rang hiss", "9 hero expired")
}

func TestACopiedComponentLeavesOtherTimersAlone(t *testing.T) {
	for name, c := range map[string]struct {
		component any
		want      []string
	}{
		"Lifetime": {ability.Lifetime{Ticks: 9}, []string{"4 bell 1", "9 hero expired"}},
		"Alarm":    {ability.Alarm{Name: "hiss", Ticks: 9}, []string{"4 bell 1", "9 hero rang hiss"}},
		"cooling":  {ability.Abilities{{Name: "dash", Cooldown: 9, Spent: 1}}, []string{"4 bell 1", "9 hero ready dash 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			from, to := newFixture(t), newFixture(t)
			components := from.World().Components(from.hero(c.component))
			hero := to.hero()
			to.started(to.timers["a"].After(hero, 4, bell{1})) // it has the slot and the serial that the component names
			to.must(to.World().Insert(hero, components...))
			to.step(10)
			to.expect(c.want...)
		})
	}
}

func TestComponentsPutBackOnTheirEntityLeaveItsTimersAlone(t *testing.T) {
	f := newFixture(t)
	hero := f.hero(ability.Lifetime{Ticks: 9})
	components := f.World().Components(hero)
	f.started(f.timers["a"].After(hero, 4, bell{1}))
	f.must(f.World().Insert(hero, components...), f.Transfer(hero, "a", "b"), f.SwitchScene("a", "b"))
	f.step(10)
	f.expect("4 bell 1", "9 hero expired")
	if _, has := entity.Value[ability.Lifetime](f.World(), must.Get(f.AddEntity(components...))); !has {
		t.Error("the components of a removed entity do not spawn")
	}
}
