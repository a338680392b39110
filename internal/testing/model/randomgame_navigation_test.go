package model_test

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

// Agents and walls are not in the entityList, since the edits of that would give them components which they refuse.

// hearAgents logs the events of agents, and lets them cause edits.
func (r *randomGame) hearAgents() {
	bus := r.g.EventBus()
	eventbus.Subscribe(bus, func(e navigation.Arrived) { r.react(e) }, eventbus.EveryRun())
	eventbus.Subscribe(bus, func(e navigation.Unreachable) { r.react(e) }, eventbus.EveryRun())
	eventbus.Subscribe(bus, func(e navigation.Lost) { r.react(e) }, eventbus.EveryRun())
}

func (r *randomGame) anyPlace() transform.Transform2d {
	return transform.Transform2d{Position: mgl32.Vec2{r.between(-12, 12), r.between(-12, 12)}}
}

// populateCrowd gives a scene a wall, and either one agent, which gets a route, or enough with one goal to share a flow field.
// The budget is so small that snapshots fall in the middle of searches.
func (r *randomGame) populateCrowd(c *system.Context) {
	c.Must(c.Spawn(navigation.Config{Work: optional.OfInt(300)}))
	wall := c.Must(c.Spawn(entity.Name("wall"), transform.Transform2d{}, collision.Collider{Shape: collision.Box(2, 14)}))
	agent := navigation.Agent{Speed: 90, Radius: 1, Follow: wall, Goal: optional.XY(9, 0)}
	for i := range 1 + 8*c.Rand().IntN(2) {
		c.Must(c.Spawn(entity.Name("agent"), transform.Transform2d{Position: mgl32.Vec2{-9, float32(i)}}, agent))
	}
}

// editCrowd makes one change to a wall or an agent.
func (r *randomGame) editCrowd() {
	if r.rendering {
		return
	}
	wall, _ := r.w.Named("wall")
	id, in := pick(r.rng, append(entity.With[navigation.Agent](r.w), 0)...), r.anyScene()
	r.logf("crowd edit with %v %v %s", wall, id, in)
	switch agent := entity.Get[navigation.Agent](r.w, id); r.IntN(6) {
	case 0:
		_, err := r.g.Spawn(in, entity.Name("wall"), r.anyPlace(), collision.Collider{Shape: collision.Box(r.between(1, 12), r.between(1, 12))})
		r.logResult("add a wall", err)
	case 1:
		r.logResult("remove", r.g.RemoveEntity(pick(r.rng, wall, id)))
	case 2:
		r.logResult("teleport", entity.Set(r.w, pick(r.rng, wall, id), r.anyPlace()))
	case 3:
		r.logResult("enter", r.g.Enter(in, id))
	default:
		if agent != nil {
			agent.GoTo(r.anyPlace().Position)
		}
	}
}
