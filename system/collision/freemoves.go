package collision

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/character"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

// A free move is one that meets nothing: the body makes its whole step. Most moves in a top-down game are free, and
// need no character controller. The results are the controller's to the bit, so any move that is in doubt goes to the controller.

// freeMover finds and makes the free moves of one scene's bodies. A pass has three stages:
//
//  1. fatten gives each body a fat AABB, from which the broad phase lists its neighbours. The controller uses those lists too.
//  2. examine, on all cores if there are many bodies, rules out the bodies that are carried, standing, teleported or near solid tiles.
//  3. tryMove, as each body's turn comes, tests its neighbours where they then are, and makes the move.
type freeMover struct {
	bodies    *bodySystem
	colliders *colliderSet
	cache     *system.Cache[bodyColumns]

	disabled *controllerOnly

	batches    []bodyBatch
	used       int       // how many of the batches this pass has
	examineOne func(int) // examine; it is kept here so that no tick allocates a closure
}

// bodyColumns has the same entities as [movingBodies], in the same order.
type bodyColumns struct {
	ID       []entity.ID
	Velocity []motion.Velocity
	Body     []Body
	Local    []transform.Transform2d `cache:"read"` // written by ID, so that a body at rest does not count as changed
	Gravity  []motion.Gravity        `cache:"read,optional"`
	_        []Collider
	_        []renderdata.Tilemap `cache:"without"`
}

// bodyBatch is a batch of bodies, and all that examining it writes.
type bodyBatch struct {
	bodyColumns
	plans []movePlan       // by row
	hull  narrowphase.Hull // scratch
}

// movePlan is the move that a body would make if nothing were in its way.
type movePlan struct {
	collider       *broadphase.Collider // nil if the move is known not to be free
	velocity, step spatial.Vec32        // after gravity; unlike an mgl32.Vec2, a struct can stay in registers
	clearance      character.Clearance  // the swept AABB that must hold no solid
	hasNeighbours  bool                 // other than tile maps
}

// controllerOnly turns off a game's free moves and neighbour lists. Only the test that compares the two ways sets it.
type controllerOnly bool

func newFreeMover(b *bodySystem) *freeMover {
	f := &freeMover{bodies: b, colliders: b.colliders, cache: system.NewCache[bodyColumns](b.c)}
	f.examineOne, f.disabled = f.examine, entity.Transient[controllerOnly](b.c.World())
	return f
}

// begin runs the first two stages. isExclusive reports whether no other running scene has a body, and so its whole batch.
func (f *freeMover) begin(delta float32, isExclusive func(entity.ID) bool) {
	f.used = 0
	for columns := range f.cache.Batches() {
		grow.To(&f.batches, f.used)
		batch := &f.batches[f.used]
		f.used++
		batch.bodyColumns, batch.plans = columns, grow.Resized(batch.plans, len(columns.ID))
		if !bool(*f.disabled) && isExclusive(columns.ID[0]) {
			f.fatten(batch, delta)
		} else {
			clear(batch.plans)
		}
	}
	f.colliders.FindNeighbours()
	grow.To(&f.colliders.clearCells, len(f.colliders.Slots()))
	runJobs(f.bodies.c, f.cache.Len(), f.used, f.examineOne)
}

// end lets go of the pass's neighbour lists, and of its batches, which point into the world's storage.
func (f *freeMover) end() {
	f.colliders.ClearNeighbours()
	for i := range f.used {
		f.batches[i].bodyColumns = bodyColumns{}
	}
}

func (f *freeMover) fatten(batch *bodyBatch, delta float32) {
	for row, id := range batch.ID {
		c, plan, velocity := f.colliders.Find(id), &batch.plans[row], vec32(&batch.Velocity[row].Linear)
		if batch.Gravity != nil {
			velocity = vec32(new(batch.Gravity[row].Apply(batch.Velocity[row].Linear, delta)))
		}
		step := velocity.Mul(delta)
		plan.collider, plan.velocity, plan.step = c, velocity, step
		if c == nil || c.Empty {
			plan.collider = nil
			continue
		}
		// The tolerance is an overestimate, so that the fat AABB holds what the controller will search.
		size, at := c.PartSize(), c.Position().Abs()
		tolerance := float64(2 * narrowphase.Epsilon32 * (at.X + at.Y + size))
		if length := math.Sqrt(float64(step.Dot(step))); length <= MaxCoordinate { // not NaN
			f.colliders.SetFatMargin(c, float32(character.SearchMargin(float64(length*1.001), size, tolerance, batch.Body[row].TopDown)))
		}
	}
}

// examine clears the collider of each plan in a batch that cannot be free, whatever the other bodies do, and measures the clearance for the rest.
func (f *freeMover) examine(i int) {
	batch := &f.batches[i]
	for row := range batch.plans {
		plan := &batch.plans[row]
		if mayBeFree := plan.collider != nil && f.isUndisturbed(batch, row) && f.measureClearance(batch, row) && f.scanNeighbours(plan); !mayBeFree {
			plan.collider = nil
		}
	}
}

// isUndisturbed reports whether a body is valid, and nothing but its own velocity has moved it or will.
func (f *freeMover) isUndisturbed(batch *bodyBatch, row int) bool {
	body, plan, at := &batch.Body[row], &batch.plans[row], vec32(&batch.Local[row].Position)
	return body.Floor.Other == 0 && body.Footing.Known && vec32(&body.Footing.Position) == at && batch.Velocity[row].Angular == 0 &&
		plan.collider.Position() == at.Float64() && f.bodies.c.World().Parent(batch.ID[row]) == 0 &&
		math.Abs(float64(plan.velocity.X))+math.Abs(float64(plan.velocity.Y)) <= MaxCoordinate &&
		(body.Up == mgl32.Vec2{} && !body.MaxSlope.IsSet() || body.Validate() == nil)
}

