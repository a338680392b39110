package script

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/yamlform"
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
	prefab     *factories.Prefab // nil if it has none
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
	e := &entitySpec{node: n}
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

// orderListed puts parents before their children, and otherwise keeps the order of the file.
func (p *player) orderListed() error {
	for _, e := range p.listed {
		if e.Parent == "" {
			continue
		}
		if e.parent = p.entities[string(e.Parent)].listed; e.parent == nil {
			return e.node.Errorf("the parent %q is spawned later, so it cannot have a listed child", e.Parent)
		}
	}
	ordered := make([]*entitySpec, 0, len(p.listed))
	var path []*entitySpec
	for _, e := range p.listed {
		for path = path[:0]; e != nil && !e.placed; e = e.parent {
			if e.onPath {
				return cycleError(path[slices.Index(path, e):])
			}
			e.onPath, path = true, append(path, e)
		}
		for _, e := range slices.Backward(path) {
			e.placed, ordered = true, append(ordered, e)
			e.inheritEntries()
			if e.Scene != "" {
				owner := p.scenes[string(e.Scene)]
				owner.listed = append(owner.listed, e)
			}
		}
	}
	p.listed = ordered
	return nil
}

func (e *entitySpec) inheritEntries() {
	if e.parent != nil {
		e.entered = e.parent.entered
	}
	if len(e.Enter) > 0 {
		inherited := e.entered
		e.entered = map[sceneName]bool{}
		maps.Copy(e.entered, inherited)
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
