package sound

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/half"
)

type sourceBatch struct {
	ID     []entity.ID
	Source []Source `cache:"read"`
}

type listenerBatch struct {
	ID       []entity.ID
	Listener []Listener `cache:"read"`
}

// sceneCaches are the caches of one scene's [System]. The installed system, which can have none of its own, reads them.
// They are a transient value of the scene, and are nil if the scene lacks the system.
type sceneCaches struct {
	world     *entity.World
	sources   *system.Cache[sourceBatch]
	listeners *system.Cache[listenerBatch]
}

// addSceneCaches gives a scene's system its caches.
func addSceneCaches(c *system.Context) {
	caches := sceneCaches{c.World(), system.NewCache[sourceBatch](c), system.NewCache[listenerBatch](c)}
	publish := func() {
		*system.Transient[sceneCaches](c) = caches
		entity.Transient[activeScenes](c.World().Simulation()).current = false
	}
	publish()
	system.On(c, func(system.Restored) { publish() }) // a snapshot can bring back a system that another has since replaced
}

// activeScene is a running or paused scene, simulated or local.
type activeScene struct {
	sceneCaches
	id      string
	paused  bool
	local   bool
	cameras *half.Cameras // those of its local half
}

// activeScenes keeps the list of a game's active scenes from one change of scenes to the next. It is a transient value of the simulated world.
type activeScenes struct {
	scenes  []activeScene
	current bool
}

// activeScenes returns the active scenes of the simulation, and of any local game that has a sound system.
func (c *controller) activeScenes() []activeScene {
	if a := c.scenes; !a.current {
		clear(a.scenes)
		a.scenes, a.current = a.scenes[:0], true
		if a.add(c.stage, false); c.local != nil {
			a.add(c.stageOf(true), true)
		}
	}
	return c.scenes.scenes
}

func (a *activeScenes) add(stage *scene.Stage, local bool) {
	for _, id := range stage.ActiveScenes() { // the calls below fail only for a scene that does not exist
		caches, _ := scene.Transient[sceneCaches](stage, id)
		cameras, _ := scene.Transient[half.Cameras](stage, id)
		paused, _ := stage.IsPaused(id)
		a.scenes = append(a.scenes, activeScene{*caches, id, paused, local, cameras})
	}
}
