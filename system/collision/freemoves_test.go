package collision_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// bodyFixture is a random level of bodies among tiles, sensors and moving solids, in which the game keeps interfering.
type bodyFixture struct {
	*level
	random *rand.Rand
	origin vec
	bodies []entity.ID
	others []entity.ID // the colliders that are not bodies
	tiles  entity.ID
}

const fixtureSide = 16 * 14

func newBodyFixture(t tester, seed uint64) *bodyFixture {
	c := &bodyFixture{level: newLevel(t), random: rand.New(rand.NewPCG(seed, 0))}
	c.must(c.AddSystem("level", system.New("log", func(ctx *system.Context) error {
		logEvents[collision.Entered](c.level, ctx)
		logEvents[collision.Exited](c.level, ctx)
		logEvents[collision.Landed](c.level, ctx)
		logEvents[collision.HitWall](c.level, ctx)
		logEvents[collision.HitCeiling](c.level, ctx)
		return nil
	})))
	c.origin = pick(c.random, vec{}, vec{-100, 100}, vec{5000.3, -70000})
	rows, kinds := make([]string, 14), pick(c.random, "#", "##-", "##/\\-o")
	for y := range rows {
		for x := range 14 {
			switch {
			case x%13 == 0 || y%13 == 0:
				rows[y] += "#"
			case c.random.IntN(12) == 0:
				rows[y] += string(pick(c.random, []byte(kinds)...))
			default:
				rows[y] += "."
			}
		}
	}
	floor := tiles(rows...)
	floor.Tilesets[0].Tiles = floor.Tilesets[0].Tiles[:min(len(kinds), 4)] // only the last sort of level has tiles with shapes
	c.tiles = c.spawn(pose{Position: c.origin}, floor)
	for range 1 + c.random.IntN(6) {
		collider := collision.Collider{Shape: c.shape(), Sensor: c.random.IntN(2) == 0, OneWay: c.random.IntN(8) == 0}
		c.others = append(c.others, c.spawn(pose{Position: c.place()}, collider, motion.Velocity{Linear: c.heading()}))
	}
	for range 10 + c.random.IntN(50) {
		c.bodies = append(c.bodies, c.newBody())
	}
	return c
}

func logEvents[E any](l *level, c *system.Context) {
	system.On(c, func(e E) { l.log = append(l.log, fmt.Sprintf("%T%v", e, e)) })
}

