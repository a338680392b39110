package script

import (
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// entityKeys is an entity as it is written.
type entityKeys struct {
	Name       yamlform.Name
	Scene      sceneName
	Enter      []sceneName
	Register   map[sceneName][]yamlform.Name
	Parent     entityName
	Prefab     yamlform.Name
	UUID       uuid.UUID
	Components yamlform.Node
}

// entitySpec is a checked entity, listed or in a spawn step.
type entitySpec struct {
	entityKeys
	node       yamlform.Node
	prefab     *factories.Prefab // an empty one if it names none
	components []value
	later      []value      // the components that name entities
	named      *namedEntity // nil if it has no name
	holder     entity.ID    // the last one made from it that was given its UUID

	// For listed entities:
	parent  *entitySpec
	entered map[sceneName]bool // by its own `enter` or an ancestor's
	placed  bool               // in the order of creation
	onPath  bool               // among the ancestors being walked
}

func (p *player) readEntity(n yamlform.Node) (*entitySpec, error) {
	e := &entitySpec{node: n, prefab: p.noPrefab}
	if n.IsNull() {
		return nil, n.Errorf("want an entity such as {name: ship}, got nothing")
	}
	if err := p.checker.Decode(n, &e.entityKeys); err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(e.Register)) {
		for _, name := range e.Register[id] {
			if err := p.checkSystem(id, name); err != nil {
				return nil, err
			}
		}
	}
	if e.Prefab.Given() {
		if e.prefab = p.catalog.Prefabs()[e.Prefab.Text()].Prefab; e.prefab == nil {
			return nil, e.Prefab.Undeclared("prefab", slices.Collect(maps.Keys(p.catalog.Prefabs())))
		}
	}
	values, err := p.readComponents(e.Components)
	for _, v := range values {
		if v.Ready == nil {
			e.later = append(e.later, v)
		} else {
			e.components = append(e.components, v)
		}
	}
	return e, err
}

func (p *player) readListed(n yamlform.Node) error {
	e, err := p.readEntity(n)
	if err != nil {
		return err
	}
	p.listed = append(p.listed, e)
	if !e.Name.Given() {
		return nil
	}
	e.named = &namedEntity{listed: e}
	return p.declare(e.Name, e.named)
}
