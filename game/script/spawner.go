package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// spawner makes a script's entities from their specs, and keeps the entity table up to date.
type spawner struct {
	game     *game.Game
	entities *entityTable
	events   eventCounter
}

// populate spawns the maps of some scenes, and then listed entities, which must come parents first.
// It runs for the whole script before the first step, and for one scene each time that scene restarts.
func (s spawner) populate(scenes []*sceneSpec, listed []*entitySpec) error {
	for _, scene := range scenes {
		if err := scene.spawnMap(s.game); err != nil {
			return err
		}
	}
	ids := make(map[*entitySpec]entity.ID, len(listed)) // the entities spawned by this call
	create := func(e *entitySpec) (err error) {
		var parent entity.ID // stays zero if the parent belongs to another scene and has been removed
		if e.parent != nil && s.game.World().Alive(e.parent.named.id) {
			parent = e.parent.named.id
		}
		ids[e], err = s.create(e, parent)
		return err
	}
	complete := func(e *entitySpec) error { return s.complete(e, ids[e]) }
	enter := func(e *entitySpec) error {
		// Entering covers descendants, so skip the scenes that a parent spawned
		// just now has entered. Otherwise a chain of n entities would take n² steps.
		return s.enter(ids[e], slices.DeleteFunc(slices.Sorted(maps.Keys(e.entered)), func(id sceneName) bool {
			return ids[e.parent] != 0 && e.parent.entered[id]
		}))
	}
	// Every entity must exist before a component refers to one, and before one enters a scene with its descendants.
	for _, pass := range []func(*entitySpec) error{create, complete, enter} {
		for _, e := range listed {
			if err := pass(e); err != nil {
				if e.named != nil {
					err = fmt.Errorf("entity %q: %w", yamlform.Clip(e.Name.Text()), err)
				}
				return e.node.Errorf("%w", err)
			}
		}
	}
	return nil
}

// spawn makes the entity of a spawn step. If the game refuses a component, a registration
// or a scene, the entity is removed again, and the events of that removal are not counted.
func (s spawner) spawn(e *entitySpec) (err error) {
	var parent entity.ID
	if e.Parent != "" {
		if parent, err = s.entities.living(e.Parent); err != nil {
			return err
		}
	}
	if e.named != nil {
		if _, err := s.entities.living(entityName(e.Name.Text())); err == nil {
			return fmt.Errorf("duplicate entity name %q: that entity is still alive", e.Name.Text())
		}
	}
	id, err := s.create(e, parent)
	if err != nil {
		return err
	}
	if err = s.complete(e, id); err == nil {
		err = s.enter(id, e.Enter)
	}
	if err != nil {
		return errors.Join(err, s.events.uncounted(func() error { return s.game.RemoveEntity(id) }))
	}
	return nil
}

// create spawns an entity in its scene, with the components that name no other entity.
func (s spawner) create(e *entitySpec, parent entity.ID) (id entity.ID, err error) {
	home := s.game.GameHome()
	if e.Scene != "" {
		if home, err = s.game.Home(string(e.Scene)); err != nil {
			return 0, err
		}
	}
	components := slices.Clone(e.components)
	if e.named != nil {
		components = append(components, entity.Name(e.Name.Text()))
	}
	if parent != 0 {
		components = append(components, entity.ChildOf(parent))
	}
	// After a restart, the entity made last time may live on in another scene. That one keeps the UUID.
	uuidFree := !s.game.World().Alive(e.uuidHolder)
	if uuidFree && e.UUID != uuid.Nil {
		components = append(components, e.UUID)
	}
	if id, err = e.prefab.Spawn(home, components...); err != nil {
		return 0, err
	}
	if uuidFree {
		e.uuidHolder = id
	}
	if e.named != nil {
		e.named.id = id
	}
	return id, nil
}

// complete gives an entity the components that name others, and then registers it with single systems.
func (s spawner) complete(e *entitySpec, id entity.ID) error {
	if len(e.deferred) > 0 {
		if err := s.entities.insert(id, e.deferred); err != nil {
			return err
		}
	}
	return e.eachRegistration(func(scene sceneName, system yamlform.Name) error {
		return s.game.RegisterEntity(string(scene), system.Text(), id)
	})
}

func (s spawner) enter(id entity.ID, scenes []sceneName) error {
	for _, scene := range scenes {
		if err := s.game.Enter(string(scene), id); err != nil {
			return err
		}
	}
	return nil
}
