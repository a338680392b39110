package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// create makes listed entities, given parents first: all of them at the start, or a scene's at its restart.
func (p *player) create(specs []*entitySpec) error {
	ids := make(map[*entitySpec]entity.ID, len(specs))
	// Every entity exists before any component names one, or any entry covers descendants.
	for _, e := range specs {
		var parent entity.ID
		if e.parent != nil && p.game.World().Alive(e.parent.named.id) {
			parent = e.parent.named.id
		}
		var err error
		if ids[e], err = p.add(e, parent); err != nil {
			return e.fault(err)
		}
	}
	for _, e := range specs {
		if err := p.complete(e, ids[e]); err != nil {
			return e.fault(err)
		}
	}
	for _, e := range specs {
		for _, id := range slices.Sorted(maps.Keys(e.entered)) {
			if ids[e.parent] != 0 && e.parent.entered[id] {
				continue // entering each of a chain would walk it once per link
			}
			if err := p.game.Enter(string(id), ids[e]); err != nil {
				return e.fault(err)
			}
		}
	}
	return nil
}

func (e *entitySpec) fault(err error) error {
	if e.named != nil {
		err = fmt.Errorf("entity %q: %w", yamlform.Clip(e.Name.Text()), err)
	}
	return e.node.Errorf("%w", err)
}

// add makes an entity with those of its components that name no other.
func (p *player) add(e *entitySpec, parent entity.ID) (id entity.ID, err error) {
	parts, err := p.resolveAll(e.components)
	if err != nil {
		return 0, err
	}
	if e.named != nil {
		parts = append(parts, entity.Name(e.Name.Text()))
	}
	if parent != 0 {
		parts = append(parts, entity.ChildOf(parent))
	}
	// A restart may find that the entity made last time lives on in another scene. That one keeps the UUID.
	if e.UUID != uuid.Nil && !p.game.World().Alive(e.holder) {
		parts = append(parts, e.UUID)
	}
	if id, err = p.spawnAtHome(e, parts); err != nil {
		return 0, err
	}
	if !p.game.World().Alive(e.holder) {
		e.holder = id
	}
	if e.named != nil {
		e.named.id = id
	}
	return id, nil
}

func (p *player) spawnAtHome(e *entitySpec, components []any) (id entity.ID, err error) {
	home := p.game.GameHome()
	if e.Scene != "" {
		if home, err = p.game.Home(string(e.Scene)); err != nil {
			return 0, err
		}
	}
	return e.prefab.Spawn(home, components...)
}

// complete gives an entity the rest of its components, then its single registrations.
func (p *player) complete(e *entitySpec, id entity.ID) error {
	if len(e.later) > 0 {
		if err := p.insert(id, e.later); err != nil {
			return err
		}
	}
	for _, sceneID := range slices.Sorted(maps.Keys(e.Register)) {
		for _, name := range e.Register[sceneID] {
			if err := p.game.RegisterEntity(string(sceneID), name.Text(), id); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *player) insert(id entity.ID, values []value) error {
	components, err := p.resolveAll(values)
	if err != nil {
		return err
	}
	return p.game.World().Insert(id, components...)
}

func readSpawn(p *player, n yamlform.Node) (action, error) {
	e, err := p.readEntity(n)
	if err != nil {
		return nil, err
	}
	if e.Name.Given() {
		name := e.Name.Text()
		if p.entities[name] == nil { // a name may be used again once its entity is gone
			p.entities[name] = &namedEntity{}
		}
		e.named = p.entities[name]
	}
	return func() error { return p.spawn(e) }, nil
}

// spawn makes the entity of a spawn step, and removes it again if a part of it is refused.
// That removal is left out of the script's counts.
func (p *player) spawn(e *entitySpec) (err error) {
	var parent entity.ID
	if e.Parent != "" {
		if parent, err = p.living(e.Parent); err != nil {
			return err
		}
	}
	if e.named != nil {
		if _, err := p.living(entityName(e.Name.Text())); err == nil {
			return fmt.Errorf("duplicate entity name %q: that entity is still alive", e.Name.Text())
		}
	}
	id, err := p.add(e, parent)
	if err != nil {
		return err
	}
	err = p.complete(e, id)
	for _, sceneID := range e.Enter {
		if err == nil {
			err = p.game.Enter(string(sceneID), id)
		}
	}
	if err != nil {
		return errors.Join(err, p.counts.without(func() error { return p.game.RemoveEntity(id) }))
	}
	return nil
}
