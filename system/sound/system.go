package sound

import (
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// Name is the name of the system.
const Name = "sound"

// System returns a system that plays the [Source] components of its scene, and hears through its [Listener] components.
// Adding it to any scene also does [Install].
func System() system.System { return system.New(Name, setupScene) }

func setupScene(c *system.Context) error {
	c.RefusePhase()
	addSceneCaches(c)
	return Install(scene.StageOf(c))
}

// Install makes a game act on [Play] and this package's other events, whether they are
// emitted, published or posted, and whichever scenes run. Pass a game's Stage.
// A second call does nothing. A scene that has sources or listeners needs [System] instead.
func Install(stage *scene.Stage) error { return stage.Install(system.New(Name, setup)) }

// setup sets up the one system of a game that passes events to its [controller].
func setup(c *system.Context) error {
	ctl := newController(c)
	system.On(c, func(e Play) { c.Fail(ctl.play(e)) })
	system.On(c, func(e Stop) { c.Fail(ctl.stop(e)) })
	system.On(c, func(e SetVolume) { c.Fail(ctl.setVolume(e)) })
	system.On(c, func(e SetPitch) { c.Fail(ctl.setPitch(e)) })
	system.On(c, func(e SetPan) { c.Fail(ctl.setPan(e)) })

	system.On(c, func(scene.Paused) { c.Fail(ctl.scenesChanged()) })
	system.On(c, func(scene.Resumed) { c.Fail(ctl.scenesChanged()) })
	system.On(c, func(scene.Activated) { c.Fail(ctl.scenesChanged()) })
	system.On(c, func(e scene.Deactivated) { ctl.sceneEnded(e.Scene) })
	// Sounds end before the game's handlers of Restored play theirs, and sources are read after those have run.
	system.On(c, func(system.Restored) { ctl.restored() })
	system.On(c, func(system.Restored) { c.Fail(ctl.scenesChanged()) }, system.In(system.React))
	system.On(c, func(system.Render) {
		if !ctl.scenes.current { // a scene has ended, and no tick has run since, as while the engine is paused
			c.Fail(ctl.followWorld())
		}
	})

	var pendingFrames float64 // the fraction of a frame that is carried over from one tick to the next
	system.On(c, func(e system.Computation) {
		pendingFrames += float64(e.Delta) * SampleRate
		frames := int(pendingFrames)
		pendingFrames -= float64(frames)
		if clips := &ctl.mixer.clips; !clips.started {
			c.Fail(clips.start())
		}
		c.Fail(ctl.followWorld())
		c.Fail(ctl.mixer.tick(frames))
	}, system.In(system.React))
	return nil
}
