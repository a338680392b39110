package script

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// entityKeys is an entity as it is written.
type entityKeys struct {
	Name       yamlform.Name
	Scene      sceneName // its owner; empty for the game
	Enter      []sceneName
	Register   map[sceneName][]yamlform.Name // by scene, the systems with which it is registered without entering the scene
	Parent     entityName
	Prefab     yamlform.Name
	UUID       uuid.UUID
	Components yamlform.Node
}

// entitySpec is a checked description of an entity, from which the [spawner] makes one.
// It comes from a spawn step, or is "listed": written under the key "entities".
type entitySpec struct {
	entityKeys
	node       yamlform.Node
	prefab     *factories.Prefab // an empty one if it names none
	components []any             // the components that name no entity
	deferred   []catalog.Value   // the components that name entities, which must be spawned first
	named      *namedEntity      // nil if it has no name
	uuidHolder entity.ID         // the latest entity made from this spec that was given its UUID

	// For listed entities:
	parent          *entitySpec
	entered         map[sceneName]bool // the scenes in its own Enter and in its ancestors'
	visited, sorted bool               // used by sortListedEntities
}

func (l *loader) readEntity(n yamlform.Node) (*entitySpec, error) {
	e := &entitySpec{node: n, prefab: l.emptyPrefab}
	if n.IsNull() {
		return nil, n.Errorf("want an entity such as {name: ship}, got nothing")
	}
	if err := l.decoder.Decode(n, &e.entityKeys); err != nil {
		return nil, err
	}
	if err := e.eachRegistration(l.checkSystem); err != nil {
		return nil, err
	}
	if e.Prefab.Given() {
		if err := checkDeclared(l.catalog.Prefabs(), "prefab", e.Prefab.Node); err != nil {
			return nil, err
		}
		e.prefab = l.catalog.Prefabs()[e.Prefab.Text()].Prefab
	}
	values, err := l.readComponents(e.Components)
	for _, v := range values {
		if v.Decoded == nil {
			e.deferred = append(e.deferred, v)
		} else {
			e.components = append(e.components, v.Decoded)
		}
	}
	return e, err
}

// eachRegistration calls f for each system under the key "register", in a fixed order, until f fails.
func (e *entitySpec) eachRegistration(f func(id sceneName, system yamlform.Name) error) error {
	for _, id := range slices.Sorted(maps.Keys(e.Register)) {
		for _, system := range e.Register[id] {
			if err := f(id, system); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) readListedEntity(n yamlform.Node) error {
	e, err := l.readEntity(n)
	if err != nil {
		return err
	}
	l.entities.listed = append(l.entities.listed, e)
	if !e.Name.Given() {
		return nil
	}
	e.named = &namedEntity{listed: e}
	return l.entities.declare(e.Name, e.named)
}

// sortListedEntities puts parents before their children, and otherwise keeps the order of the file.
// It also gives each scene its own entities in that order, for restarts.
func (l *loader) sortListedEntities() error {
	for _, e := range l.entities.listed {
		if e.Parent == "" {
			continue
		}
		if e.parent = l.entities.byName[string(e.Parent)].listed; e.parent == nil {
			return e.node.Errorf("the parent %q is spawned later, so it cannot have a listed child", e.Parent)
		}
	}
	var sorted, path []*entitySpec
	for _, e := range l.entities.listed {
		// Walk up to the first ancestor that is sorted already, and then add the path from the top down.
		// Meeting an entity that is visited but not yet sorted means that the walk has gone round a cycle.
		for path = path[:0]; e != nil && !e.sorted; e = e.parent {
			if e.visited {
				return cycleError(path[slices.Index(path, e):])
			}
			e.visited, path = true, append(path, e)
		}
		for _, e := range slices.Backward(path) {
			e.sorted, sorted = true, append(sorted, e)
			e.inheritEnteredScenes()
			if owner := l.scenes[string(e.Scene)]; owner != nil {
				owner.listed = append(owner.listed, e)
			}
		}
	}
	l.entities.listed = sorted
	return nil
}

// inheritEnteredScenes fills in e.entered. An entity that enters no scene of its own shares its parent's map.
func (e *entitySpec) inheritEnteredScenes() {
	if e.parent != nil {
		e.entered = e.parent.entered
	}
	if len(e.Enter) > 0 {
		e.entered = maps.Collect(maps.All(e.entered)) // unlike maps.Clone, never nil
	}
	for _, id := range e.Enter {
		e.entered[id] = true
	}
}

func cycleError(cycle []*entitySpec) error {
	names := []string{cycle[0].Name.Text()}
	for _, e := range cycle {
		names = append(names, string(e.Parent))
	}
	return cycle[0].node.Errorf("parent cycle: %s", yamlform.Clip(strings.Join(names, " → ")))
}
