package sunstone

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/transform/fmath"
)

// Follower is a [Runner] whose Controller is driven by code, to follow a leader.
// If it falls behind for too long, it teleports to the leader in a puff of dust.
type Follower struct {
	Leader entity.ID
	Lost   int // consecutive ticks spent farther than lostDistance from the leader
}

const (
	followDistance = 20 // how near it comes, in pixels
	lostDistance   = 60 // in pixels
	lostTicks      = 70 // how long it may be lost before it teleports
)

type followerCache struct {
	ID         []entity.ID
	Follower   []Follower
	Controller []input.Controller
	Body       []collision.Body `cache:"read"`
}

// following drives each [Follower].
func (s *services) following() system.System {
	return system.New("following", func(c *system.Context) error {
		w, cache := c.World(), system.NewCache[followerCache](c)
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				for i, id := range b.ID {
					f := &b.Follower[i]
					goal := worldPosition(w, f.Leader)
					toGoal := goal.Sub(worldPosition(w, id))
					chase(c, id, &b.Controller[i], b.Body[i], toGoal)
					if f.Lost++; fmath.Len2(toGoal) < lostDistance {
						f.Lost = 0
					}
					if leader, _ := entity.Value[collision.Body](w, f.Leader); f.Lost > lostTicks && leader.OnFloor() {
						c.Fail(teleport(w, id, goal))
						s.puff(c, goal)
					}
				}
			}
		}, system.In(system.Input), system.Before(input.Name)) // so that it acts in this same tick
		return nil
	})
}

// chase presses the controls that a player would, to cover the offset toGoal.
func chase(c *system.Context, id entity.ID, pad *input.Controller, body collision.Body, toGoal mgl32.Vec2) {
	var x float32
	if mgl32.Abs(toGoal[0]) > followDistance || !body.OnFloor() && mgl32.Abs(toGoal[0]) > 4 {
		x = sign(toGoal[0])
	}
	pad.Steer("left", "right", x)
	blocked := body.OnWall() || toGoal[1] > -8 && !floorAhead(c, id, x)
	switch {
	case pad.Down("jump") && (body.OnFloor() || toGoal[1] < -8): // it has landed, or is high enough
		pad.Release("jump")
	case body.OnFloor() && x != 0 && blocked:
		pad.Press("jump")
	}
}
