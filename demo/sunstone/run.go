package sunstone

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform/fmath"
)

// Runner runs and jumps as its Controller says, whether the player or code drives that.
// It jumps with its abilities "jump" and "wall jump", if it has them.
type Runner struct {
	Speed, Jump float32 // in pixels a second

	Facing  float32 // 1 for right, -1 for left
	Sliding bool    // down a wall
	Rising  bool    // in a jump that letting go would cut short

	// These count ticks down to zero.
	Coyote  int // a jump still works, though the floor has just ended
	Buffer  int // a jump that was asked for too soon still waits
	Kicked  int // it flies from a wall, and cannot steer
	Stunned int // it does nothing that it is told
}

// How running feels. Speeds are in pixels a second.
const (
	coyoteTicks, bufferTicks, kickTicks = 6, 7, 9

	floorGrip, airGrip = 20, 13 // the change of speed in a tick
	jumpCut            = 0.45   // what letting go leaves of the rise
	slideSpeed         = 55
	kickAway, kickUp   = 130, 290
	wallReach          = 9 // from the runner's middle, so a wall need not be pressed against
)

type runners struct {
	ID         []entity.ID
	Runner     []Runner
	Velocity   []motion.Velocity
	Body       []collision.Body
	Controller []input.Controller `cache:"read"`
}

func running() system.System {
	return system.New("running", func(c *system.Context) error {
		cache := system.NewCache[runners](c)
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				for i, id := range b.ID {
					r, v, body, in := &b.Runner[i], &b.Velocity[i].Linear, &b.Body[i], &b.Controller[i].Record
					if r.Stunned > 0 {
						in = &input.Record{}
					}
					r.count(body.OnFloor(), in.Pressed("jump"))
					r.steer(v, body, in.Value("x"))
					r.jump(c, id, v)
					if r.Rising && (v[1] <= 0 || !in.Down("jump")) {
						r.Rising, v[1] = false, min(v[1], v[1]*jumpCut)
					}
					body.Drop = in.Down("down") && in.Value("x") == 0 // not by a slip of the thumb while running
				}
			}
		})
		return nil
	})
}

func (r *Runner) count(onFloor, asked bool) {
	for _, ticks := range []*int{&r.Coyote, &r.Buffer, &r.Kicked, &r.Stunned} {
		*ticks = max(*ticks-1, 0)
	}
	if onFloor {
		r.Coyote, r.Kicked = coyoteTicks, 0
	}
	if asked {
		r.Buffer = bufferTicks
	}
}

func (r *Runner) steer(v *mgl32.Vec2, body *collision.Body, x float32) {
	if r.Sliding = body.OnWall() && !body.OnFloor() && v[1] < 0 && x != 0; r.Sliding {
		v[1] = max(v[1], -slideSpeed)
	}
	if r.Kicked > 0 || r.Stunned > 0 && !body.OnFloor() {
		return
	}
	grip := pick[float32](body.OnFloor(), floorGrip, airGrip)
	v[0] += mgl32.Clamp(float32(x*r.Speed)-v[0], -grip, grip) // the conversion keeps the product from being fused
	if x != 0 {
		r.Facing = sign(x)
	}
}

func (r *Runner) jump(c *system.Context, id entity.ID, v *mgl32.Vec2) {
	if r.Buffer == 0 {
		return
	}
	if r.Coyote > 0 && ability.Use(c, id, "jump") {
		v[1] = r.Jump
	} else if side := wallBeside(c, id, r.Facing); side != 0 && ability.Use(c, id, "wall jump") {
		*v, r.Facing, r.Kicked = mgl32.Vec2{-side * kickAway, kickUp}, -side, kickTicks
	} else {
		return
	}
	r.Coyote, r.Buffer, r.Rising = 0, 0, true
}

// wallBeside returns the side on which a wall is within reach, or 0.
func wallBeside(c *system.Context, id entity.ID, facing float32) float32 {
	waist := place(c.World(), id).Add(mgl32.Vec2{0, 8})
	for _, side := range []float32{facing, -facing} {
		reach := fmath.AddScaled2(waist, mgl32.Vec2{wallReach, 0}, side)
		if _, hit := collision.SpaceOf(c).Raycast(waist, reach, collision.Filter{Mask: collision.Only(ground), Solid: true}); hit {
			return side
		}
	}
	return 0
}

// floorAhead reports whether there is something to stand on, a step to one side of an entity's feet.
func floorAhead(c *system.Context, id entity.ID, side float32) bool {
	toe := fmath.AddScaled2(place(c.World(), id), mgl32.Vec2{8, 0}, side)
	_, hit := collision.SpaceOf(c).Raycast(toe.Add(mgl32.Vec2{0, 2}), toe.Sub(mgl32.Vec2{0, 4}), collision.Filter{Mask: collision.Only(ground)})
	return hit
}
