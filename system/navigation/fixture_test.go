package navigation_test

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

var pictureFolder = flag.String("pictures", "", "write pictures of the crowds to this folder")

const tile = 16

// The tiles of a floor plan.
const (
	wallTile render.Cell = 1 + iota
	mudTile
)

// stage is a game with one running scene, and the events that its navigation system has emitted.
type stage struct {
	*game.Game
	t       testing.TB
	c       *system.Context
	tilemap entity.ID
	agents  []entity.ID

	arrived, unreachable map[entity.ID]int
	lost                 []navigation.Lost
}

// newStage makes a scene from a floor plan, in which # is a wall and ~ is mud. With no rows it has no tile map.
func newStage(t testing.TB, plan ...string) *stage {
	s := &stage{Game: game.New(game.Seed(1)), t: t, arrived: map[entity.ID]int{}, unreachable: map[entity.ID]int{}}
	listen := system.New("listen", func(c *system.Context) error {
		s.c = c
		system.On(c, func(e navigation.Arrived) { s.arrived[e.ID]++ })
		system.On(c, func(e navigation.Unreachable) { s.unreachable[e.ID]++ })
		system.On(c, func(e navigation.Lost) { s.lost = append(s.lost, e) })
		return nil
	})
	must.OK(t, s.AddScene(scene.New("level", scene.Systems(navigation.System(), motion.System(), listen))), s.ActivateScene("level"))
	if len(plan) > 0 {
		s.tilemap = s.spawn(transform.Transform2d{}, tilemapOf(plan))
	}
	return s
}

func tilemapOf(plan []string) render.Tilemap {
	m := render.Tilemap{CellSize: mgl32.Vec2{tile, tile}, Tilesets: []render.Tileset{{Tiles: []render.Tile{{Solid: true}}}}}
	for y, row := range plan {
		for x, c := range row {
			m.Set(int32(x), int32(y), map[rune]render.Cell{'#': wallTile, '~': mudTile}[c])
		}
	}
	return m
}

// room returns the plan of a walled room, in which isWall adds more walls.
func room(width, height int, isWall func(x, y int) bool) []string {
	rows := make([]string, height)
	for y := range rows {
		row := []byte(strings.Repeat(".", width))
		for x := range row {
			if x == 0 || y == 0 || x == width-1 || y == height-1 || isWall != nil && isWall(x, y) {
				row[x] = '#'
			}
		}
		rows[y] = string(row)
	}
	return rows
}

// centre returns the middle of a tile of the plan.
func centre(x, y float32) mgl32.Vec2 { return mgl32.Vec2{(x + 0.5) * tile, -(y + 0.5) * tile} }

func at(p mgl32.Vec2) transform.Transform2d { return transform.Transform2d{Position: p} }

func point(p mgl32.Vec2) optional.Vec2 { return optional.XY(p.Elem()) }

func (s *stage) spawn(components ...any) entity.ID {
	s.t.Helper()
	id, err := s.Spawn("level", components...)
	must.OK(s.t, err)
	return id
}

func (s *stage) add(p mgl32.Vec2, agent navigation.Agent, more ...any) entity.ID {
	s.t.Helper()
	id := s.spawn(append(more, at(p), agent)...)
	s.agents = append(s.agents, id)
	return id
}

// addBlock adds agents in rows, rightwards and downwards from a corner.
func (s *stage) addBlock(corner mgl32.Vec2, columns, n int, spacing float32, agent func(i int) navigation.Agent) {
	for i := range n {
		s.add(corner.Add(mgl32.Vec2{float32(i % columns), -float32(i / columns)}.Mul(spacing)), agent(i))
	}
}

func (s *stage) step(ticks int) {
	s.t.Helper()
	must.OK(s.t, s.Step(ticks))
}

// until steps until done returns true, and returns the ticks that took. It fails the test after limit ticks.
func (s *stage) until(limit int, what string, done func() bool) int {
	s.t.Helper()
	for tick := 1; tick <= limit; tick++ {
		if s.step(1); done() {
			return tick
		}
	}
	s.picture("failed")
	late := s.agents[max(0, slices.IndexFunc(s.agents, func(id entity.ID) bool { return s.agent(id).Status == navigation.Moving }))]
	s.t.Fatalf("after %d ticks it is not so that %s: %d of %d have arrived, and one is %+v", limit, what, len(s.arrived), len(s.agents), s.agent(late))
	return 0
}

// untilAllArrive also fails the test on any tick on which an agent is in a wall.
func (s *stage) untilAllArrive(limit int) int {
	s.t.Helper()
	return s.until(limit, "all have arrived", func() bool {
		s.checkWalls()
		return len(s.arrived) == len(s.agents)
	})
}

func (s *stage) position(id entity.ID) mgl32.Vec2 {
	pose, _ := transform.Global(s.World(), id)
	return pose.Position2d()
}

