package sound

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/half"
	"github.com/diorama/diorama/system/internal/intrinsic"
)

// Name is the name of the system.
const Name = "sound"

// System returns a system that plays the [Source] components of its scene, and hears through its [Listener] components.
// Adding it to any scene also does [Install].
//
// In a scene's local half it also plays the sources of the simulated scene, which then needs no sound system of its own.
func System() system.System { return system.New(Name, setupScene) }

func setupScene(c *system.Context) error {
	c.RefusePhase()
	addSceneCaches(c)
	if half.PresentsForSimulation(c, Name) {
		addSceneCaches(c.Simulation())
	}
	return Install(scene.StageOf(c))
}

// Install makes a game act on [Play] and this package's other events, whether they are
// emitted, published or posted, and whichever scenes run. Pass a game's Stage.
// A second call does nothing. A scene that has sources or listeners needs [System] instead.
//
// Given the stage of a local game, it makes both that game and its simulation act on the events. No load or rollback affects a local sound.
func Install(stage *scene.Stage) error { return stage.Install(system.New(Name, setup)) }

// setup sets up the installed system of a game or of its local game. The two share one [controller], which the first of them makes.
func setup(c *system.Context) error {
	simulation := c.Simulation()
	shared := entity.Transient[*controller](simulation.World())
	if *shared == nil {
		*shared = newController(simulation)
		intrinsic.InEveryRun(simulation, func() { hearSimulation(simulation, *shared) })
	}
	if simulation != c {
		hearLocalGame(c, *shared)
	}
	return nil
}

// hearSimulation passes the simulation's events to the controller.
func hearSimulation(c *system.Context, ctl *controller) {
	rollbacks := &rollbacks{context: c, voices: ctl.voices, newest: c.Ticks()}
	system.On(c, func(e Play) {
		c.Fail(ctl.checkScene(&e, false))
		rollbacks.replayed(&e)
	})
	hearRequests(c, ctl, false, system.Outside())
	hearRequests(c, ctl, true, system.Confirmed())
	system.On(c, func(e Play) { rollbacks.confirmed(&e) }, system.Confirmed())
	system.On(c, rollbacks.endUndoneLoops, system.Confirmed())

	hearScenes[scene.Paused](c, ctl)
	hearScenes[scene.Resumed](c, ctl)
	hearScenes[scene.Activated](c, ctl)
	system.On(c, func(scene.Deactivated) { ctl.scenes.current = false })
	// After a load, sounds end before the game's handlers of Restored play theirs, and sources are read after those have run.
	system.On(c, func(e system.Restored) {
		if ctl.scenes.current, ctl.rolledBack = false, e.Rollback; e.Rollback {
			rollbacks.begin()
		} else {
			rollbacks.newest = c.Ticks()
			ctl.loaded()
		}
	})
	system.On(c, func(e system.Restored) {
		if !e.Rollback {
			c.Fail(ctl.scenesChanged())
		}
	}, system.In(system.React))
	system.On(c, func(system.Render) {
		if !ctl.scenes.current { // a scene has ended, and no tick has run since, as while the engine is paused
			c.Fail(ctl.followWorld())
		}
	})

	var pendingFrames float64 // the fraction of a frame that is carried over from one tick to the next
	system.On(c, func(e system.Computation) {
		rollbacks.newest = e.Tick
		pendingFrames += float64(e.Delta) * SampleRate
		frames := int(pendingFrames)
		pendingFrames -= float64(frames)
		if clips := &ctl.mixer.clips; !clips.started {
			c.Fail(clips.start())
		}
		c.Fail(ctl.followWorld())
		c.Fail(ctl.mixer.tick(frames))
	}, system.In(system.React), system.Outside())
}

// hearRequests subscribes to the events that start, change and end sounds: for the sounds that have Play.Confirmed, or for the others.
func hearRequests(c *system.Context, ctl *controller, confirmed bool, when system.Option) {
	system.On(c, func(e Play) {
		if e.Confirmed == confirmed {
			c.Fail(ctl.play(e, false))
		}
	}, when)
	system.On(c, func(e Stop) { c.Fail(ctl.stop(e, confirmed)) }, when)
	system.On(c, func(e SetVolume) { c.Fail(ctl.setVolume(e, confirmed)) }, when)
	system.On(c, func(e SetPitch) { c.Fail(ctl.setPitch(e, confirmed)) }, when)
	system.On(c, func(e SetPan) { c.Fail(ctl.setPan(e, confirmed)) }, when)
	system.On(c, func(e scene.Deactivated) { ctl.sceneEnded(e.Scene, confirmed, false) }, when)
}

// hearScenes has the sounds follow an event that changes which scenes run. They do not follow
// it in a re-run, when the world is in the past and lacks the sources that have come since.
func hearScenes[E any](c *system.Context, ctl *controller) {
	system.On(c, func(E) { ctl.scenes.current = false })
	system.On(c, func(E) { c.Fail(ctl.scenesChanged()) }, system.Outside())
}
