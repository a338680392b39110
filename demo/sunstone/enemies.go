package sunstone

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform/fmath"
)

// Walker paces between walls and ledges.
type Walker struct {
	Speed   float32
	Charge  float32 // if not zero, its speed towards a player who is near and on its level
	Heading float32 // 1 for right, -1 for left
}

// Flyer flies a figure of eight round the place where it starts.
type Flyer struct {
	Swing  mgl32.Vec2 // how far it goes each way
	Period int        // in ticks
	Ticks  int        // how long it has flown
}

// enemy matches the target of a [Hurt] or a [Died] unless that is the player.
type enemy struct {
	_ *Player `cache:"without"`
}

const sightRange = 90 // how far off a walker notices the player

type walkerCache struct {
	ID       []entity.ID
	Walker   []Walker
	Velocity []motion.Velocity
	Body     []collision.Body `cache:"read"`
	Health   []Health         `cache:"read"`
}

// walking moves each [Walker]. One stands still while blocked or just damaged.
func walking() system.System {
	return system.New("walking", func(c *system.Context) error {
		w, cache := c.World(), system.NewCache[walkerCache](c)
		system.On(c, func(system.Computation) {
			target := worldPosition(w, playerID(w))
			for b := range cache.Batches() {
				for i, id := range b.ID {
					walker, body := &b.Walker[i], b.Body[i]
					speed, toTarget := walker.Speed, target.Sub(worldPosition(w, id))
					charging := walker.Charge > 0 && mgl32.Abs(toTarget[0]) < sightRange && mgl32.Abs(toTarget[1]) < 8
					if charging {
						speed = walker.Charge
					}
					if charging && mgl32.Abs(toTarget[0]) > 12 { // any nearer, and it would turn on every tick
						walker.Heading = sign(toTarget[0])
					}
					blocked := body.OnFloor() && (body.Wall.Normal[0]*walker.Heading < 0 || !floorAhead(c, id, walker.Heading))
					if blocked && !charging {
						walker.Heading = -walker.Heading
					}
					if blocked || b.Health[i].Safe > 0 {
						speed = 0
					}
					b.Velocity[i].Linear[0] = walker.Heading * speed
				}
			}
		})
		return nil
	})
}

type flyerCache struct {
	Flyer    []Flyer
	Velocity []motion.Velocity
}

// flying moves each [Flyer].
func flying() system.System {
	return system.Each("flying", func(e system.Computation, b flyerCache) {
		for i := range b.Flyer {
			f := &b.Flyer[i]
			from := f.offset()
			f.Ticks++
			b.Velocity[i].Linear = fmath.Mul2(f.offset().Sub(from), 1/e.Delta)
		}
	})
}

// offset returns how far the flyer is from its start. Its sines come from fmath, which gives the same bits on every processor.
func (f *Flyer) offset() mgl32.Vec2 {
	angle := 2 * math.Pi * float32(f.Ticks%f.Period) / float32(f.Period)
	return mgl32.Vec2{float32(f.Swing[0] * fmath.Sin(angle)), float32(f.Swing[1] * fmath.Sin(2*angle))}
}
