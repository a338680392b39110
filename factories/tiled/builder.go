package tiled

import (
	"fmt"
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
	source   *tmx.Map
	budget   *tmx.Budget
	grid     grid
	classes  classPrefabs
	tilesets tilesetConverter
	binder   *propertyBinder

	plans         []entityPlan
	objects       objectIndex
	nextDrawLayer int         // the DrawLayer of the next layer that is not a group
	offsetRange   render.Rect // the least and the greatest total offsets of the layers that draw
	summary       Summary     // has only Layers, Objects and the unsorted Names, until summarize completes it
}

// errorWrapper prefixes an error with the layer or the object in which it arose.
type errorWrapper func(error) error

func newBuilder(m *tmx.Map, library *catalog.Catalog, budget *tmx.Budget) *builder {
	return &builder{
		source: m, budget: budget, grid: gridOf(m),
		classes:  classPrefabs{library: library, byClass: map[string]*sampledPrefab{"": {Prefab: factories.NewPrefab()}}},
		tilesets: tilesetConverter{m.Tilesets, budget, map[solidity][]render.Tileset{}, map[*tmx.Tile][]render.TileShape{}},
		binder:   newPropertyBinder(library, budget),
		objects:  objectIndex{map[int]int{}, map[string]int{}},
	}
}

// build plans the map's root and everything below it, and then checks the references between objects.
func (b *builder) build() error {
	root := entityPlan{components: []any{transform.Transform2d{}, transform.DrawLayer(0)}}
	if err := b.addWithClass(root, "", b.source.Class, b.source.Properties, func(err error) error { return err }); err != nil {
		return err
	}
	if err := b.addLayers(b.source.Layers, layerContext{tint: [4]float32{1, 1, 1, 1}}); err != nil {
		return err
	}
	return b.binder.checkReferences(b.objects)
}

// addWithClass is add for the map's root or a layer. The plan's first component must be its Transform2d.
// As for an object, the class picks a prefab. The prefab's transform contributes only its scale.
func (b *builder) addWithClass(p entityPlan, name, class string, properties []tmx.Property, wrap errorWrapper) (err error) {
	if p.prefab, err = b.classes.lookup(class, b.budget); err != nil {
		return wrap(err)
	}
	if class != "" {
		own, _ := catalog.ComponentOf[transform.Transform2d](p.prefab.Root)
		p.components[0] = transform.Transform2d{Position: p.components[0].(transform.Transform2d).Position, Scale: own.Scale}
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
func (b *builder) summarize() Summary {
	s, m, extent := b.summary, b.source, b.grid.extent()
	s.Orientation = [...]string{"orthogonal", "isometric", "staggered", "hexagonal"}[m.Layout.Kind]
	s.Width, s.Height, s.Infinite = extent.Dx(), extent.Dy(), m.Infinite
	s.TileWidth, s.TileHeight, s.Tilesets, s.Warnings = m.TileWidth, m.TileHeight, len(m.Tilesets), m.Warnings
	slices.Sort(s.Names)
	s.Names = slices.Clone(slices.Compact(s.Names)) // cloned, so that the array with the duplicates can be freed
	s.PlainClasses = slices.Sorted(slices.Values(b.classes.unknown))
	s.PlainPrefixes = slices.Sorted(maps.Keys(b.binder.resolver.plainPrefixes))
	return s
}

// sampledPrefab is a prefab, with what a trial spawn of it gave: the root's components and the number of entities.
type sampledPrefab struct {
	*factories.Prefab
	catalog.Sample
}

// classPrefabs finds the prefab for the class of a map, a layer or an object. It spawns each prefab
// once in a scratch world, since properties and colliders build on the components that the prefab has.
type classPrefabs struct {
	library *catalog.Catalog
	sandbox catalog.Sandbox
	byClass map[string]*sampledPrefab // the classes looked up so far; the class "" has the empty prefab
	unknown []string                  // the classes for which the library has no prefab, for the map's summary
}

// empty returns the prefab with no components, from which an entity is made if its class names no other.
func (c *classPrefabs) empty() *sampledPrefab { return c.byClass[""] }

// lookup returns the prefab for a class, and charges the budget for one copy of the prefab's entities.
func (c *classPrefabs) lookup(class string, budget *tmx.Budget) (*sampledPrefab, error) {
	p := c.byClass[class]
	if p == nil {
		p = c.empty()
		if prefab, exists := c.library.Prefabs()[class]; exists {
			sample, err := c.sandbox.Try(prefab.Prefab)
			if err != nil {
				return nil, fmt.Errorf("prefab %q: %w", class, err)
			}
			p = &sampledPrefab{prefab.Prefab, sample}
		} else {
			c.unknown = append(c.unknown, class)
		}
		c.byClass[class] = p
	}
	return p, budget.Spend(p.Entities)
}
