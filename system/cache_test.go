package system_test

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

func TestBatchesAreAlignedAndNeverEmpty(t *testing.T) {
	type view struct {
		Armour []Armour `cache:"read,optional"`
		IDs    []entity.ID
		Health []Health
		_      []Frozen `cache:"without"`
	}
	g := newGame(t)
	cache, _ := newCache[view](t, g, "a")
	plain, armoured := spawnHealths(g, 5000), spawnHealths(g, 300, Armour{7})
	frozen := spawnHealths(g, 10, Frozen{})
	must.Get(g.Spawn("s", Armour{}))
	must.Get(g.AddEntity(Health{}))
	must.OK(t, g.RemoveEntity(spawnHealths(g, 1, Damage{})[0]))

	var visited []entity.ID
	for b := range cache.Batches() {
		if n := len(b.IDs); n == 0 || len(b.Health) != n || cap(b.Health) != n || b.Armour != nil && len(b.Armour) != n {
			t.Fatalf("a batch has %d IDs, %d healths and %d armours", n, len(b.Health), len(b.Armour))
		}
		for i, id := range b.IDs {
			if _, has := entity.Value[Armour](g.World(), id); has != (b.Armour != nil) || &b.Health[i] != entity.Get[Health](g.World(), id) {
				t.Fatalf("the row of %v holds other components", id)
			}
		}
		visited = append(visited, b.IDs...)
	}
	gametest.Equal(t, g, "order of IDs", visited, slices.Collect(cache.IDs()))
	gametest.Equal(t, g, "entities", slices.Concat(plain, armoured), slices.Sorted(slices.Values(visited)))
	gametest.Equal(t, g, "Len", 5300, cache.Len())
	gametest.Equal(t, g, "Has", []bool{true, false, false}, []bool{cache.Has(plain[0]), cache.Has(frozen[0]), cache.Has(0)})
}

type numbered[T any] struct{ N int }

func TestACacheHasAnyNumberOfFields(t *testing.T) {
	type wide struct {
		A []numbered[[1]int]
		B []numbered[[2]int]
		C []numbered[[3]int]
		D []numbered[[4]int]
		E []numbered[[5]int]
		F []numbered[[6]int]
		G []numbered[[7]int]
		H []numbered[[8]int]
		I []numbered[[9]int]
		J []numbered[[10]int]
		K []numbered[[11]int]
		L []numbered[[12]int]
		M []numbered[[13]int]
	}
	var components []any
	for field := range reflect.TypeFor[wide]().Fields() {
		v := reflect.New(field.Type.Elem()).Elem()
		v.Field(0).SetInt(int64(len(components) + 1))
		components = append(components, v.Interface())
	}
	var got []int
	g := newGame(t, gametest.Entity("e", components...), gametest.System(system.Each("wide", func(_ system.Computation, w wide) {
		got = append(got, w.A[0].N, w.H[0].N, w.I[0].N, w.M[0].N)
	})))
	tick(t, g)
	gametest.Equal(t, g, "values", []int{1, 8, 9, 13}, got)
}

func TestPointersStayValidUntilTheLoopEnds(t *testing.T) {
	for _, inTick := range []bool{false, true} {
		g := newGame(t)
		cache, c := newCache[living](t, g, "a")
		ids, w := spawnHealths(g, 3), g.World()
		loop := func() {
			for b := range cache.Batches() {
				p := entity.Get[Health](w, ids[1])
				spawnHealths(g, 10_000)
				must.OK(t, entity.Set(w, ids[1], Armour{}), w.SetParent(ids[2], ids[1]), c.RemoveEntity(ids[0]))
				added := entity.Get[Armour](w, ids[1])
				for _, id := range spawnHealths(g, 1000) {
					must.OK(t, entity.Set(w, id, Armour{}))
				}
				must.OK(t, entity.Set(w, ids[1], Frozen{}))
				p.Points, added.Points, b.Health[2].Points = 7, 8, 9
			}
		}
		if inTick {
			tick(t, g, loop)
		} else {
			loop()
		}
		gametest.Equal(t, g, "written", []int{7, 8, 9},
			[]int{entity.Get[Health](w, ids[1]).Points, entity.Get[Armour](w, ids[1]).Points, entity.Get[Health](w, ids[2]).Points})
		gametest.Equal(t, g, "entities", 11_002, cache.Len())
	}
}

func TestLookupsSeeChangesAtOnceAndCachesBeforeTheNextSystem(t *testing.T) {
	g := newGame(t)
	cache, c := newCache[living](t, g, "a")
	ids := spawnHealths(g, 2)
	var spawned entity.ID
	must.OK(t, g.AddSystem("s", on("change", func(*system.Context, system.Computation) {
		spawned = must.Get(c.Spawn(Health{5}))
		must.OK(t, c.RemoveEntity(ids[0]), entity.Remove[Health](c.World(), ids[1]))
		gametest.Equal(t, g, "spawned", &Health{5}, entity.Get[Health](c.World(), spawned))
		gametest.Equal(t, g, "Has", []bool{true, false, false}, []bool{cache.Has(spawned), cache.Has(ids[0]), cache.Has(ids[1])})
		gametest.Equal(t, g, "Len agrees with a loop", len(slices.Collect(cache.IDs())), cache.Len())
	})))
	var next []entity.ID
	must.OK(t, g.AddSystem("s", on("next", func(*system.Context, system.Computation) { next = slices.Collect(cache.IDs()) })))
	tick(t, g)
	gametest.Equal(t, g, "the next system's entities", []entity.ID{spawned}, next)
}

