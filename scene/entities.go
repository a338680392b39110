package scene

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
)

// AddEntity makes an entity that the game owns. It is in no scene until it is
// registered or entered, and outlives them all.
func (s *Stage) AddEntity(components ...any) (entity.ID, error) {
	return s.world.Scenes().Game().Spawn(&ecs.SpawnRequest{Components: components})
}

// Spawn makes an entity that a scene owns and has entered.
func (s *Stage) Spawn(sceneID string, components ...any) (entity.ID, error) {
	scene, err := s.scene(sceneID)
	if err != nil {
		return 0, err
	}
	return scene.Home.Spawn(&ecs.SpawnRequest{Components: components})
}

// Home returns a scene as a place for prefabs and spawners.
func (s *Stage) Home(sceneID string) (*entity.Home, error) {
	scene, err := s.scene(sceneID)
	if err != nil {
		return nil, err
	}
	return (*entity.Home)(scene.Home), nil
}

// GameHome returns the game as a place for prefabs and spawners, whose entities are then like those of AddEntity.
func (s *Stage) GameHome() *entity.Home { return (*entity.Home)(s.world.Scenes().Game()) }

// RemoveEntity removes an entity and its descendants, and publishes entity.Removed for each.
func (s *Stage) RemoveEntity(id entity.ID) error { return s.world.RemoveEntity(id) }

// RegisterEntity gives an entity to one system, a cache of which it must fit.
// If it later loses a component it leaves the cache, and returns with it.
func (s *Stage) RegisterEntity(sceneID, systemName string, id entity.ID) error {
	m, err := s.system(sceneID, systemName)
	if err != nil {
		return err
	}
	return inSystem(sceneID, systemName, m.Role().Register(id))
}

// DeregisterEntity takes an entity from one system. If it is entered in the
// scene, it stays out of that system until RegisterEntity or Leave.
func (s *Stage) DeregisterEntity(sceneID, systemName string, id entity.ID) error {
	m, err := s.system(sceneID, systemName)
	if err != nil {
		return err
	}
	return inSystem(sceneID, systemName, m.Role().Deregister(id))
}

// Enter puts an entity and its present descendants in every system of a scene
// whose cache they fit, now or later. Entering twice is harmless.
func (s *Stage) Enter(sceneID string, id entity.ID) error {
	home, err := s.gather(sceneID, id)
	if err == nil {
		home.Enter(s.tree)
	}
	return err
}

// Leave takes an entity and its present descendants out of all a scene's
// systems, registered or entered. Their owner does not change.
func (s *Stage) Leave(sceneID string, id entity.ID) error {
	home, err := s.gather(sceneID, id)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(s.tree, home.HasMember) {
		return inScene(sceneID, s.world.Names().Errorf(id, "%w", ErrNotRegistered))
	}
	home.Leave(s.tree)
	return nil
}

// InAnyScene reports whether match returns true for one of the scenes in which an entity is entered
// or registered. It asks about those scenes alone, in no fixed order, so match must change nothing.
// It only reads, and may be called inside Parallel.
func (s *Stage) InAnyScene(id entity.ID, match func(sceneID string) bool) bool {
	return s.world.Scenes().InAnyScene(id, match)
}

// gather finds a scene, and lists an entity's tree in s.tree.
func (s *Stage) gather(sceneID string, id entity.ID) (*ecs.Home, error) {
	scene, err := s.scene(sceneID)
	if err != nil {
		return nil, err
	}
	if err := s.world.Editable(id); err != nil {
		return nil, inScene(sceneID, err)
	}
	s.tree = s.world.Hierarchy().AppendTree(s.tree[:0], id)
	return scene.Home, nil
}
