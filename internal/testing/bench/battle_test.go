package bench

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

type (
	Health struct{ Points int }
	Strike struct {
		Target entity.ID
		Points int
	}
	ships struct {
		Transform []transform.Transform2d `cache:"read"`
		Velocity  []motion.Velocity
		_         []Health
	}
)

// battle is a whole game. A ship is a tree of ten sprites: a hull with a collider, which flies
// and turns, three arms, and two guns on each arm. They are on 8 layers and use 16 images.
// For each 1,000 entities, a tick has ten Strike events, and removes one entity and spawns another.
//
// Its shapes are "plain"; "spinning", where every part also turns by its own velocity; "boxes", whose
// colliders are not circles; "by-y", where ships are sorted by Y; and "tenth", whose view holds a tenth of them.
type battle struct {
	*game.Game
	display   *render.Display
	random    *rand.Rand
	halfSide  float32 // of the square in which ships fly
	prefabs   []*factories.Prefab
	ships     []entity.ID
	toReplace int // how many entities are due to be replaced

	damaged, entered, replaced int
	drawStart                  time.Time // when the latest frame's tick ended and its draw list began
}

const (
	shipSize    = 10
	shipRadius  = 8
	shipSpacing = 40 // the side of the square that each ship has to itself, on average
	frameTime   = time.Second / 60
)

func newBattle(entities int, shape string) *battle {
	g := game.New(game.Seed(1))
	b := &battle{Game: g, display: render.DisplayOf(g.World()), random: rand.New(rand.NewPCG(1, 2))}
	b.ships = make([]entity.ID, entities/shipSize)
	b.halfSide = shipSpacing * float32(math.Sqrt(float64(len(b.ships)))) / 2
	b.makePrefabs(shape)
	check(g.AddScene(scene.New("battle", scene.Populate(func(c *system.Context) error {
		for i := range b.ships {
			b.ships[i] = b.spawnShip(c)
		}
		return nil
	}))))
	for _, s := range []system.System{
		system.Each("bounce", b.bounce), system.New("rules", b.rules), motion.System(), collision.System(), render.System(),
	} {
		check(g.AddSystem("battle", s))
	}
	view := 2 * (b.halfSide + shipSpacing)
	if shape == "tenth" {
		view = 2 * b.halfSide / float32(math.Sqrt(10))
	}
	b.display.Resize(1080, 1080)
	must.Get(g.Spawn("battle", transform.Transform2d{}, render.Camera2d{Zoom: optional.Of(1080 / view)}))
	check(g.ActivateScene("battle"))
	must.Get(b.display.Draw(g, frameTime/2)) // so that frames fall between ticks
	// Replace nearly every ship, so that nothing lies in memory in the order of creation.
	for range 60 {
		b.toReplace = entities / 20
		b.frame()
	}
	return b
}

func (b *battle) makePrefabs(shape string) {
	var file bytes.Buffer
	check(png.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8))))
	assets := fstest.MapFS{}
	for i := range 16 {
		assets[fmt.Sprint(i, ".png")] = &fstest.MapFile{Data: file.Bytes()}
	}
	b.display.Assets = assets
	part := func(x, y float32, layers int) *factories.Prefab {
		p := factories.NewPrefab(transform.Transform2d{Position: mgl32.Vec2{x, y}},
			transform.DrawLayer(b.random.IntN(layers)), render.Sprite{Image: fmt.Sprint(b.random.IntN(16), ".png")})
		if shape == "spinning" {
			p = p.Variant(motion.Velocity{Angular: b.between(3)})
		}
		return p
	}
	for range 64 {
		arm := func(x, y float32) *factories.Prefab { return part(x, y, 3).With(part(2, 2, 3), part(2, -2, 3)) }
		hull := part(0, 0, 4).Variant(Health{}, motion.Velocity{}, collision.Collider{Shape: collision.Circle(shipRadius)})
		switch shape {
		case "boxes":
			hull = hull.Variant(collision.Collider{Shape: collision.Box(2*shipRadius, 1.5*shipRadius)})
		case "by-y":
			hull = hull.Variant(render.YSort{})
		}
		b.prefabs = append(b.prefabs, hull.With(arm(5, 0), arm(-3, 4), arm(-3, -4)))
	}
}

func (b *battle) between(most float32) float32 { return (2*b.random.Float32() - 1) * most }

func (b *battle) spawnShip(c *system.Context) entity.ID {
	id := must.Get(b.prefabs[b.random.IntN(len(b.prefabs))].Spawn(c.Home()))
	entity.Get[transform.Transform2d](c.World(), id).Position = mgl32.Vec2{b.between(b.halfSide), b.between(b.halfSide)}
	*entity.Get[motion.Velocity](c.World(), id) = motion.Velocity{Linear: mgl32.Vec2{b.between(60), b.between(60)}, Angular: b.between(3)}
	return id
}

func (b *battle) bounce(_ system.Computation, s ships) {
	for i := range s.Transform {
		at, v := &s.Transform[i].Position, &s.Velocity[i].Linear
		for axis := range 2 {
			if at[axis]*at[axis] > b.halfSide*b.halfSide && at[axis]*v[axis] > 0 {
				v[axis] = -v[axis]
			}
		}
	}
}

func (b *battle) rules(c *system.Context) error {
	health := entity.Of[Health](c.World())
	system.On(c, func(system.Computation) {
		for range len(b.ships) / 10 {
			system.Emit(c, Strike{b.ships[b.random.IntN(len(b.ships))], 1})
		}
		for b.toReplace += len(b.ships) / 100; b.toReplace >= shipSize; b.toReplace -= shipSize {
			i := b.random.IntN(len(b.ships))
			check(c.RemoveEntity(b.ships[i]))
			b.ships[i] = b.spawnShip(c)
			b.replaced += shipSize
		}
	})
	system.On(c, func(system.Render) { b.drawStart = time.Now() })
	system.On(c, func(e Strike) {
		health.Get(e.Target).Points -= e.Points
		b.damaged++
	})
	system.On(c, func(e collision.Entered) {
		health.Get(e.ID).Points--
		b.entered++
	})
	return nil
}

// frame runs one tick and makes the draw list, and returns the number of sprites in that.
func (b *battle) frame() (sprites int) {
	for _, batch := range must.Get(b.display.Draw(b, frameTime+1)).Batches {
		sprites += len(batch.Quads)
	}
	return sprites
}
