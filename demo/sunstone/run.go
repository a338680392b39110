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

// Runner is a platformer's character controller. It runs and jumps as the entity's input.Controller says,
// whether the player or code drives that. It jumps with the abilities "jump" and "wall jump", if the entity has them.
type Runner struct {
	Speed, Jump float32 // in pixels a second

	Facing  float32 // 1 for right, -1 for left
	Sliding bool    // down a wall
	Rising  bool    // in a jump that releasing the button would cut short

	// These count ticks down to zero.
	Coyote  int // coyote time: a jump still works just after leaving a ledge
	Buffer  int // jump buffer: a jump pressed just before landing is kept until then
	Kicked  int // after a wall jump, steering is off
	Stunned int // all input is ignored
}

// How running feels. Speeds are in pixels a second.
const (
	coyoteTicks, bufferTicks, wallJumpTicks = 6, 7, 9

	floorAccel, airAccel = 20, 13 // the greatest change of speed in a tick
	jumpCut              = 0.45   // the fraction of upward speed that is kept when the button is released
	slideSpeed           = 55
	wallJumpX, wallJumpY = 130, 290
	wallReach            = 9 // from the runner's middle, so a wall need not be pressed against

	dropSway = 0.5 // how far to one side a stick may be and still drop through a plank, since no thumb pushes straight down
)

type runnerCache struct {
	ID         []entity.ID
	Runner     []Runner
	Velocity   []motion.Velocity
	Body       []collision.Body
	Controller []input.Controller `cache:"read"`
}

// running turns each [Runner]'s input into velocity.
func (s *services) running() system.System {
	sway := ifElse[float32](s.plain, 0, dropSway)
	return system.New("running", func(c *system.Context) error {
		cache := system.NewCache[runnerCache](c)
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				for i, id := range b.ID {
					r, v, body, in := &b.Runner[i], &b.Velocity[i].Linear, &b.Body[i], &b.Controller[i].Record
					if r.Stunned > 0 {
						in = &input.Record{}
					}
					r.updateTimers(body.OnFloor(), in.Pressed("jump"))
					r.steer(v, body, in.Value("x"))
					r.jump(c, id, v)
					if r.Rising && (v[1] <= 0 || !in.Down("jump")) {
						r.Rising, v[1] = false, min(v[1], v[1]*jumpCut)
					}
					body.Drop = in.Down("down") && mgl32.Abs(in.Value("x")) <= sway // so that a diagonal press does not drop through a plank
				}
			}
		})
		return nil
	})
}

func (r *Runner) updateTimers(onFloor, jumpPressed bool) {
	for _, ticks := range []*int{&r.Coyote, &r.Buffer, &r.Kicked, &r.Stunned} {
		*ticks = max(*ticks-1, 0)
	}
	if onFloor {
		r.Coyote, r.Kicked = coyoteTicks, 0
	}
	if jumpPressed {
		r.Buffer = bufferTicks
	}
}

// steer limits the speed of a wall slide, and accelerates towards the horizontal input x.
func (r *Runner) steer(v *mgl32.Vec2, body *collision.Body, x float32) {
	if r.Sliding = body.OnWall() && !body.OnFloor() && v[1] < 0 && x != 0; r.Sliding {
		v[1] = max(v[1], -slideSpeed)
	}
	if r.Kicked > 0 || r.Stunned > 0 && !body.OnFloor() {
		return
	}
	accel := ifElse[float32](body.OnFloor(), floorAccel, airAccel)
	v[0] += mgl32.Clamp(float32(x*r.Speed)-v[0], -accel, accel) // the conversion keeps the product from being fused
	if x != 0 {
		r.Facing = sign(x)
	}
}

// jump starts a buffered jump from the floor, or else from a wall, if one is possible.
func (r *Runner) jump(c *system.Context, id entity.ID, v *mgl32.Vec2) {
	if r.Buffer == 0 {
		return
	}
	if r.Coyote > 0 && ability.Use(c, id, "jump") {
		v[1] = r.Jump
	} else if side := wallBeside(c, id, r.Facing); side != 0 && ability.Use(c, id, "wall jump") {
		*v, r.Facing, r.Kicked = mgl32.Vec2{-side * wallJumpX, wallJumpY}, -side, wallJumpTicks
	} else {
		return
	}
	r.Coyote, r.Buffer, r.Rising = 0, 0, true
}

// wallBeside returns the side on which a wall is within reach, -1 or 1, or 0 for neither.
func wallBeside(c *system.Context, id entity.ID, facing float32) float32 {
	waist := worldPosition(c.World(), id).Add(mgl32.Vec2{0, 8})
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
	toe := fmath.AddScaled2(worldPosition(c.World(), id), mgl32.Vec2{8, 0}, side)
	_, hit := collision.SpaceOf(c).Raycast(toe.Add(mgl32.Vec2{0, 2}), toe.Sub(mgl32.Vec2{0, 4}), collision.Filter{Mask: collision.Only(ground)})
	return hit
}
