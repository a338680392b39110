package tiled

import (
	"cmp"
	"maps"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// builder turns a [tmx.Map] into the entity plans that [Map.Spawn] follows. [Load] makes one for each map.
// It walks the layers (layer.go) and their objects (object.go), and appends a plan for each.
type builder struct {
	budget   *tmx.Budget
	grid     grid
	classes  classPrefabs
	tilesets tilesetConverter
	binder   *propertyBinder

	plans       []entityPlan
	objects     objectIndex
	drawLayers  int         // the next layer's DrawLayer; groups have none
	offsetRange render.Rect // the least and the greatest total offsets of the layers that draw
	summary     Summary     // the counts of layers and objects, and their names as yet unsorted
}

// errorWrapper prefixes an error with the layer or the object in which it arose.
type errorWrapper func(error) error

func newBuilder(m *tmx.Map, library *catalog.Catalog, budget *tmx.Budget) *builder {
	empty := &sampledPrefab{Prefab: factories.NewPrefab()}
	return &builder{
		budget: budget, grid: gridOf(m),
		classes:  classPrefabs{library: library, empty: empty, sampled: map[string]*sampledPrefab{}, unknown: map[string]bool{}},
		tilesets: tilesetConverter{m.Tilesets, budget, map[solidity][]render.Tileset{}, map[*tmx.Tile][]render.TileShape{}},
		binder:   newPropertyBinder(library, budget),
		objects:  objectIndex{map[int]int{}, map[string]int{}},
	}
}

// build plans the map's root and everything below it, and then checks the references between objects.
func (b *builder) build(m *tmx.Map) error {
	root := entityPlan{components: []any{transform.Transform2d{}, transform.DrawLayer(0)}}
	if err := b.addWithClass(root, "", m.Class, m.Properties, func(err error) error { return err }); err != nil {
		return err
	}
	if err := b.addLayers(m.Layers, layerContext{tint: [4]float32{1, 1, 1, 1}}); err != nil {
		return err
	}
	return b.binder.checkReferences(b.objects)
}

// addWithClass is add for the map's root or a layer, whose first component must be its transform.
// As for an object, the class picks a prefab. The prefab's transform contributes only its scale.
func (b *builder) addWithClass(p entityPlan, name, class string, properties []tmx.Property, wrap errorWrapper) (err error) {
	p.prefab, err = b.classes.lookup(class)
	if err := cmp.Or(err, b.budget.Spend(p.prefab.Entities)); err != nil {
		return wrap(err)
	}
	if class != "" {
		pose := p.components[0].(transform.Transform2d)
		own, _ := componentOf[transform.Transform2d](p.prefab.Root)
		pose.Scale = own.Scale
		p.components[0] = pose
		p.components = append(p.components, Class(class))
	}
	return b.add(p, name, properties, wrap)
}

// add applies the properties to a plan, validates it, gives it its name and appends it to the plans.
func (b *builder) add(p entityPlan, name string, properties []tmx.Property, wrap errorWrapper) error {
	if err := b.binder.bind(&p, properties, wrap); err != nil {
		return wrap(err)
	}
	if err := p.validate(); err != nil {
		return wrap(err)
	}
	if refersToObjects(properties) {
		p.deferredProperties = properties
	} else if len(properties) > 0 {
		p.components = append(p.components, propertiesOf(properties, nil))
	}
	if name != "" {
		p.components, b.summary.Names = append(p.components, entity.Name(name)), append(b.summary.Names, name)
	}
	b.plans = append(b.plans, p)
	return nil
}

// summarize completes the summary, once build has succeeded.
func (b *builder) summarize(m *tmx.Map) Summary {
	s, extent := b.summary, b.grid.extent()
	s.Orientation = [...]string{"orthogonal", "isometric", "staggered", "hexagonal"}[m.Layout.Kind]
	s.Width, s.Height, s.Infinite = extent.Dx(), extent.Dy(), m.Infinite
	s.TileWidth, s.TileHeight, s.Tilesets, s.Warnings = m.TileWidth, m.TileHeight, len(m.Tilesets), m.Warnings
	slices.Sort(s.Names)
	s.Names = slices.Clone(slices.Compact(s.Names)) // the clone lets the longer array go
	s.PlainClasses = slices.Sorted(maps.Keys(b.classes.unknown))
	s.PlainPrefixes = slices.Sorted(maps.Keys(b.binder.resolver.plainPrefixes))
	return s
}
