package script

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/bridge"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/transform"
)

// A field of one of these types is checked against the script's own names.
type (
	sceneName  string
	entityName string
)

// namedEntity is what a name in a script stands for.
type namedEntity struct {
	line   int
	listed *entitySpec // nil unless it is under `entities`
	byGame bool        // the game's own code spawns it
	id     entity.ID   // the latest entity of this name; zero before the first
}

// newChecker returns the codec that reads a script before any entity exists.
func (p *player) newChecker() yamlform.Codec {
	return yamlform.Codec{
		Entity: func(n yamlform.Node) (entity.ID, error) {
			p.namesMet++
			return 0, p.mention(n)
		},
		Names: map[reflect.Type]func(yamlform.Node) error{
			reflect.TypeFor[entityName](): p.mention,
			reflect.TypeFor[sceneName]():  p.checkScene,
		},
	}
}

// mention notes an entity's name, which a later line may declare.
func (p *player) mention(n yamlform.Node) error {
	if !p.mustFail {
		p.mentions = append(p.mentions, n)
	}
	return nil
}

func (p *player) checkScene(n yamlform.Node) error {
	if p.mustFail {
		return nil
	}
	return declared(p.scenes, "scene", n)
}

// declared checks a name that the script itself gives to something.
func declared[T any](names map[string]*T, kind string, n yamlform.Node) error {
	if names[n.Text()] == nil {
		return n.Undeclared(kind, slices.Collect(maps.Keys(names)))
	}
	return nil
}

func (p *player) declare(name yamlform.Name, e *namedEntity) error {
	if first, taken := p.entities[name.Text()]; taken {
		return name.Errorf("duplicate entity name %q (also at line %d)", yamlform.Clip(name.Text()), first.line)
	}
	e.line = name.Line()
	p.entities[name.Text()] = e
	return nil
}

func (p *player) checkEntity(n yamlform.Node) error { return declared(p.entities, "entity", n) }

// find returns the latest entity of a name. It may be dead, or zero if there has been none.
func (p *player) find(name entityName) (entity.ID, error) {
	e, known := p.entities[string(name)]
	if !known {
		return 0, fmt.Errorf("unknown entity %q", name)
	}
	if e.byGame {
		if id, found := p.game.World().Named(string(name)); found {
			e.id = id
		}
	}
	return e.id, nil
}

// latest resolves a name in a value. A field may well point to a removed entity.
func (p *player) latest(n yamlform.Node) (entity.ID, error) { return p.spawned(entityName(n.Text())) }

func (p *player) spawned(name entityName) (entity.ID, error) {
	id, err := p.find(name)
	if err == nil && id == 0 {
		err = fmt.Errorf("entity %q has not been spawned", name)
	}
	return id, err
}

// living returns the entity that a step acts on.
func (p *player) living(name entityName) (entity.ID, error) {
	id, err := p.spawned(name)
	if err == nil && !p.game.World().Alive(id) {
		err = fmt.Errorf("entity %q has been removed", name)
	}
	return id, err
}

// learnTypes makes the components and resources that the game knows usable under
// their Go names. It leaves out names that an option has given or two types share.
func (p *player) learnTypes() {
	byName := map[string][]reflect.Type{}
	w := p.game.World()
	for _, t := range slices.Concat((*ecs.World)(w).Types(), bridge.Of(w).GivenTypes()) {
		if t != reflect.TypeFor[transform.GlobalTransform]() && !slices.Contains(byName[t.Name()], t) {
			byName[t.Name()] = append(byName[t.Name()], t)
		}
	}
	for name, types := range byName {
		if name != "" && len(types) == 1 && p.catalog.Components()[name] == nil && p.resources[name] == nil {
			p.catalog.Components()[name], p.resources[name] = types[0], types[0]
		}
	}
}