func pick[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

func (c *bodyFixture) place() vec {
	return c.origin.Add(vec{float32(24 + c.random.IntN(fixtureSide-48)), -float32(24 + c.random.IntN(fixtureSide-48))})
}

func (c *bodyFixture) heading() vec {
	v := randomHeading(c.random)
	return pick(c.random, v, v, v, v, v.Mul(0.01), v.Mul(0.0003), v.Mul(12), vec{v[0], 0}, vec{0, v[1]}, vec{})
}

func (c *bodyFixture) shape() collision.Shape {
	circle := collision.Circle(pick[float32](c.random, 2, 5, 5, 4.7))
	twoParts := collision.Shape{Parts: []collision.Shape{circle, collision.Box(3, 9).At(4, 0)}}
	triangle := collision.Shape{Points: []vec{{-4, -3}, {5, -3}, {0.1, 6}}}
	return pick(c.random, circle, circle, circle, circle, collision.Box(8, 12), collision.Box(8, 8), circle.At(1, 2), triangle, twoParts)
}

func (c *bodyFixture) newBody() entity.ID {
	oneIn := func(n int) bool { return c.random.IntN(n) == 0 }
	body, collider := collision.Body{TopDown: !oneIn(4), Drop: oneIn(10)}, collision.Collider{Shape: c.shape(), Sensor: oneIn(15)}
	if oneIn(8) {
		body.Up, body.MaxSlope = vec{1, 2}, optional.Of(1.5)
	}
	if oneIn(8) {
		collider.Layer, collider.Mask = collision.Only(2), collision.Only(1)
	}
	components := []any{pose{Position: c.place()}, collider, body, motion.Velocity{Linear: c.heading()}}
	if !body.TopDown {
		components = append(components, gravity)
	}
	id := c.spawn(components...)
	if oneIn(12) {
		c.spawn(entity.ChildOf(id), at(9, 0), collision.Collider{Shape: collision.Box(4, 4), Sensor: oneIn(2)})
	}
	return id
}

// interfere steers some bodies, and changes one thing that a free move must notice.
func (c *bodyFixture) interfere() {
	for range len(c.bodies) / 10 {
		get[motion.Velocity](c.level, pick(c.random, c.bodies...)).Linear = c.heading()
	}
	switch id := pick(c.random, c.bodies...); c.random.IntN(16) {
	case 0:
		get[pose](c.level, id).Position = c.place()
	case 1:
		get[pose](c.level, id).Rotation = transform.Degrees(float32(c.random.IntN(360)))
	case 2:
		get[pose](c.level, id).Scale = pick(c.random, transform.Scaled(1.5, 1.5), transform.Scaled(-1, 1), transform.Scaled(1, 2))
	case 3:
		get[collision.Collider](c.level, id).Shape = c.shape()
	case 4:
		get[motion.Velocity](c.level, id).Angular = pick[float32](c.random, 0, 3)
	case 5:
		get[pose](c.level, c.tiles).Position[0] += pick[float32](c.random, 0, 0, 0.5, -3)
	case 11:
		get[render.Tilemap](c.level, c.tiles).Set(1+c.random.Int32N(12), 1+c.random.Int32N(12), pick[render.Cell](c.random, 0, 1))
	case 6, 7:
		get[pose](c.level, pick(c.random, c.others...)).Position = c.place()
	case 8, 9, 10: // a centre that jumps may cross a wall
		get[collision.Collider](c.level, id).Shape = collision.Circle(2).At(pick(c.random, vec{}, vec{26, 0}, vec{0, -26}).Elem())
	}
}

func (c *bodyFixture) state(id entity.ID) string {
	return fmt.Sprintf("%+v %+v %+v", value[pose](c.level, id), value[motion.Velocity](c.level, id), c.body(id))
}

func TestFreeMovesAndNeighbourListsGiveTheControllersResults(t *testing.T) {
	for seed := range uint64(25) {
		quick, plain := newBodyFixture(t, seed), newBodyFixture(t, seed)
		collision.UseControllerOnly(plain.World())
		for tick := range 60 {
			for _, c := range []*bodyFixture{quick, plain} {
				c.log = c.log[:0]
				c.interfere()
				c.step(1)
			}
			for _, id := range quick.bodies {
				if got, want := quick.state(id), plain.state(id); got != want {
					t.Fatalf("seed %d, tick %d: %v is\n%s, want\n%s", seed, tick, id, got, want)
				}
			}
			if !slices.Equal(quick.log, plain.log) {
				t.Fatalf("seed %d, tick %d: the events are\n%v, want\n%v", seed, tick, quick.log, plain.log)
			}
		}
	}
}

func TestABodyThatCreepsAgainstTilesTouchesThem(t *testing.T) {
	for speed := float32(1); speed > 1e-9; speed /= 8 {
		l := newLevel(t)
		l.spawn(pose{}, tiles("..#"))
		id := l.spawn(at(27, -8), solid(collision.Circle(5)), collision.Body{TopDown: true}, motion.Velocity{})
		l.step(2)
		if l.run(id, speed); !l.body(id).OnWall() || l.position(id) != (vec{27, -8}) {
			t.Errorf("at a speed of %v it is at %v, and OnWall is %v", speed, l.position(id), l.body(id).OnWall())
		}
	}
}

func TestOnlyTheBodiesThatMoveCountAsChanged(t *testing.T) {
	l, changed := newLevel(t), 0
	l.must(l.AddSystem("level", system.New("watch", func(c *system.Context) error {
		poses := system.NewCache[struct {
			Global []transform.GlobalTransform `cache:"read"`
		}](c)
		system.On(c, func(system.Computation) {
			changed = 0
			for batch := range poses.Changed() {
				changed += len(batch.Global)
			}
		})
		return nil
	})))
	for i := range 100 {
		l.spawn(at(float32(50*i), 0), solid(collision.Circle(5)), collision.Body{TopDown: true}, motion.Velocity{})
	}
	if l.step(5); changed != 0 {
		t.Errorf("%d bodies at rest count as changed", changed)
	}
}