func (s *stage) positions() (all []mgl32.Vec2) {
	for _, id := range s.agents {
		all = append(all, s.position(id))
	}
	return all
}

func (s *stage) agent(id entity.ID) navigation.Agent {
	agent, _ := entity.Value[navigation.Agent](s.World(), id)
	return agent
}

func (s *stage) edit(id entity.ID) *navigation.Agent {
	return entity.Get[navigation.Agent](s.World(), id)
}

func (s *stage) setTile(x, y int32, c render.Cell) {
	entity.Get[render.Tilemap](s.World(), s.tilemap).Set(x, y, c)
}

// checkWalls fails the test if an agent's circle is more than a rounding error inside a solid tile.
func (s *stage) checkWalls() {
	s.t.Helper()
	m, _ := entity.Value[render.Tilemap](s.World(), s.tilemap)
	for _, id := range s.agents {
		p, radius := s.position(id), s.agent(id).Radius
		left, top := m.CellAt(p.Add(mgl32.Vec2{-radius, radius}))
		right, bottom := m.CellAt(p.Add(mgl32.Vec2{radius, -radius}))
		for y := top; y <= bottom && s.tilemap != 0; y++ {
			for x := left; x <= right; x++ {
				r := m.CellRect(x, y)
				nearest := mgl32.Vec2{mgl32.Clamp(p[0], r.Min[0], r.Max[0]), mgl32.Clamp(p[1], r.Min[1], r.Max[1])}
				if m.At(x, y) == wallTile && p.Sub(nearest).Len() < radius-0.01 {
					s.t.Fatalf("on tick %d, agent %v of radius %v is at %v, inside tile (%d, %d)", s.Engine().Tick(), id, radius, p, x, y)
				}
			}
		}
	}
}

// worstOverlap returns the deepest overlap of two agents, as a fraction of the sum of their radii.
func (s *stage) worstOverlap() (worst float32) {
	all, radii := s.positions(), []float32{}
	for _, id := range s.agents {
		radii = append(radii, s.agent(id).Radius)
	}
	for i, p := range all {
		for j, q := range all[:i] {
			if touching := radii[i] + radii[j]; p[0]-q[0] < touching && q[0]-p[0] < touching {
				worst = max(worst, 1-p.Sub(q).Len()/touching)
			}
		}
	}
	return worst
}

// shakes counts reversals: the ticks on which an agent's step is against the one before, and both are long enough to see.
type shakes struct {
	last, step       []mgl32.Vec2
	reversals, steps int
}

func (k *shakes) watch(now []mgl32.Vec2) {
	const visible = 0.1 // of a pixel
	if k.last == nil {
		k.last, k.step = now, make([]mgl32.Vec2, len(now))
	}
	for i, p := range now {
		step := p.Sub(k.last[i])
		if step.Dot(k.step[i]) < 0 && step.Len() > visible && k.step[i].Len() > visible {
			k.reversals++
		}
		k.step[i] = step
	}
	k.last, k.steps = now, k.steps+len(now)
}

func (k *shakes) rate() float64 { return float64(k.reversals) / float64(k.steps) }

// picture draws the tiles and the agents, for a person to judge, if the test was given -pictures.
func (s *stage) picture(name string) {
	if *pictureFolder == "" {
		return
	}
	m, _ := entity.Value[render.Tilemap](s.World(), s.tilemap)
	picture := image.NewRGBA(image.Rect(0, 0, 800, 400))
	for y := range 400 {
		for x := range 800 {
			picture.Set(x, y, color.Gray{[...]uint8{255, 60, 200}[m.At(int32(x/tile), int32(y/tile))]})
		}
	}
	for _, id := range s.agents {
		p, a := s.position(id), s.agent(id)
		ink := color.RGBA{uint8(127 + 127*a.Velocity[0]/max(a.Speed, 1)), 0, uint8(127 - 127*a.Velocity[0]/max(a.Speed, 1)), 255}
		if a.Status == navigation.AtGoal {
			ink = color.RGBA{0, 150, 0, 255}
		}
		for turn := 0.0; turn < 2*math.Pi; turn += 0.02 {
			picture.Set(int(float64(p[0])+float64(a.Radius)*math.Cos(turn)), int(-float64(p[1])+float64(a.Radius)*math.Sin(turn)), ink)
		}
	}
	file, err := os.Create(filepath.Join(*pictureFolder, fmt.Sprintf("%s-%s.png", strings.ReplaceAll(s.t.Name(), "/", "-"), name)))
	must.OK(s.t, err)
	must.OK(s.t, png.Encode(file, picture), file.Close())
}

func (s *stage) tileAt(x, y int32) render.Cell {
	m, _ := entity.Value[render.Tilemap](s.World(), s.tilemap)
	return m.At(x, y)
}
