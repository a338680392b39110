package sound

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
)

// controller turns a game's events, scenes and components into changes of its mixer's voices.
// It runs on the game's goroutine, and only reads the simulation.
type controller struct {
	context *system.Context
	world   *entity.World
	stage   *scene.Stage
	local   *system.Context // that of the local game's sound system, or nil
	mixer   *Mixer
	voices  *voicePool

	scenes    *activeScenes
	listeners listeners
	sources   sourceList
	// following is set while a voice may depend on the world: it has a source or a position. Otherwise a tick need not lock the voices.
	following bool
	// rolledBack is set from a rollback until the voices next follow the world. The re-run may leave other scenes paused.
	rolledBack bool
}

func newController(c *system.Context) *controller {
	w := c.World()
	m := MixerOf(w)
	return &controller{
		context: c, world: w, stage: scene.StageOf(c), mixer: m, voices: &m.voices,
		scenes: entity.Transient[activeScenes](w), sources: sourceList{index: map[entity.ID]int{}},
	}
}

// prepare checks the settings of a request, and looks up its file and its group.
func (c *controller) prepare(r *request) (err error) {
	if err = r.check(); err == nil {
		r.group, err = c.voices.group(r.Group)
	}
	if err != nil {
		return fileError(r.File, err)
	}
	if r.clip, err = c.mixer.clips.get(r.File); err != nil {
		return err
	}
	r.Volume, c.mixer.used = optional.Of(r.Volume.Or(1)), true
	return nil
}

// checkScene returns an error if an event names a scene that does not exist.
func (c *controller) checkScene(e *Play, local bool) error {
	if e.Scene != "" {
		if _, err := c.stageOf(local).IsPaused(e.Scene); err != nil {
			return fileError(e.File, err)
		}
	}
	return nil
}

// play starts a sound, which starts paused if its scene is.
func (c *controller) play(e Play, local bool) error {
	r := request{Play: e, local: local, startTick: c.context.Ticks(), tentative: tentative{unconfirmed: !local && e.isTracked()}}
	if e.Scene != "" {
		r.paused, _ = c.stageOf(local).IsPaused(e.Scene) // if the event comes late, the scene may be gone, and the event of its end follows
	}
	if err := c.prepare(&r); err != nil {
		return err
	}
	if e.At.IsSet() || e.Entity != 0 {
		c.following = true
		if err := c.listeners.collect(c.activeScenes()); err != nil {
			return err
		}
	}
	if alive := r.locate(c.worldOf(r.Entity), &c.listeners); !alive && e.Loop {
		return nil
	}
	return c.voices.play(&r)
}

func (c *controller) stop(e Stop, confirmed bool) error {
	return c.changeNamed(e.Name, confirmed, checkFade(e.Fade), func(v *voice) {
		if e.Group == "" || v.Group == e.Group {
			v.stop(e.Fade)
		}
	})
}

func (c *controller) setPitch(e SetPitch, confirmed bool) error {
	return c.changeNamed(e.Name, confirmed, cmp.Or(checkPitch(e.Pitch), checkFade(e.Fade)), func(v *voice) { v.setPitch(e.Pitch, e.Fade) })
}

func (c *controller) setPan(e SetPan, confirmed bool) error {
	return c.changeNamed(e.Name, confirmed, cmp.Or(checkPan(e.Pan), checkFade(e.Fade)), func(v *voice) { v.setPan(e.Pan, e.Fade) })
}

func (c *controller) setVolume(e SetVolume, confirmed bool) error {
	switch {
	case e.Name == "" && confirmed: // a group's volume has been set already
		return nil
	case e.Name == "":
		return c.mixer.fadeVolume(e.Group, e.Volume, e.Fade)
	case e.Group != "":
		return fmt.Errorf("%w: SetVolume has both the name %q and the group %q, and may have only one", ErrInvalid, e.Name, e.Group)
	}
	return c.changeNamed(e.Name, confirmed, cmp.Or(checkVolume(e.Volume), checkFade(e.Fade)), func(v *voice) { v.setVolume(e.Volume, e.Fade) })
}

// changeNamed calls change with each voice that an event's name picks, unless the event is invalid. It returns invalid.
// It picks only among the voices whose Play.Confirmed is as given.
func (c *controller) changeNamed(name string, confirmed bool, invalid error, change func(*voice)) error {
	if invalid == nil {
		c.voices.update(func(v *voice) {
			if v.matches(name) && v.Confirmed == confirmed {
				change(v)
			}
		})
	}
	return invalid
}

// scenesChanged pauses, resumes and starts sounds to match the scenes.
func (c *controller) scenesChanged() error {
	c.followPauses()
	c.scenes.current = false
	return c.followWorld()
}

func (c *controller) followPauses() {
	c.voices.update(func(v *voice) {
		if v.source == 0 && v.Scene != "" {
			paused, _ := c.stageOf(v.local).IsPaused(v.Scene) // a scene that is gone is not paused
			v.setPaused(paused)
		}
	})
}

// sceneEnded stops the sounds that events played in a scene. Those of its sources play until
// the next followWorld, so that a scene which takes its place can take them over.
func (c *controller) sceneEnded(id string, confirmed, local bool) {
	c.voices.update(func(v *voice) {
		if v.takesSlot() && v.Scene == id && v.local == local && v.Confirmed == confirmed {
			v.stop(0)
		}
	})
}

// loaded stops the sounds that events played after the snapshot, or in a scene that is not active in it.
func (c *controller) loaded() {
	active, now := c.stage.ActiveScenes(), c.context.Ticks()
	c.voices.update(func(v *voice) {
		if v.tentative = (tentative{}); v.source == 0 && !v.local && (v.startTick > now && !v.Timeless || v.Scene != "" && !slices.Contains(active, v.Scene)) {
			v.stop(0)
		}
	})
}

// followWorld makes the voices match the sources, the listeners and the entities that sounds are on.
func (c *controller) followWorld() error {
	if c.rolledBack {
		c.rolledBack = false
		c.followPauses()
	}
	scenes := c.activeScenes()
	if !c.following && !slices.ContainsFunc(scenes, func(s activeScene) bool { return s.sources != nil && s.sources.Len() > 0 }) {
		return nil
	}
	if err := c.listeners.collect(scenes); err != nil {
		return err
	}
	if err := c.collectSources(scenes); err != nil {
		return err
	}
	c.voices.syncSources(&c.sources)
	c.following = false
	c.voices.update(func(v *voice) {
		if v.source == 0 && v.hasPosition {
			if alive := v.locate(c.worldOf(v.Entity), &c.listeners); !alive && v.Loop && !v.stopped {
				v.stop(0)
			}
			v.followPlacement()
		}
		c.following = c.following || v.source != 0 || v.hasPosition
	})
	return nil
}

// collectSources lists the sources that should be heard.
func (c *controller) collectSources(scenes []activeScene) error {
	c.sources.reset()
	for _, s := range scenes {
		if s.sources == nil {
			continue
		}
		for batch := range s.sources.Batches() {
			for i, id := range batch.ID {
				if batch.Source[i].File == "" || !s.world.Alive(id) {
					continue
				}
				r := request{Play: batch.Source[i].asPlay(id, s.id), source: id, paused: s.paused}
				if err := c.prepare(&r); err != nil {
					return fmt.Errorf("%s: %w", s.world.Describe(id), err)
				}
				r.locate(c.worldOf(r.Entity), &c.listeners)
				c.sources.add(&r)
			}
		}
	}
	c.sources.keepLoudest()
	return nil
}
