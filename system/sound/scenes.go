package sound

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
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
	sources   *system.Cache[sourceBatch]
	listeners *system.Cache[listenerBatch]
}

// addSceneCaches gives a scene's system its caches.
func addSceneCaches(c *system.Context) {
	caches := sceneCaches{system.NewCache[sourceBatch](c), system.NewCache[listenerBatch](c)}
	publish := func() {
		*system.Transient[sceneCaches](c) = caches
		entity.Transient[activeScenes](c.World()).current = false
	}
	publish()
	system.On(c, func(system.Restored) { publish() }) // a snapshot can bring back a system that another has since replaced
}

// activeScene is a running or paused scene that has [System].
type activeScene struct {
	sceneCaches
	id     string
	paused bool
}

// activeScenes keeps the list of a game's active scenes from one change of scenes to the next. It is a transient value of the world.
type activeScenes struct {
	scenes  []activeScene
	current bool
}

func (a *activeScenes) list(stage *scene.Stage) []activeScene {
	if a.current {
		return a.scenes
	}
	clear(a.scenes)
	a.scenes, a.current = a.scenes[:0], true
	for _, id := range stage.ActiveScenes() {
		if caches, err := scene.Transient[sceneCaches](stage, id); err == nil && caches.sources != nil {
			paused, _ := stage.IsPaused(id) // the scene exists
			a.scenes = append(a.scenes, activeScene{*caches, id, paused})
		}
	}
	return a.scenes
}
