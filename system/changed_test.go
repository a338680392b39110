package system_test

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// changed returns the entities that one full loop over Changed yields.
func changed(cache *system.Cache[readHealth]) (ids []entity.ID) {
	for b := range cache.Changed() {
		ids = append(ids, b.IDs...)
	}
	return ids
}

func TestChangedNeverMissesAWrite(t *testing.T) {
	type write = func(t *testing.T, g *game.Game, writer *system.Cache[living], id entity.ID)
	get := func(_ *testing.T, g *game.Game, _ *system.Cache[living], id entity.ID) {
		entity.Get[Health](g.World(), id).Points++
	}
	for name, write := range map[string]write{
		"Get": get,
		"Set": func(t *testing.T, g *game.Game, _ *system.Cache[living], id entity.ID) {
			must.OK(t, entity.Set(g.World(), id, Health{9}))
		},
		"Batches": func(_ *testing.T, _ *game.Game, writer *system.Cache[living], _ entity.ID) {
			for b := range writer.Batches() {
				b.Health[0].Points++
			}
		},
		"Changed": func(_ *testing.T, _ *game.Game, writer *system.Cache[living], _ entity.ID) {
			for b := range writer.Changed() {
				b.Health[0].Points++
			}
		},
		"Rearranged": func(_ *testing.T, _ *game.Game, writer *system.Cache[living], _ entity.ID) {
			for b := range writer.Rearranged() {
				b.Health[0].Points++
			}
		},
		"Parallel": func(_ *testing.T, _ *game.Game, writer *system.Cache[living], _ entity.ID) {
			writer.Parallel(func(b living) { b.Health[0].Points++ })
		},
		"then moved": func(t *testing.T, g *game.Game, _ *system.Cache[living], id entity.ID) {
			get(t, g, nil, id)
			must.OK(t, entity.Set(g.World(), id, Armour{}))
		},
		"then moved into a gap": func(t *testing.T, g *game.Game, writer *system.Cache[living], id entity.ID) {
			get(t, g, nil, id)
			must.OK(t, g.RemoveEntity(slices.Min(slices.Collect(writer.IDs()))))
		},
		"removed and added": func(t *testing.T, g *game.Game, _ *system.Cache[living], id entity.ID) {
			must.OK(t, entity.Remove[Health](g.World(), id), entity.Set(g.World(), id, Health{9}))
		},
	} {
		for _, when := range []string{"between ticks", "in the querying handler", "in the next handler"} {
			t.Run(name+" "+when, func(t *testing.T) {
				g := newGame(t)
				reader, _ := newCache[readHealth](t, g, "reader")
				writer, _ := newCache[living](t, g, "writer")
				id := spawnHealths(g, 5000)[4999]
				query, do := func() { changed(reader) }, func() { write(t, g, writer, id) }
				tick(t, g, query)
				switch when {
				case "between ticks":
					query()
					do()
				case "in the querying handler":
					tick(t, g, func() { query(); do() })
				default:
					tick(t, g, query, do)
				}
				must.OK(t, g.Step(3))
				gametest.Equal(t, g, "reported", true, slices.Contains(changed(reader), id))
			})
		}
	}
}

func TestChangedSeesAWriteThroughAPointerTakenBeforeTheLoop(t *testing.T) {
	g := newGame(t)
	reader, _ := newCache[readHealth](t, g, "reader")
	ids := spawnHealths(g, 1)
	tick(t, g, func() {
		p := entity.Get[Health](g.World(), ids[0])
		changed(reader)
		p.Points = 5
	})
	gametest.Equal(t, g, "reported", ids, changed(reader))
}

func TestChangedYieldsNothingWhileNothingIsWritten(t *testing.T) {
	g := newGame(t)
	cache, _ := newCache[living](t, g, "a")
	reader, _ := newCache[readHealth](t, g, "reader")
	id := spawnHealths(g, 3, Armour{})[0]
	var counts []int
	for range 3 {
		n := 0
		tick(t, g, func() {
			entity.Value[Health](g.World(), id)
			entity.Get[Armour](g.World(), id).Points++
			for range reader.Batches() {
				gametest.Equal(t, g, "entities", 3, len(slices.Collect(cache.IDs())))
			}
		}, func() {
			for b := range cache.Changed() {
				n += len(b.IDs)
			}
		})
		counts = append(counts, n)
	}
	gametest.Equal(t, g, "reported in each tick", []int{3, 0, 0}, counts)
}

func TestChangedRepeatsWhatALoopDidNotReach(t *testing.T) {
	g := newGame(t)
	reader, _ := newCache[readHealth](t, g, "reader")
	spawnHealths(g, 1)
	spawnHealths(g, 1, Armour{})
	tick(t, g, func() {
		for range reader.Changed() {
			break
		}
	})
	gametest.Equal(t, g, "reported", 2, len(changed(reader)))
}

func TestChangedSeesWhatARestoreRewrote(t *testing.T) {
	g := newGame(t)
	reader, _ := newCache[readHealth](t, g, "reader")
	ids := spawnHealths(g, 1)
	saved := must.Get(g.Snapshot())
	must.OK(t, entity.Set(g.World(), ids[0], Health{9}))
	tick(t, g, func() { changed(reader) })
	must.OK(t, g.Restore(saved))
	gametest.Equal(t, g, "reported", ids, changed(reader))
}

func TestChangedLeavesOutTheNeighboursOfSingleWrites(t *testing.T) {
	type placed struct {
		IDs    []entity.ID
		Health []Health                    `cache:"read"`
		Global []transform.GlobalTransform `cache:"read"`
	}
	for name, write := range map[string]func(*game.Game, []entity.ID) (want []entity.ID){
		"a component": func(g *game.Game, ids []entity.ID) []entity.ID {
			for _, id := range ids[2000:2003] {
				entity.Get[Health](g.World(), id).Points++
			}
			return ids[2000:2003]
		},
		"a transform": func(g *game.Game, ids []entity.ID) []entity.ID {
			entity.Get[transform.Transform2d](g.World(), ids[700]).Position[0]++
			return ids[700:701]
		},
		"a gap that is filled": func(g *game.Game, ids []entity.ID) []entity.ID {
			must.OK(t, g.RemoveEntity(ids[700]))
			return ids[4999:]
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			cache, _ := newCache[placed](t, g, "reader")
			ids := spawnHealths(g, 5000, transform.Transform2d{})
			var got []entity.ID
			query := func() {
				got = nil
				for b := range cache.Changed() {
					got = append(got, b.IDs...)
				}
			}
			tick(t, g, query)
			tick(t, g, query)
			want := write(g, ids)
			tick(t, g, query)
			gametest.Equal(t, g, "reported", want, got)
		})
	}
}
