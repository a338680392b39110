package schedule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/base/suggest"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// SceneSet holds the scenes that have been added to a game, active or not, and finds scenes and systems by name.
// The public scene.Stage is defined as this type, so it must have no exported field.
type SceneSet struct {
	runtime *Runtime
	list    []*Scene // in the order added, which is that of Scene.serial
	byName  map[string]*Scene
	// byInstance finds a system by its systemDef.instance, so that the same struct is not added to two scenes.
	byInstance map[any]*System
	// failed lists the scenes whose addition failed and whose ecs.Scene is still in the world.
	failed []*Scene

	// lastFound is the latest result of SystemToEdit. Games register many entities
	// with one system in a row, and this saves two map lookups for each.
	lastFound *System
	subtree   []entity.ID // the buffer of SubtreeToEdit
}

// Runtime returns the runtime that the set is part of.
func (set *SceneSet) Runtime() *Runtime { return set.runtime }

// All returns the scenes in the order added. The caller must not change the slice.
func (set *SceneSet) All() []*Scene { return set.list }

// Get returns the scene of that name, or nil.
func (set *SceneSet) Get(name string) *Scene { return set.byName[name] }

// Find is Get with an error that suggests a similar name.
func (set *SceneSet) Find(name string) (*Scene, error) {
	if s := set.byName[name]; s != nil {
		return s, nil
	}
	if r := set.runtime; r.IsLocal() && r.Link.Simulation.Scenes.Get(name) != nil {
		return nil, fmt.Errorf("%w %q: it is a scene of the simulation, and %w", ecs.ErrNoScene, name, ecs.ErrLocal)
	}
	var names []string
	for _, s := range set.list {
		names = append(names, s.Name)
	}
	return nil, fmt.Errorf("%w %q%s", ecs.ErrNoScene, name, suggest.Hint(name, names))
}

// Of lists the scenes in which an entity is entered or registered, in the order added. It only reads.
func (set *SceneSet) Of(id entity.ID) (scenes []*Scene) {
	set.runtime.World.Scenes().InAnyScene(id, func(name string) bool {
		if s := set.byName[name]; s != nil { // it is nil until a scene that could not be added has been cleared away
			scenes = append(scenes, s)
		}
		return false
	})
	slices.SortFunc(scenes, compareScenes)
	return scenes
}

