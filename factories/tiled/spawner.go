package tiled

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/render"
)

// spawner holds the state of one call to [Map.Spawn].
type spawner struct {
	*Map
	home  *entity.Home
	world *entity.World
	ids   []entity.ID // the entity spawned for each plan
}

// run spawns every plan, fills the tile maps, and then resolves the references between objects. The overrides are for the root.
func (s *spawner) run(overrides []any) (err error) {
	var components []any
	for i := range s.plans {
		p := &s.plans[i]
		if i > 0 {
			components = append(append(components[:0], p.components...), entity.ChildOf(s.ids[p.parent]))
		} else {
			components = slices.Concat(p.components, overrides)
		}
		if s.ids[i], err = p.prefab.Spawn(s.home, components...); err != nil {
			return err
		}
	}
	s.fillTilemaps()
	codec := newCodec(func(n yamlform.Node) (entity.ID, error) {
		plan, err := s.objects.find(n)
		return s.entityOf(plan), err
	})
	for i := range s.plans {
		if err := s.resolveReferences(codec, &s.plans[i], s.ids[i]); err != nil {
			return err
		}
	}
	return nil
}

// fillTilemaps unpacks each tile layer straight into its spawned Tilemap.
// The plan's own Tilemap has no cells, since spawning would copy them once more.
func (s *spawner) fillTilemaps() {
	var layers []*tmx.Layer
	var tilemaps []*render.Tilemap
	for i, p := range s.plans {
		if p.tileLayer != nil {
			layers, tilemaps = append(layers, p.tileLayer), append(tilemaps, entity.Get[render.Tilemap](s.world, s.ids[i]))
		}
	}
	tmx.FillTilemaps(tilemaps, layers)
}

// resolveReferences sets the components of an entity that refer to other objects, now that every object has an entity.
func (s *spawner) resolveReferences(codec *yamlform.Codec, p *entityPlan, id entity.ID) error {
	for _, change := range p.deferredPatches {
		component, err := change.apply(codec)
		if err != nil {
			return err
		}
		if err := s.world.Insert(id, component); err != nil {
			return err
		}
	}
	if p.deferredProperties == nil {
		return nil
	}
	entityOfObject := func(object int) entity.ID { return s.entityOf(s.objects.byID[object]) }
	return entity.Set(s.world, id, propertiesOf(p.deferredProperties, entityOfObject))
}

// entityOf returns the entity for an index from the [objectIndex], which is zero for noObject.
func (s *spawner) entityOf(plan int) entity.ID {
	if plan == noObject {
		return 0
	}
	return s.ids[plan]
}
