package portable_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// addMaze adds a scene of agents, enough for all cores to take part. It is apart from newGame, which the released files were made with.
func addMaze(t *testing.T, g *game.Game) {
	must.OK(t, g.AddScene(scene.New("maze", scene.Populate(populateMaze), scene.Systems(motion.System(), navigation.System(), system.New("masons", masons)))))
}

func populateMaze(c *system.Context) error {
	walls := render.Tilemap{CellSize: mgl32.Vec2{16, 16}, Tilesets: []render.Tileset{{Tiles: []render.Tile{{Solid: true}}}}}
	for range 300 {
		walls.Set(c.Rand().Int32N(48), c.Rand().Int32N(48), render.Cell(1+c.Rand().IntN(2)))
	}
	place := func() (x, y float32) { return c.Rand().Float32() * 768, c.Rand().Float32() * -768 }
	c.Must(c.Spawn(entity.Name("maze"), at(0.3, 0.7, 0), walls, navigation.Terrain{Tiles: map[uint32]navigation.Cost{2: 3}}))
	c.Must(c.Spawn(at(300, -300, 11), collision.Collider{Shape: collision.Capsule(mgl32.Vec2{}, mgl32.Vec2{70, 9}, 4.1)}, motion.MoveTo{To: mgl32.Vec2{200, -333}, Ticks: 170}))
	c.Must(c.Spawn(at(500, -200, 33), navigation.Terrain{Shape: collision.Ellipse(150, 70), Cost: 4}))
	prey := c.Must(c.Spawn(at(90, -90, 0), motion.Velocity{Linear: mgl32.Vec2{43, -37}}))
	raft := c.Must(c.Spawn(at(3, 4, 2)))
	for i := range 2200 {
		agent := navigation.Agent{Speed: 70 + float32(i%50)*3.3, Radius: 4.1 + float32(i%4)*0.9, Follow: prey, StopDistance: 21, Flying: i%31 == 0}
		x, y := place()
		parts := []any{at(x, y, 0)}
		switch i % 20 {
		case 0:
			agent.GoTo(mgl32.Vec2{-y, -x})
			agent.Acceleration, agent.Weight = optional.Of(310), optional.Of(2.7)
		case 1:
			agent.GoTo(mgl32.Vec2{601, -555})
		case 2:
			parts = append(parts, motion.Velocity{Linear: mgl32.Vec2{7.7, 3.1}}, entity.ChildOf(raft))
		}
		c.Must(c.Spawn(append(parts, agent)...))
	}
	return nil
}

// masons changes a tile now and then.
func masons(c *system.Context) error {
	count[navigation.Arrived](c, "arrival")
	system.On(c, func(system.Computation) {
		maze, _ := c.World().Named("maze")
		entity.Get[render.Tilemap](c.World(), maze).Set(c.Rand().Int32N(48), c.Rand().Int32N(48), render.Cell(c.Rand().IntN(2)))
	}, system.Every(5))
	return nil
}
