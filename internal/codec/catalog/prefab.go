package catalog

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Limits on the prefabs of one file. A prefab can use another twice, so a short file could otherwise describe billions of entities.
const (
	maxEntities = 1_000_000 // in all its prefabs; those of a base prefab count again at each use
	maxChain    = 64        // the length of a chain of prefabs, each of which uses the next
)

// Prefab is an entry of a [Catalog].
type Prefab struct {
	*factories.Prefab
	entities int // how many it spawns
}

// AddPrefab adds a prefab that was made in Go. It refuses one that cannot be spawned.
func (c *Catalog) AddPrefab(name string, p *factories.Prefab) error {
	if _, taken := c.prefabs[name]; taken || name == "" {
		return fmt.Errorf("%w: the name %q is empty or taken", factories.ErrPrefab, name)
	}
	sample, err := new(Sandbox).Try(p)
	if err != nil {
		return fmt.Errorf("prefab %q: %w", name, err)
	}
	c.prefabs[name] = Prefab{p, sample.Entities}
	return nil
}

// LoadPrefabs adds all the prefabs of a file, or none.
func (c *Catalog) LoadPrefabs(files fs.FS, name string) error {
	data, err := assetfs.ReadFile(files, name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	root, err := yamlform.Parse(name, bytes.NewReader(data))
	if err != nil {
		return err
	}
	var file struct {
		Prefabs yamlform.Node `key:"required"`
	}
	if err := new(yamlform.Codec).Decode(root, &file); err != nil {
		return err
	}
	return c.ReadPrefabs(file.Prefabs)
}

// ReadPrefabs adds all the prefabs of a mapping from names to their definitions, or none.
func (c *Catalog) ReadPrefabs(n yamlform.Node) error {
	entries, err := n.Entries()
	if err != nil {
		return yamlform.Within("prefabs", err)
	}
	r := prefabReader{Catalog: c, definitions: map[string]yamlform.Node{}, built: map[string]Prefab{}}
	for _, e := range entries {
		name, err := e.Key.Name()
		if _, taken := c.prefabs[name]; taken {
			err = e.Key.Errorf("there is already a prefab named %q", yamlform.Clip(name))
		}
		if err != nil {
			return err
		}
		r.definitions[name] = e.Value
	}
	for _, e := range entries {
		if _, err := r.resolve(e.Key); err != nil {
			return err
		}
	}
	maps.Copy(c.prefabs, r.built)
	return nil
}

// prefabReader is the state of one call of [Catalog.ReadPrefabs]. A prefab may use one that
// is defined further down the file, so each is built when it is first needed, depth first.
type prefabReader struct {
	*Catalog
	codec       yamlform.Codec
	sandbox     Sandbox
	definitions map[string]yamlform.Node // of all the file's prefabs
	built       map[string]Prefab        // they enter the catalog only when all have been built
	chain       []string                 // the prefabs being built, outermost first; a repeated name is a cycle
	entities    int                      // the total so far, for maxEntities
}

// resolve returns the prefab that the scalar n names. If the file defines it, the first call builds it and spawns it in the sandbox.
func (r *prefabReader) resolve(n yamlform.Node) (Prefab, error) {
	name := n.Text()
	for _, known := range []map[string]Prefab{r.prefabs, r.built} {
		if p, ok := known[name]; ok {
			return p, nil
		}
	}
	definition, ok := r.definitions[name]
	switch i := slices.Index(r.chain, name); {
	case !ok:
		return Prefab{}, n.Undeclared("prefab", slices.AppendSeq(slices.Collect(maps.Keys(r.definitions)), maps.Keys(r.prefabs)))
	case i >= 0:
		return Prefab{}, n.Errorf("prefab cycle: %s", yamlform.Clip(strings.Join(r.chain[i:], " → ")+" → "+name))
	case len(r.chain) == maxChain:
		return Prefab{}, n.Errorf("prefabs are built on each other deeper than the limit of %d", maxChain)
	}
	r.chain = append(r.chain, name)
	p, err := r.build(definition)
	r.chain = r.chain[:len(r.chain)-1]
	if err == nil {
		if _, err = r.sandbox.Try(p.Prefab); err != nil {
			err = definition.Errorf("prefab %q: %w", yamlform.Clip(name), err)
		}
	}
	r.built[name] = p
	return p, err
}

// build makes a prefab from the definition of its root entity or of a child. Either may be based on a named prefab.
func (r *prefabReader) build(n yamlform.Node) (p Prefab, err error) {
	var keys struct {
		Name, Prefab yamlform.Name
		Components   yamlform.Node
		Children     []yamlform.Node
	}
	if err := r.codec.Decode(n, &keys); err != nil {
		return p, err
	}
	if p = (Prefab{factories.NewPrefab(), 1}); keys.Prefab.Given() {
		if p, err = r.resolve(keys.Prefab.Node); err != nil {
			return p, err
		}
	}
	values, err := r.ReadComponents(keys.Components, func(n yamlform.Node, t reflect.Type) (Value, error) {
		decoded, err := r.codec.New(n, t)
		return Value{Type: t, Decoded: decoded}, err
	})
	if err != nil {
		return p, err
	}
	var components []any
	for _, v := range values {
		components = append(components, v.Decoded)
	}
	if keys.Name.Given() {
		components = append(components, entity.Name(keys.Name.Text()))
	}
	if r.entities += p.entities; r.entities > maxEntities {
		return p, n.Errorf("the prefabs have more entities than the limit of %d", maxEntities)
	}
	children := make([]*factories.Prefab, len(keys.Children))
	for i, n := range keys.Children {
		child, err := r.build(n)
		if err != nil {
			return p, err
		}
		children[i], p.entities = child.Prefab, p.entities+child.entities
	}
	p.Prefab = p.Variant(components...).With(children...)
	return p, nil
}

// Sample describes what spawning a prefab produces.
type Sample struct {
	Root     []any // the root's components
	Entities int   // the root and all its descendants
}

// Sandbox is a scratch world, in which prefabs are spawned to check them and to see what they hold. The zero value is ready.
type Sandbox struct{ world *entity.World }

// Try spawns a prefab, describes the result, and removes it again.
func (s *Sandbox) Try(p *factories.Prefab) (Sample, error) {
	if s.world == nil {
		s.world = (*entity.World)(ecs.New(new(dispatch.Dispatcher), 0))
	}
	w := (*ecs.World)(s.world)
	id, err := p.Spawn((*entity.Home)(w.Scenes().Game()))
	if err != nil {
		return Sample{}, err
	}
	return Sample{s.world.Components(id), s.world.Len()}, w.RemoveEntity(id)
}
