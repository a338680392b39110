package script

import (
	"maps"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/transform"
)

// The loader's decoder checks a field of one of these types against the names that the script declares.
type (
	sceneName  string
	entityName string
)

// checkDeclared returns an error unless a node holds one of the names that the script declares for a category, such as "scene".
func checkDeclared[T any](names map[string]T, category string, n yamlform.Node) error {
	if _, declared := names[n.Text()]; !declared {
		return n.Undeclared(category, slices.Collect(maps.Keys(names)))
	}
	return nil
}

// noteEntityRef keeps a use of an entity's name, to be checked once the whole file has been read.
func (l *loader) noteEntityRef(n yamlform.Node) error {
	if !l.mustFail {
		l.entityRefs = append(l.entityRefs, n)
	}
	return nil
}

func (l *loader) checkScene(n yamlform.Node) error {
	if l.mustFail {
		return nil
	}
	return checkDeclared(l.scenes, "scene", n)
}

// checkSystem checks that a scene, whose own name has been checked, has a system.
func (l *loader) checkSystem(id sceneName, name yamlform.Name) error {
	if l.mustFail || l.game.HasSystem(string(id), name.Text()) {
		return nil
	}
	if _, err := catalog.LookUp(l.systems, "system", name.Node); err != nil {
		return err
	}
	return name.Errorf("scene %q does not list the system %q", id, name.Text())
}

// nameKnownTypes makes the components and resources that the game knows usable under
// their Go names. It leaves out a name that an option has given, or that two types share.
func (l *loader) nameKnownTypes() {
	byName := map[string][]reflect.Type{}
	w := l.game.World()
	for _, t := range slices.Concat((*ecs.World)(w).Types(), gamestate.Of(w).GivenTypes) {
		if t != reflect.TypeFor[transform.GlobalTransform]() && !slices.Contains(byName[t.Name()], t) {
			byName[t.Name()] = append(byName[t.Name()], t)
		}
	}
	for name, types := range byName {
		if name != "" && len(types) == 1 && l.catalog.Components()[name] == nil && l.resources[name] == nil {
			l.catalog.Components()[name], l.resources[name] = types[0], types[0]
		}
	}
}

// readValue checks a node as a value of a type. If the value names an entity, which has no ID
// until the script is played, its Decoded field is nil and [entityTable.resolve] decodes it again then.
func (l *loader) readValue(n yamlform.Node, t reflect.Type) (catalog.Value, error) {
	before := l.entityIDs
	ready, err := l.decoder.New(n, t)
	if l.entityIDs > before {
		ready = nil
	}
	return catalog.Value{Node: n, Type: t, Decoded: ready}, err
}

// readComponents is readValue for a mapping from the names of components to their values.
func (l *loader) readComponents(n yamlform.Node) ([]catalog.Value, error) {
	return l.catalog.ReadComponents(n, l.readValue)
}