// noOffset is the lastPose.Centre of a circle that is centred on its body.
var noOffset = optional.XY(0, 0)

// measureClearance sets a plan's clearance. It reports false if the body has several parts, if a change of its
// shape, scale or rotation has moved its centre, or if its neighbour list does not cover the clearance.
func (f *freeMover) measureClearance(batch *bodyBatch, row int) bool {
	body, plan := &batch.Body[row], &batch.plans[row]
	c, centre := plan.collider, noOffset
	bounds := spatial.PointRect(c.Position()).Grow(float64(c.CircleRadius))
	if c.CircleRadius == 0 {
		proxy, sole := f.colliders.SoleProxy(c)
		part := f.colliders.primitiveOf(proxy)
		if !sole || isBareSegment(&part) {
			return false
		}
		batch.hull.Set(&part, c.Pose())
		bounds, centre = batch.hull.Bounds(), optional.XY(batch.hull.Centre().Sub(c.Position()).Vec2().Elem())
	}
	return f.bodies.history.centreOf(c.ID) == centre &&
		plan.clearance.Set(bounds, c.Position(), plan.step.Float64(), plan.velocity.Float64(), body.TopDown && body.Up == mgl32.Vec2{}) &&
		f.colliders.KnowsNeighbours(c, plan.clearance.Area)
}

// scanNeighbours sets a plan's hasNeighbours, and reports whether its clearance has no solid tile.
func (f *freeMover) scanNeighbours(plan *movePlan) bool {
	set, c := f.colliders, plan.collider
	slot, _ := set.SlotOf(c.ID)
	plan.hasNeighbours = false
	for proxy := range set.Neighbours(c) {
		if m := set.OwnerOf(proxy); !m.IsTilemap {
			plan.hasNeighbours = true
		} else if c.LayersMatch(&m.Filter) && set.tilesMayOverlap(proxy, plan.clearance.Area, plan.clearance.Depth, &set.clearCells[slot]) {
			return false
		}
	}
	return true
}

// tryMove makes the move of the body in a row if that is free, and reports whether it did.
func (f *freeMover) tryMove(batch *bodyBatch, row int) bool {
	b, plan := f.bodies, &batch.plans[row]
	c := plan.collider
	if c == nil || !f.isClearOfNeighbours(plan) || len(b.fast.pushesOf(c.ID)) > 0 {
		return false
	}
	state := b.stateOf(c.ID)
	if state.started {
		return false
	}
	// These are the writes of moveAndSlide and of mover.publish, for a move that touches nothing.
	body, from := &batch.Body[row], vec32(&batch.Local[row].Position)
	to := from.Add(plan.step.Add(spatial.Vec32{})) // adding 0 turns -0 into 0, as the controller does
	body.Floor = Touch{}
	body.Wall = Touch{}
	body.Ceiling = Touch{}
	body.Crushed, body.Footing.Passing, body.Footing.Anchor[0], body.Footing.Anchor[1] = false, body.Drop, 0, 0
	setVec2(&body.Footing.Position, to)
	setVec2(&batch.Velocity[row].Linear, plan.velocity)
	state.started, state.keptUp = true, true
	if to != from {
		setVec2(&b.local.Get(c.ID).Position, to)
		if state.moved = true; !f.colliders.Translate(c, to) {
			b.sync.rejectPose(c)
		}
		b.paths.nextBodySteps = append(b.paths.nextBodySteps, motion.Step{})
		step := &b.paths.nextBodySteps[len(b.paths.nextBodySteps)-1]
		step.ID = c.ID
		setVec2(&step.By, to.Sub(from))
	}
	b.history.record(c)
	return true
}

// vec32 and setVec2 go element by element. Copying a whole array that has just been written that way stalls the processor.
func vec32(v *mgl32.Vec2) spatial.Vec32 { return spatial.Vec32{X: v[0], Y: v[1]} }

func setVec2(to *mgl32.Vec2, v spatial.Vec32) { to[0], to[1] = v.X, v.Y }

// isClearOfNeighbours reports whether a body's clearance has no solid, and no sensor that the body might pass right through.
func (f *freeMover) isClearOfNeighbours(plan *movePlan) bool {
	set, c, step := f.colliders, plan.collider, plan.step.Float64()
	if !set.HasNeighbourList(c) { // something has come near since the list was made
		return false
	}
	if !plan.hasNeighbours {
		return true
	}
	for proxy := range set.Neighbours(c) {
		switch other := set.OwnerOf(proxy); {
		case other.IsTilemap: // examine has tested its tiles, and the list would be void if the map had moved since
		case !set.ProxyBounds(proxy).Overlaps(plan.clearance.Area) || !c.LayersMatch(&other.Filter):
		case other.Sensor && !narrowphase.WorthSweeping(step, set.SafeStep(c)):
		case !other.Sensor && c.CircleRadius > 0 && other.CircleRadius > 0 &&
			plan.clearance.PassesCircle(other.Position().Sub(c.Position()), step, float64(c.CircleRadius)+float64(other.CircleRadius)):
		default:
			return false
		}
	}
	return true
}
