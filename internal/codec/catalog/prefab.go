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
)

// Limits on the prefabs of one file.
const (
	MaxParts = 1_000_000 // entities, counted again each time that a prefab is built on
	MaxChain = 64        // of prefabs, each of which is built on the next
)

// Prefab is a prefab with its number of entities, as far as files have given them.
type Prefab struct {
	*factories.Prefab
	parts int
}

// AddPrefab names a prefab that was made in Go.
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

// ReadPrefabs adds all the prefabs of a mapping from names to entities, or none.
func (c *Catalog) ReadPrefabs(n yamlform.Node) error {
	entries, err := n.Entries()
	if err != nil {
		return yamlform.Within("prefabs", err)
	}
	r := prefabReader{Catalog: c, written: map[string]yamlform.Node{}, made: map[string]Prefab{}}
	for _, e := range entries {
		name, err := e.Key.Name()
		if _, taken := c.prefabs[name]; taken {
			err = e.Key.Errorf("there is already a prefab named %q", yamlform.Clip(name))
		}
		if err != nil {
			return err
		}
		r.written[name] = e.Value
	}
	for _, e := range entries {
		if _, err := r.named(e.Key); err != nil {
			return err
		}
	}
	maps.Copy(c.prefabs, r.made)
	return nil
}

type prefabReader struct {
	*Catalog
	codec   yamlform.Codec
	sandbox Sandbox
	written map[string]yamlform.Node
	made    map[string]Prefab
	chain   []string // those being made
	parts   int
}

func (r *prefabReader) named(n yamlform.Node) (Prefab, error) {
	name := n.Text()
	for _, known := range []map[string]Prefab{r.prefabs, r.made} {
		if p, ok := known[name]; ok {
			return p, nil
		}
	}
	written, ok := r.written[name]
	switch i := slices.Index(r.chain, name); {
	case !ok:
		return Prefab{}, n.Undeclared("prefab", slices.AppendSeq(slices.Collect(maps.Keys(r.written)), maps.Keys(r.prefabs)))
	case i >= 0:
		return Prefab{}, n.Errorf("prefab cycle: %s", yamlform.Clip(strings.Join(r.chain[i:], " → ")+" → "+name))
	case len(r.chain) == MaxChain:
		return Prefab{}, n.Errorf("prefabs are built on each other deeper than the limit of %d", MaxChain)
	}
	r.chain = append(r.chain, name)
	p, err := r.read(written)
	r.chain = r.chain[:len(r.chain)-1]
	if err == nil {
		if _, err = r.sandbox.Try(p.Prefab); err != nil {
			err = written.Errorf("prefab %q: %w", yamlform.Clip(name), err)
		}
	}
	r.made[name] = p
	return p, err
}

func (r *prefabReader) read(n yamlform.Node) (p Prefab, err error) {
	var keys struct {
		Name, Prefab yamlform.Name
		Components   yamlform.Node
		Children     []yamlform.Node
	}
	if err := r.codec.Decode(n, &keys); err != nil {
		return p, err
	}
	if p = (Prefab{factories.NewPrefab(), 1}); keys.Prefab.Given() {
		if p, err = r.named(keys.Prefab.Node); err != nil {
			return p, err
		}
	}
	values, err := r.ReadComponents(keys.Components, func(n yamlform.Node, t reflect.Type) (Value, error) {
		ready, err := r.codec.New(n, t)
		return Value{Type: t, Ready: ready}, err
	})
	if err != nil {
		return p, err
	}
	var components []any
	for _, v := range values {
		components = append(components, v.Ready)
	}
	if keys.Name.Given() {
		components = append(components, entity.Name(keys.Name.Text()))
	}
	if r.parts += p.parts; r.parts > MaxParts {
		return p, n.Errorf("the prefabs have more entities than the limit of %d", MaxParts)
	}
	children := make([]*factories.Prefab, len(keys.Children))
	for i, n := range keys.Children {
		child, err := r.read(n)
		if err != nil {
			return p, err
		}
		children[i], p.parts = child.Prefab, p.parts+child.parts
	}
	p.Prefab = p.Variant(components...).With(children...)
	return p, nil
}
