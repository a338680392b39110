package sound

import (
	"slices"

	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
)

// Name is the name of the system.
const Name = "sound"

// System returns a system that does [Install] when it is added to any scene.
func System() system.System { return system.New(Name, setupScene) }

func setupScene(c *system.Context) error {
	c.RefusePhase()
	return Install(scene.StageOf(c))
}

// Install makes a game act on [Play], [Stop] and [SetVolume], whether they are
// emitted, published or posted, and whichever scenes run. Pass a game's Stage.
// A second call does nothing.
func Install(stage *scene.Stage) error { return stage.Install(system.New(Name, setup)) }

// setup sets up the one system of a game that turns events into calls of its [Mixer].
func setup(c *system.Context) error {
	m, stage := MixerOf(c.World()), scene.StageOf(c)
	system.On(c, func(e Play) { c.Fail(m.play(e, c.Ticks(), stage)) })
	system.On(c, func(e Stop) { m.voices.stop(func(v *voice) bool { return e.Name == "" || v.matches(e.Name) }) })
	system.On(c, func(e SetVolume) { c.Fail(m.setVolume(e)) })

	// syncPaused pauses and resumes the voices to match their scenes.
	syncPaused := func() {
		m.voices.update(func(v *voice) {
			if v.Scene != "" {
				v.paused, _ = stage.IsPaused(v.Scene) // a scene that is gone is not paused
			}
		})
	}
	system.On(c, func(scene.Paused) { syncPaused() })
	system.On(c, func(scene.Resumed) { syncPaused() })
	system.On(c, func(scene.Activated) { syncPaused() })
	system.On(c, func(e scene.Deactivated) { m.voices.stop(func(v *voice) bool { return v.Scene == e.Scene }) })
	system.On(c, func(system.Restored) {
		// Stop the sounds that began after the snapshot, and those whose scene is not active in it.
		active := stage.ActiveScenes()
		m.voices.stop(func(v *voice) bool {
			return v.startTick > c.Ticks() && !v.Timeless || v.Scene != "" && !slices.Contains(active, v.Scene)
		})
		syncPaused()
	})

	var pendingFrames float64 // the fraction of a frame that is carried over from one tick to the next
	system.On(c, func(e system.Computation) {
		pendingFrames += float64(e.Delta) * SampleRate
		frames := int(pendingFrames)
		pendingFrames -= float64(frames)
		c.Fail(m.tick(frames))
	}, system.In(system.React))
	return nil
}

// Play is the event that starts a sound. A file that is missing or broken fails the game.
type Play struct {
	// File is the path of a WAV or Ogg Vorbis file among the game's assets.
	File string
	// Name lets [Stop] and [SetVolume] pick the sound, as its File also does. A new sound replaces one
	// that has the same name. If both loop the same file, the old one plays on, with the new one's settings.
	Name string
	// Volume scales the samples, up to [MaxVolume]. Left out, it is 1; optional.Of(0) is silence.
	Volume optional.Float
	// Loop repeats it until it is stopped.
	Loop bool
	// Scene is the scene with which it pauses and ends. With none, it outlasts scenes.
	Scene string
	// Timeless lets it play on when the game is restored to a tick before it began. It suits music, and the sound of rewinding.
	Timeless bool
}

// Stop is the event that ends the sounds whose Name or File is Name. If that is empty, it ends all sounds.
type Stop struct{ Name string }

// SetVolume is the event that changes the volume of the sounds whose Name
// or File is Name. If that is empty, it sets the master volume. 0 is silence.
type SetVolume struct {
	Name   string
	Volume float32
}
