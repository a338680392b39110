package sound

import (
	"cmp"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// hearLocalGame passes the events of a local game (see game.Local) to the controller.
// No local tick is run twice, so a local sound starts at once, even if it has Play.Confirmed.
func hearLocalGame(c *system.Context, ctl *controller) {
	ctl.local, ctl.scenes.current = c, false
	system.On(c, func(e Play) { c.Fail(ctl.playLocal(e)) })
	system.On(c, func(e Stop) { c.Fail(cmp.Or(ctl.stop(e, false), ctl.stop(e, true))) })
	system.On(c, func(e SetVolume) { c.Fail(cmp.Or(ctl.setVolume(e, false), ctl.setVolume(e, true))) })
	system.On(c, func(e SetPitch) { c.Fail(cmp.Or(ctl.setPitch(e, false), ctl.setPitch(e, true))) })
	system.On(c, func(e SetPan) { c.Fail(cmp.Or(ctl.setPan(e, false), ctl.setPan(e, true))) })
	hearScenes[scene.Paused](c, ctl)
	hearScenes[scene.Resumed](c, ctl)
	hearScenes[scene.Activated](c, ctl)
	system.On(c, func(e scene.Deactivated) {
		ctl.scenes.current = false
		ctl.sceneEnded(e.Scene, false, true)
	})

	// The sounds follow both worlds in each tick of the simulation. While a match waits, they must still follow the local one.
	var simulated uint64
	system.On(c, func(system.Computation) {
		if ctl.context.Ticks() == simulated {
			c.Fail(ctl.followWorld())
		}
		simulated = ctl.context.Ticks()
	}, system.In(system.React))
}

// playLocal is play for a local system. A loop on a simulated entity follows its anchor, whose ID no rollback gives to another entity.
func (c *controller) playLocal(e Play) error {
	err := c.checkScene(&e, true)
	if err == nil && e.Loop && c.world.Alive(e.Entity) {
		e.Entity, err = c.local.World().Anchor(e.Entity)
	}
	if err != nil {
		return err
	}
	e.Confirmed = false
	return c.play(e, true)
}

// stageOf returns the stage of the local game, or that of the simulation.
func (c *controller) stageOf(local bool) *scene.Stage {
	if local {
		return scene.StageOf(c.local)
	}
	return c.stage
}

// worldOf returns the local world if an entity is alive there, and otherwise the simulation.
func (c *controller) worldOf(id entity.ID) *entity.World {
	if c.local != nil && c.local.World().Alive(id) {
		return c.local.World()
	}
	return c.world
}
