package navigation_test

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// busyStage has routes and flow fields that each take many ticks to find.
func busyStage(t *testing.T) *stage {
	s := newStage(t, room(24, 14, func(x, y int) bool { return x%6 == 0 && y%5 != 2 })...)
	s.spawn(navigation.Config{Work: optional.OfInt(900), CellSize: optional.Of(tile)})
	prey := s.spawn(entity.Name("prey"), at(centre(20, 2)))
	s.addAll(centre(1, 1), 10, navigation.Agent{Speed: 200, Radius: 4, Follow: prey, StopDistance: 20})
	s.addAll(centre(1, 9), 10, navigation.Agent{Speed: 200, Radius: 5, Goal: point(centre(15, 10)), Acceleration: optional.Of(900)})
	s.addBlock(centre(8, 3), 3, 9, 14, func(i int) navigation.Agent {
		return navigation.Agent{Speed: 150, Radius: 6, Goal: point(centre(21, float32(1+i)))}
	})
	s.add(centre(2, 6), navigation.Agent{Speed: 90, Radius: 3, Follow: prey}, motion.Velocity{Linear: mgl32.Vec2{0, 5}})
	return s
}

// disturb makes the edits that come before the game's next tick. They follow from its number alone.
// There are none for long spells, in which the scene becomes calm.
func (s *stage) disturb() {
	tick := s.Engine().Tick()
	r, w := rand.New(rand.NewPCG(tick, 1)), s.World()
	prey, alive := w.Named("prey")
	if tick%200 > 90 || tick > 300 {
		return
	}
	if alive {
		s.move(prey, s.position(prey).Add(mgl32.Vec2{0, -1}))
	}
	switch door, hasDoor := w.Named("door"); r.IntN(8) {
	case 0, 1, 2:
		s.setTile(6*(1+r.Int32N(2)), 1+r.Int32N(12), render.Cell(r.Uint32N(2)))
	case 3:
		if hasDoor {
			must.OK(s.t, s.RemoveEntity(door))
		} else {
			s.spawn(entity.Name("door"), at(centre(12, 7)), collision.Collider{Shape: collision.Box(6, 20)})
		}
	case 4:
		if hasDoor {
			s.move(door, centre(12, float32(r.IntN(12))))
		}
	}
	switch tick {
	case 40:
		s.spawn(at(centre(14, 6)), navigation.Terrain{Shape: collision.Circle(30), Cost: 5})
	case 50, 60: // parts the map, and joins it again
		for y := range int32(12) {
			s.setTile(18, 1+y, render.Cell(60-tick)/10)
		}
	case 70: // outside the grid, which must grow
		s.spawn(at(mgl32.Vec2{-500, 0}), collision.Collider{Shape: collision.Circle(9)})
	case 220:
		must.OK(s.t, s.RemoveEntity(prey))
	}
}

func TestARestoredOrLoadedGameGoesOnLikeTheOriginal(t *testing.T) {
	const ticks, ahead = 420, 12
	s := busyStage(t)
	var hashes []uint64
	var snapshots []*game.Snapshot
	var files [][]byte
	for range ticks + ahead {
		s.disturb() // before the snapshot, so that it holds edits which the system has yet to see
		snapshot, err := s.Snapshot()
		var file bytes.Buffer
		must.OK(t, err, save.Write(&file, s.Game), s.Step(1))
		hashes, snapshots, files = append(hashes, s.Hash()), append(snapshots, snapshot), append(files, file.Bytes())
	}
	if len(s.arrived) < 15 || len(s.unreachable) == 0 || len(s.lost) == 0 || hashes[0] == hashes[1] {
		t.Fatalf("too little happened: %d arrived, %d found no way and %d lost their prey", len(s.arrived), len(s.unreachable), len(s.lost))
	}
	replay := func(s *stage, from int, how string) {
		for tick := from; tick < from+ahead; tick++ {
			if s.step(1); s.Hash() != hashes[tick] {
				t.Fatalf("%s at tick %d, the game differs at tick %d", how, from, tick)
			}
			s.disturb()
		}
	}
	for _, from := range rand.New(rand.NewPCG(1, 2)).Perm(ticks) {
		must.OK(t, s.Restore(snapshots[from]))
		replay(s, from, "restored")
		loaded := newStage(t)
		loaded.tilemap = s.tilemap
		must.OK(t, loaded.AddTypes(motion.Velocity{}), save.Read(bytes.NewReader(files[from]), loaded.Game))
		replay(loaded, from, "loaded")
	}
}

func TestOneCoreAndManyGiveTheSameGame(t *testing.T) {
	play := func(cores int) uint64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		s := newStage(t, twoRooms(3)...)
		s.addBlock(centre(1, 1), 60, 3000, 6, func(i int) navigation.Agent {
			return navigation.Agent{Speed: 90, Radius: float32(2 + i%3), Goal: point(centre(40, float32(1+i%23)))}
		})
		s.step(60)
		return s.Hash()
	}
	if one, many := play(1), play(4); one != many {
		t.Errorf("the hashes are %x and %x", one, many)
	}
}
