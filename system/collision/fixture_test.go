package collision_test

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

type (
	vec  = mgl32.Vec2
	pose = transform.Transform2d
)

// tester is what testing.T, testing.B and rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// level is a game with one running scene, "level", at 60 ticks a second.
type level struct {
	*game.Game
	t     tester
	space *collision.Space
	log   []string
}

func newLevel(t tester) *level {
	l := &level{Game: game.New(game.Seed(1)), t: t}
	l.space = l.addScene("level")
	l.must(l.ActivateScene("level"))
	return l
}

// addScene adds collision before motion, since their order must not matter.
func (l *level) addScene(id string) (space *collision.Space) {
	l.must(l.AddScene(scene.New(id)), l.AddSystem(id, system.New("space", func(c *system.Context) error {
		space = collision.SpaceOf(c)
		return nil
	})), l.AddSystem(id, collision.System()), l.AddSystem(id, motion.System()))
	return space
}

func (l *level) must(errs ...error) {
	l.t.Helper()
	if err := errors.Join(errs...); err != nil {
		l.t.Fatalf("%v", err)
	}
}

func (l *level) spawn(components ...any) entity.ID {
	l.t.Helper()
	id, err := l.Spawn("level", components...)
	l.must(err)
	return id
}

func (l *level) step(ticks int) {
	l.t.Helper()
	l.must(l.Step(ticks))
}

func at(x, y float32) pose { return pose{Position: vec{x, y}} }

// perTick returns the velocity that moves an entity by (x, y) in each tick.
func perTick(x, y float32) motion.Velocity { return motion.Velocity{Linear: vec{60 * x, 60 * y}} }

// gravity speeds up a fall by a quarter of a unit per tick in each tick.
var gravity = motion.Gravity{Acceleration: vec{0, -900}}

func solid(shape collision.Shape) collision.Collider { return collision.Collider{Shape: shape} }

// block spawns a solid between two corners.
func (l *level) block(left, bottom, right, top float32, more ...any) entity.ID {
	return l.spawn(append([]any{at((left+right)/2, (bottom+top)/2), solid(collision.Box(right-left, top-bottom))}, more...)...)
}

// hero spawns a 16 by 16 body under gravity. Later components replace earlier ones of the same type.
func (l *level) hero(x, y float32, more ...any) entity.ID {
	return l.spawn(append([]any{at(x, y), solid(collision.Box(16, 16)), collision.Body{}, motion.Velocity{}, gravity}, more...)...)
}

func get[T any](l *level, id entity.ID) *T { return entity.Get[T](l.World(), id) }

func value[T any](l *level, id entity.ID) T {
	v, _ := entity.Value[T](l.World(), id)
	return v
}

func (l *level) position(id entity.ID) vec {
	g, _ := transform.Global(l.World(), id)
	return g.Position2d()
}

func (l *level) body(id entity.ID) collision.Body { return value[collision.Body](l, id) }

func (l *level) velocity(id entity.ID) vec { return value[motion.Velocity](l, id).Linear }

// run sets the horizontal speed, in units a tick, and steps once.
func (l *level) run(id entity.ID, speed float32) {
	l.t.Helper()
	get[motion.Velocity](l, id).Linear[0] = 60 * speed
	l.step(1)
}

// record logs every event, with the entities' names.
func (l *level) record() {
	note := func(what string, id, other entity.ID) {
		l.log = append(l.log, strings.TrimSpace(fmt.Sprintln(l.Engine().Tick(), l.World().Name(id), what, l.World().Name(other))))
	}
	eventbus.Subscribe(l.EventBus(), func(e collision.Entered) { note("entered", e.ID, e.Other) })
	eventbus.Subscribe(l.EventBus(), func(e collision.Exited) { note("exited", e.ID, e.Other) })
	eventbus.Subscribe(l.EventBus(), func(e collision.Landed) { note("landed on", e.ID, e.Other) })
	eventbus.Subscribe(l.EventBus(), func(e collision.HitWall) { note("hit", e.ID, e.Other) })
	eventbus.Subscribe(l.EventBus(), func(e collision.HitCeiling) { note("bumped", e.ID, e.Other) })
}

func (l *level) expectLog(want ...string) {
	l.t.Helper()
	if got, want := strings.Join(l.log, "; "), strings.Join(want, "; "); got != want {
		l.t.Fatalf("the events were\n%s\nwant\n%s", got, want)
	}
	l.log = nil
}

func near(a, b vec, within float32) bool { return a.Sub(b).Len() <= within }

func (l *level) expectAt(id entity.ID, want vec, within float32) {
	l.t.Helper()
	if got := l.position(id); !near(got, want, within) {
		l.t.Fatalf("tick %d: at %v, want %v", l.Engine().Tick(), got, want)
	}
}

// tiles returns a map of cells 16 wide from rows of '#' (solid), '-' (one-way), '/' and '\' (ramps), 'o' (a ball) and '.' (scenery).
func tiles(rows ...string) render.Tilemap {
	m := render.Tilemap{CellSize: vec{16, 16}, Tilesets: []render.Tileset{{Tiles: []render.Tile{
		{ID: 0, Solid: true},
		{ID: 1, OneWay: true},
		{ID: 2, Shapes: []render.TileShape{{Points: []vec{{0, 0}, {16, 0}, {16, 16}}}}},
		{ID: 3, Shapes: []render.TileShape{{Points: []vec{{8, 8}}, Radius: 30}}},
	}}}}
	cells := map[rune]render.Cell{'#': 1, '-': 2, '/': 3, '\\': 3 | render.FlipX, 'o': 4, '.': 5}
	for y, row := range rows {
		for x, r := range row {
			m.Set(int32(x), int32(y), cells[r])
		}
	}
	return m
}
