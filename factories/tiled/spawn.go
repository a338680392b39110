package tiled

import (
	"iter"
	"slices"
	"strconv"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/render"
)

// directory finds the part that was made from an object. Of several with one ID or name it knows the first.
type directory struct {
	byID   map[int]int
	byName map[string]int
}

// find takes an object's ID or name. The ID 0 is no object, and gives -1.
func (d directory) find(n yamlform.Node) (int, error) {
	id, err := strconv.Atoi(n.Text())
	at, known := d.byID[id]
	if err != nil {
		at, known = d.byName[n.Text()]
	} else if id == 0 {
		return -1, nil
	}
	if !known {
		return 0, n.Errorf("the map has no object %v", n)
	}
	return at, nil
}

// spawning is one call of [Map.Spawn].
type spawning struct {
	*Map
	home  *entity.Home
	world *entity.World
	ids   []entity.ID // by part
}

func (s *spawning) run(overrides []any) (err error) {
	var components []any
	for i := range s.parts {
		p := &s.parts[i]
		if i > 0 {
			components = append(append(components[:0], p.components...), entity.ChildOf(s.ids[p.parent]))
		} else {
			components = slices.Concat(p.components, overrides)
		}
		if s.ids[i], err = p.prefab.Spawn(s.home, components...); err != nil {
			return err
		}
	}
	s.fill()
	codec := newCodec(func(n yamlform.Node) (entity.ID, error) {
		at, err := s.objects.find(n)
		if at < 0 || err != nil {
			return 0, err
		}
		return s.ids[at], nil
	})
	for i := range s.parts {
		if err := s.link(codec, &s.parts[i], s.ids[i]); err != nil {
			return err
		}
	}
	return nil
}

// fill writes the cells straight into the components, which saves a copy of them.
func (s *spawning) fill() {
	var layers []*tmx.Layer
	var maps []*render.Tilemap
	for i, p := range s.parts {
		if p.cells != nil {
			layers, maps = append(layers, p.cells), append(maps, entity.Get[render.Tilemap](s.world, s.ids[i]))
		}
	}
	tmx.Parallel(len(layers), func(mine iter.Seq[int]) {
		for i := range mine {
			layers[i].Fill(maps[i])
		}
	})
}

func (s *spawning) link(codec *yamlform.Codec, p *part, id entity.ID) error {
	for _, a := range p.links {
		component, err := a.apply(codec)
		if err == nil {
			err = s.world.Insert(id, component)
		}
		if err != nil {
			return err
		}
	}
	if p.properties == nil {
		return nil
	}
	return entity.Set(s.world, id, propertiesOf(p.properties, s.entityOf))
}

func (s *spawning) entityOf(object int) entity.ID {
	if at, known := s.objects.byID[object]; known {
		return s.ids[at]
	}
	return 0
}