func TestLeavingALoopEarlyLocksNothing(t *testing.T) {
	g := newGame(t)
	cache, c := newCache[living](t, g, "a")
	spawnHealths(g, 2)
	spawnHealths(g, 2, Armour{})
	loops := func() {
	outer:
		for range cache.Batches() {
			for range cache.Changed() {
				break
			}
			for range cache.IDs() {
				must.Get(c.Spawn(Health{}))
				break outer
			}
		}
	}
	for range 1000 {
		tick(t, g, loops)
	}
	loops()
	func() {
		defer func() { gametest.Equal(t, g, "panic", any("out"), recover()) }()
		for range cache.Batches() {
			panic("out")
		}
	}()
	spawnHealths(g, 1)
	gametest.Equal(t, g, "entities", 1006, cache.Len())
	must.Get(g.Snapshot())
}

func TestHandlersMayCompeteForOneEnemy(t *testing.T) {
	g := newGame(t)
	enemy, removals := spawnHealths(g, 1)[0], 0
	eventbus.Subscribe(g.EventBus(), func(entity.Removed) { removals++ })
	var errs [3]error
	tick(t, g,
		func() { errs[0] = g.RemoveEntity(enemy) },
		func() { errs[1] = g.RemoveEntity(enemy) },
		func() { errs[2] = entity.Set(g.World(), enemy, Frozen{}) })
	if removals != 1 || errs[0] != nil || !errors.Is(errs[1], entity.ErrDead) || !errors.Is(errs[2], entity.ErrDead) {
		t.Errorf("%d removals, errors %v", removals, errs)
	}
}

func TestOnEnterAndOnLeaveFollowTheCache(t *testing.T) {
	for _, inTick := range []bool{false, true} {
		g := newGame(t)
		cache, _ := newCache[living](t, g, "a")
		id, w := spawnHealths(g, 1)[0], g.World()
		var heard []string
		cache.OnEnter(func(id entity.ID) { heard = append(heard, fmt.Sprint("enter ", entity.Get[Health](w, id))) })
		cache.OnLeave(func(id entity.ID) { heard = append(heard, fmt.Sprint("leave ", entity.Get[Health](w, id))) })
		for _, step := range []struct {
			name string
			do   func() error
			want string
		}{
			{"there already", func() error { return nil }, "enter &{0}"},
			{"other component", func() error { return entity.Set(w, id, Armour{}) }, ""},
			{"component removed", func() error { return entity.Remove[Health](w, id) }, "leave <nil>"},
			{"component added", func() error { return entity.Set(w, id, Health{1}) }, "enter &{1}"},
			{"deregistered", func() error { return g.DeregisterEntity("s", "a", id) }, "leave &{1}"},
			{"registered", func() error { return g.RegisterEntity("s", "a", id) }, "enter &{1}"},
			{"left", func() error { return g.Leave("s", id) }, "leave &{1}"},
			{"entered", func() error { return g.Enter("s", id) }, "enter &{1}"},
			{"spawned", func() error { _, err := g.Spawn("s", Health{2}); return err }, "enter &{2}"},
			{"removed", func() error { return g.RemoveEntity(id) }, "leave &{1}"},
			{"restarted", func() error { return g.RestartScene("s") }, "leave &{2}"},
		} {
			if inTick {
				tick(t, g, func() { must.OK(t, step.do()) })
			} else {
				must.OK(t, step.do())
			}
			if got := strings.Join(heard, ", "); got != step.want {
				t.Errorf("%s, in a tick %v: heard %q, want %q", step.name, inTick, got, step.want)
			}
			heard = nil
		}
	}
}

func TestAnEntityThatComesAndGoesInOneHandlerIsBalanced(t *testing.T) {
	g := newGame(t)
	cache, c := newCache[living](t, g, "a")
	old := spawnHealths(g, 2)
	inside := map[entity.ID]int{}
	cache.OnEnter(func(id entity.ID) { inside[id]++ })
	cache.OnLeave(func(id entity.ID) { inside[id]-- })
	tick(t, g, func() {
		w := c.World()
		must.OK(t, c.RemoveEntity(must.Get(c.Spawn(Health{}))), entity.Remove[Health](w, must.Get(c.Spawn(Health{}))))
		must.OK(t, entity.Remove[Health](w, old[0]), entity.Set(w, old[0], Health{}))
		must.OK(t, entity.Remove[Health](w, old[1]), c.RemoveEntity(old[1]))
	})
	maps.DeleteFunc(inside, func(_ entity.ID, n int) bool { return n == 0 })
	gametest.Equal(t, g, "inside", map[entity.ID]int{old[0]: 1}, inside)
}