// Members lists, in the order of their indexes, the entities that are entered or registered in any of
// the named scenes. With no names it lists every living entity. It looks at the whole world, and only reads.
func (set *SceneSet) Members(names ...string) (ids []entity.ID, err error) {
	for _, name := range names {
		if _, err := set.Find(name); err != nil {
			return nil, err
		}
	}
	w, named := set.runtime.World, func(name string) bool { return slices.Contains(names, name) }
	for i := range w.Entities().IndexLimit() {
		if id := w.Entities().IDAt(i); w.Entities().Alive(id) && (len(names) == 0 || w.Scenes().InAnyScene(id, named)) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// SystemWithInstance returns the system, of any scene, that was added with that instance, or nil. See [Scene.AddSystem].
func (set *SceneSet) SystemWithInstance(instance any) *System { return set.byInstance[instance] }

// ErrSharedSystem means that a system is a pointer that [Runtime.Original] has too.
var ErrSharedSystem = errors.New("it is one value for all the games that the set-up builds; create it inside the set-up")

// CheckNotShared returns ErrSharedSystem if setting up a system's instance would overwrite what another game keeps in its fields.
func CheckNotShared(set *SceneSet, instance any) error {
	if original := set.runtime.Original; original != nil && original.Scenes.SystemWithInstance(instance) != nil {
		return ErrSharedSystem
	}
	return nil
}

// SystemToEdit finds a system for a caller that is about to change it or its entities. It fails if the world cannot change now.
func (set *SceneSet) SystemToEdit(scene, name string) (*System, error) {
	if err := set.runtime.World.Writable(); err != nil {
		return nil, InSystem(scene, name, err)
	}
	if sys := set.lastFound; sys != nil && sys.owner.System == name && sys.owner.Scene == scene && !sys.closed {
		return sys, nil
	}
	s, err := set.Find(scene)
	if err != nil {
		return nil, err
	}
	if set.lastFound = s.System(name); set.lastFound == nil {
		return nil, InScene(scene, s.unknownSystem(name))
	}
	return set.lastFound, nil
}

// SubtreeToEdit returns a scene's ecs.Scene, and an entity with its descendants, for a caller that is about to
// enter them in the scene or take them out. The slice is valid until the next call.
func (set *SceneSet) SubtreeToEdit(scene string, root entity.ID) (*ecs.Scene, []entity.ID, error) {
	s, err := set.Find(scene)
	if err != nil {
		return nil, nil, err
	}
	if err := set.runtime.World.Editable(root); err != nil {
		return nil, nil, InScene(scene, err)
	}
	set.subtree = set.runtime.World.Hierarchy().AppendTree(set.subtree[:0], root)
	return s.Entities, set.subtree, nil
}

// Add adds an inactive scene under an unused name, and calls addSystems to give it its systems.
// populate is the function that will spawn the scene's entities, and addHalf, unless it is nil, will add its local half.
// If addSystems fails, the scene is taken out again, and Scene.runWithRollback says which effects of its systems' Setups are undone.
func (set *SceneSet) Add(name string, populate func(*System) error, addHalf func(local *SceneSet) error, addSystems func() error) error {
	r := set.runtime
	r.HasLocalHalves = r.HasLocalHalves || addHalf != nil
	def := &sceneDef{populate: populate, addHalf: addHalf, serial: r.nextSerial(), addedIn: r.Definitions.period, systems: map[string]systemDef{}}
	return set.add(name, def, addSystems)
}

// add is Add for a definition that may be that of an earlier scene.
func (set *SceneSet) add(name string, def *sceneDef, addSystems func() error) error {
	r := set.runtime
	s := r.newScene(name, r.World.Scenes().GetOrCreate(name))
	s.def, s.serial = def, r.nextSerial()
	if r.IsLocal() && r.Link.newHalf != nil {
		s.half, r.Link.newHalf.local, r.Link.newHalf = r.Link.newHalf, s, nil
	}
	set.list, set.byName[name] = append(set.list, s), s
	return s.runWithRollback(nil, addSystems, func(succeeded bool) {
		if succeeded {
			r.Definitions.noteSceneName(name, sceneAdded)
			return
		}
		s.eachSystem((*System).close)
		set.unlist(s)
		set.failed = append(set.failed, s) // this runs as a handler, where an ecs.Scene cannot be removed; see finishFailedAdds
		r.Dispatcher.RequestFlush()
	})
}

// finishFailedAdds removes from the world the ecs.Scene of each scene that could not be added. No handler may be running.
func (set *SceneSet) finishFailedAdds() {
	for _, s := range set.failed {
		if set.Get(s.Name) == nil && !s.Entities.Removed() { // a later scene of the same name takes the ecs.Scene over
			s.Entities.Remove()
		}
	}
	set.failed = nil
	set.runtime.World.Flush()
}

// remove closes a scene that is not on the stack, takes it out of the set and flushes the world.
func (set *SceneSet) remove(s *Scene) {
	s.close()
	set.unlist(s)
	set.runtime.World.Flush()
}

// unlist takes a scene out of list and byName.
func (set *SceneSet) unlist(s *Scene) {
	i, _ := slices.BinarySearchFunc(set.list, s, compareScenes)
	if i >= len(set.list)/2 {
		set.list = slices.Delete(set.list, i, i+1)
	} else { // shift the shorter side, so that removing scenes oldest first is not quadratic
		copy(set.list[1:], set.list[:i])
		set.list[0], set.list = nil, set.list[1:]
	}
	delete(set.byName, s.Name)
}
