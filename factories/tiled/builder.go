package tiled

import (
	"cmp"
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// builder works out a map's parts.
type builder struct {
	library *catalog.Catalog
	codec   *yamlform.Codec
	budget  tmx.Budget
	grid    grid
	empty   *factories.Prefab
	sandbox catalog.Sandbox
	samples map[string]catalog.Sample
	sets    map[solidity][]render.Tileset
	shapes  map[*tmx.Tile][]render.TileShape

	likeNames map[string][]string // of the library's components, by the name of a plain property

	parts    []part
	objects  directory
	mentions []mention   // of objects, checked once all are known
	layers   int         // those that draw, so far
	reach    render.Rect // the least and the greatest offsets of those
	summary  Summary

	names, classes, prefixes map[string]bool // for the summary
}

// mention is a reference to an object, with what is needed to say where it is.
type mention struct {
	node     yamlform.Node
	property string
	fault    func(error) error
}

func newBuilder(library *prefabs.Library) *builder {
	if library == nil {
		library = prefabs.New()
	}
	b := &builder{
		library: (*catalog.Catalog)(library), empty: factories.NewPrefab(),
		samples: map[string]catalog.Sample{}, sets: map[solidity][]render.Tileset{}, shapes: map[*tmx.Tile][]render.TileShape{},
		objects: directory{map[int]int{}, map[string]int{}}, likeNames: map[string][]string{},
		names: map[string]bool{}, classes: map[string]bool{}, prefixes: map[string]bool{},
	}
	b.codec = newCodec(func(n yamlform.Node) (entity.ID, error) {
		b.mentions = append(b.mentions, mention{node: n})
		return 0, nil
	})
	return b
}

func (b *builder) build(m *tmx.Map) error {
	b.grid = gridOf(m)
	root := part{components: []any{transform.Transform2d{}, transform.DrawLayer(0)}}
	if err := b.addWithClass(root, "", m.Class, m.Properties, func(err error) error { return err }); err != nil {
		return err
	}
	if err := b.addLayers(m.Layers, setting{tint: [4]float32{1, 1, 1, 1}}); err != nil {
		return err
	}
	for _, m := range b.mentions {
		if _, err := b.objects.find(m.node); err != nil {
			return m.fault(fmt.Errorf("property %.200q: %w", m.property, withoutPlace(err)))
		}
	}
	return nil
}

// addWithClass is add for the map's root or a layer, whose first component is its transform. As for an object, the class picks a prefab.
func (b *builder) addWithClass(p part, name, class string, properties []tmx.Property, fault func(error) error) error {
	sample, err := b.sample(class)
	if err := cmp.Or(err, b.budget.Spend(sample.Entities)); err != nil {
		return fault(err)
	}
	if class != "" {
		pose, _ := componentOf[transform.Transform2d](p.components)
		own, _ := componentOf[transform.Transform2d](sample.Root)
		pose.Scale = own.Scale
		p.prefab, p.components[0] = b.library.Prefabs()[class].Prefab, pose
		p.components = append(p.components, Class(class))
	}
	return b.add(p, name, sample.Root, properties, fault)
}

// add gives a part its name and its properties, checks it and keeps it.
// The function fault says where in the map an error is.
func (b *builder) add(p part, name string, prefab []any, properties []tmx.Property, fault func(error) error) error {
	p.prefab = cmp.Or(p.prefab, b.empty)
	before := len(b.mentions)
	if err := b.amend(&p, prefab, properties); err != nil {
		return fault(err)
	}
	for i := before; i < len(b.mentions); i++ {
		b.mentions[i].fault = fault
	}
	if err := p.check(prefab); err != nil {
		return fault(err)
	}
	if refersToObjects(properties) {
		p.properties = properties
	} else if len(properties) > 0 {
		p.components = append(p.components, propertiesOf(properties, nil))
	}
	if name != "" {
		p.components, b.names[name] = append(p.components, entity.Name(name)), true
	}
	b.parts = append(b.parts, p)
	return nil
}
