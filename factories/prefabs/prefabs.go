// Package prefabs keeps prefabs by name, and reads them from YAML files, where
// entities are written as in scripts:
//
//	prefabs:
//	  Goblin:
//	    components: {Health: {points: 30}, Sprite: {image: goblin.png}}
//	    children:
//	      - {name: sword, components: {Transform2d: {position: [6, 0]}}}
//	  Chief: {prefab: Goblin, components: {Health: {points: 50}}}
//
// A Tiled map takes the prefabs for its objects' classes from a [Library].
package prefabs

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/base/suggest"
	"github.com/diorama/diorama/internal/codec/catalog"
)

// Library holds prefabs, and the component types that files may name. [New] makes one.
// Once nothing more is added, games and goroutines may share it.
type Library catalog.Catalog

// New returns a library that knows the built-in components, and the types of the values
// given. Files refer to a type by its Go name; if two types share a name, the later one wins.
func New(components ...any) *Library {
	c := catalog.New()
	c.AddComponentTypes(components...)
	return (*Library)(c)
}

// Add names a prefab that was made in Go. It refuses one that cannot be spawned, and a name that is taken.
func (l *Library) Add(name string, p *factories.Prefab) error {
	return (*catalog.Catalog)(l).AddPrefab(name, p)
}

// Load adds all the prefabs of a YAML file or, on an error, none. They may extend prefabs that the library already has.
func (l *Library) Load(files fs.FS, name string) error {
	return (*catalog.Catalog)(l).LoadPrefabs(files, name)
}

// Get returns a prefab, or a factories.ErrPrefab if there is none of that name.
func (l *Library) Get(name string) (*factories.Prefab, error) {
	p, known := (*catalog.Catalog)(l).Prefabs()[name]
	if !known {
		return nil, fmt.Errorf("%w: none is named %q%s", factories.ErrPrefab, name, suggest.Hint(name, l.Names()))
	}
	return p.Prefab, nil
}

// Spawn is [Library.Get] and then [factories.Prefab.Spawn].
func (l *Library) Spawn(home *entity.Home, name string, overrides ...any) (entity.ID, error) {
	p, err := l.Get(name)
	if err != nil {
		return 0, err
	}
	return p.Spawn(home, overrides...)
}

// Names lists the prefabs, sorted.
func (l *Library) Names() []string { return slices.Sorted(maps.Keys((*catalog.Catalog)(l).Prefabs())) }
