package scene

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/schedule"
)

// AddEntity makes an entity that the game owns. It is in no scene until it is
// registered or entered, and outlives them all.
func (s *Stage) AddEntity(components ...any) (entity.ID, error) {
	return s.runtime().World.Scenes().Game().Spawn(&ecs.SpawnRequest{Components: components})
}

// Spawn makes an entity that a scene owns and has entered.
func (s *Stage) Spawn(sceneID string, components ...any) (entity.ID, error) {
	scene, err := s.scenes().Find(sceneID)
	if err != nil {
		return 0, err
	}
	return scene.Entities.Spawn(&ecs.SpawnRequest{Components: components})
}

// Home returns a scene as a place for prefabs and spawners.
func (s *Stage) Home(sceneID string) (*entity.Home, error) {
	scene, err := s.scenes().Find(sceneID)
	if err != nil {
		return nil, err
	}
	return (*entity.Home)(scene.Entities), nil
}

// GameHome returns the game as a place for prefabs and spawners, whose entities are then like those of AddEntity.
func (s *Stage) GameHome() *entity.Home { return (*entity.Home)(s.runtime().World.Scenes().Game()) }

// RemoveEntity removes an entity and its descendants, and publishes entity.Removed for each.
func (s *Stage) RemoveEntity(id entity.ID) error { return s.runtime().World.RemoveEntity(id) }

// RegisterEntity gives an entity to one system, a cache of which it must fit.
// If it later loses a component it leaves the cache, and returns with it.
func (s *Stage) RegisterEntity(sceneID, systemName string, id entity.ID) error {
	sys, err := s.scenes().SystemToEdit(sceneID, systemName)
	if err != nil {
		return err
	}
	return schedule.InSystem(sceneID, systemName, sys.Membership().Register(id))
}

// DeregisterEntity takes an entity from one system. If it is entered in the
// scene, it stays out of that system until RegisterEntity or Leave.
func (s *Stage) DeregisterEntity(sceneID, systemName string, id entity.ID) error {
	sys, err := s.scenes().SystemToEdit(sceneID, systemName)
	if err != nil {
		return err
	}
	return schedule.InSystem(sceneID, systemName, sys.Membership().Deregister(id))
}

// Enter puts an entity and its present descendants in every system of a scene
// whose cache they fit, now or later. Entering twice is harmless.
func (s *Stage) Enter(sceneID string, id entity.ID) error {
	home, subtree, err := s.scenes().SubtreeToEdit(sceneID, id)
	if err == nil {
		home.Enter(subtree)
	}
	return err
}

// Leave takes an entity and its present descendants out of all a scene's
// systems, registered or entered. Their owner does not change.
func (s *Stage) Leave(sceneID string, id entity.ID) error {
	home, subtree, err := s.scenes().SubtreeToEdit(sceneID, id)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(subtree, home.HasMember) {
		return schedule.InScene(sceneID, s.runtime().World.Names().Errorf(id, "%w", ErrNotRegistered))
	}
	home.Leave(subtree)
	return nil
}

// InAnyScene reports whether match returns true for one of the scenes in which an entity is entered
// or registered. It asks about those scenes alone, in no fixed order, so match must change nothing.
// It only reads, and may be called inside Parallel.
func (s *Stage) InAnyScene(id entity.ID, match func(sceneID string) bool) bool {
	return s.runtime().World.Scenes().InAnyScene(id, match)
}

// OwnerOf returns the scene that owns an entity, or "" if the game owns it or it is dead.
// Like [Stage.ScenesOf] and [Stage.SystemsOf], it only reads, and may be called inside Parallel.
// All three see a transfer once it has happened, and other changes at once.
func (s *Stage) OwnerOf(id entity.ID) string {
	if w := s.runtime().World; w.Entities().Alive(id) {
		return w.ArchetypeOf(id).OwnerName()
	}
	return ""
}

// ScenesOf lists the scenes in which an entity is entered or registered, active or not, in the order in which they were added.
func (s *Stage) ScenesOf(id entity.ID) (sceneIDs []string) {
	for _, scene := range s.scenes().Of(id) {
		sceneIDs = append(sceneIDs, scene.Name)
	}
	return sceneIDs
}

// SystemsOf names the systems of a scene that have an entity in one of their caches, in the order in which they were added.
// The entity may be registered with them or entered in the scene, and they may be disabled.
func (s *Stage) SystemsOf(sceneID string, id entity.ID) (names []string, err error) {
	scene, err := s.scenes().Find(sceneID)
	if err != nil {
		return nil, err
	}
	for _, sys := range scene.Systems() {
		if sys.Membership().InCache(id) {
			names = append(names, sys.Name())
		}
	}
	return names, nil
}
