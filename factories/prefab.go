package factories

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/suggest"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs"
)

// ErrPrefab means that a prefab, or a request to spawn one, is malformed.
var ErrPrefab = errors.New("bad prefab")

var (
	errNoHome = fmt.Errorf("%w: the home is nil", ErrPrefab)
	errEmpty  = fmt.Errorf("%w: it was not made by NewPrefab or NewSpawner", ErrPrefab)
)

// Prefab is a tree of entities to be spawned many times. It never changes, so
// any number of games and goroutines can share it. Its components are checked when it is spawned.
type Prefab struct {
	nodes []node // the root, and then each node after its parent
}

// node is one entity of a prefab, which messages call a part.
type node struct {
	components  []any
	parent      int // the index of its parent in Prefab.nodes; unused in the root
	hasChildren bool
}

// NewPrefab returns a prefab of one entity, with copies of the components.
func NewPrefab(components ...any) *Prefab {
	return (&Prefab{nodes: make([]node, 1)}).Variant(components...)
}

// nodesOrInvalid returns the nodes. For a nil or zero prefab it returns one node with a
// nil component, so that any prefab built from it is refused when it is spawned.
func (p *Prefab) nodesOrInvalid() []node {
	if p == nil || len(p.nodes) == 0 {
		return []node{{components: []any{nil}}}
	}
	return p.nodes
}

// checkUsable returns an error if the prefab or the home is nil or zero.
func (p *Prefab) checkUsable(home *entity.Home) error {
	switch {
	case home == nil:
		return errNoHome
	case p == nil || len(p.nodes) == 0:
		return errEmpty
	}
	return nil
}

// Variant returns a prefab whose root has more or other components.
func (p *Prefab) Variant(components ...any) *Prefab {
	v := &Prefab{nodes: slices.Clone(p.nodesOrInvalid())}
	root := &v.nodes[0]
	root.components = slices.Clone(root.components)
	for _, c := range components {
		root.components = append(root.components, cloneComponent(c))
	}
	return v
}

// cloneComponent returns a deep copy of a component. One that cannot be copied is
// returned as it is, since the error belongs to the spawn, which will refuse it.
func cloneComponent(component any) any {
	if component == nil {
		return nil
	}
	t := schema.Of(reflect.TypeOf(component))
	if t.Err != nil || !t.Deep {
		return component
	}
	v := reflect.New(t.Go)
	v.Elem().Set(reflect.ValueOf(component))
	if t.TryDeepCopyInPlace(v.UnsafePointer()) != nil {
		return component
	}
	return v.Elem().Interface()
}

// With returns a prefab whose root has more children.
func (p *Prefab) With(children ...*Prefab) *Prefab {
	v := &Prefab{nodes: slices.Clone(p.nodesOrInvalid())}
	for _, child := range children {
		first := len(v.nodes)
		v.nodes = append(v.nodes, child.nodesOrInvalid()...)
		for i := first + 1; i < len(v.nodes); i++ {
			v.nodes[i].parent += first
		}
		v.nodes[first].parent, v.nodes[0].hasChildren = 0, true
	}
	return v
}

// Override holds components for a part of a prefab other than its root.
type Override struct {
	name       string
	components []any
}

// At is an override that gives components to the part of a prefab that has an
// entity.Name. Exactly one part must have that name.
func At(name string, components ...any) Override { return Override{name, components} }

// findNode returns the index of the only node that has a name.
func (p *Prefab) findNode(scene *ecs.Scene, name string) (int, error) {
	names := make([]string, 0, 16)
	for _, n := range p.nodes {
		names = append(names, scene.NameAmong(n.components))
	}
	i := slices.Index(names, name)
	if i < 0 || name == "" {
		known := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
		return 0, fmt.Errorf("%w: no part is named %q%s", ErrPrefab, name, suggest.Hint(name, known))
	}
	if slices.Contains(names[i+1:], name) {
		return 0, fmt.Errorf("%w: several parts are named %q", ErrPrefab, name)
	}
	return i, nil
}
