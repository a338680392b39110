package navigation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation/internal/raster"
	"github.com/diorama/diorama/transform"
)

// The cache types of the entities that may add to the grid.
type (
	staticColliders struct {
		ID       []entity.ID
		Global   []transform.GlobalTransform `cache:"read"`
		Collider []collision.Collider        `cache:"read"`
		_        []renderdata.Tilemap        `cache:"without"`
		_        []Agent                     `cache:"without"`
		_        []collision.Body            `cache:"without"`
		_        []motion.Velocity           `cache:"without"`
		_        []motion.Velocity3d         `cache:"without"`
	}
	tilemaps struct {
		ID       []entity.ID
		Global   []transform.GlobalTransform `cache:"read"`
		Tilemap  []renderdata.Tilemap        `cache:"read"`
		Collider []collision.Collider        `cache:"read,optional"`
	}
	terrains struct {
		ID      []entity.ID
		Global  []transform.GlobalTransform `cache:"read"`
		Terrain []Terrain                   `cache:"read"`
	}
)

// sources keeps a [source] for each entity that adds to the grid. It looks only at the entities that have changed.
type sources struct {
	c         *system.Context
	raster    *raster.Raster
	colliders *system.Cache[staticColliders]
	tilemaps  *system.Cache[tilemaps]
	terrains  *system.Cache[terrains]
	walls     collision.Layers

	byIndex []*entitySource // by entity.ID.Index; nil for most
	all     []*entitySource // in no fixed order
	pending []entity.ID     // entities to load in the next refresh although no cache will report them as changed
	// unpropagated has the sources whose GlobalTransform was zero when they were loaded.
	unpropagated map[*entitySource]bool
	resized      bool // a source has come or gone, or its bounds have changed

	outliner collision.Outliner
	scratch  outline
}

type entitySource struct {
	source
	id   entity.ID
	pose transform.GlobalTransform // where it was painted, if it is in sources.unpropagated
	at   int                       // its index in sources.all
}

func newSources(c *system.Context, r *raster.Raster) *sources {
	s := &sources{c: c, raster: r, unpropagated: map[*entitySource]bool{},
		colliders: system.NewCache[staticColliders](c), tilemaps: system.NewCache[tilemaps](c), terrains: system.NewCache[terrains](c)}
	onLeave := func(id entity.ID) { // it runs while the scene is inactive too, when nothing empties pending; so it adds only an entity that had a source
		if old := s.find(id); old != nil {
			if s.remove(old); s.has(id) {
				s.pending = append(s.pending, id)
			}
		}
	}
	s.colliders.OnLeave(onLeave)
	s.tilemaps.OnLeave(onLeave)
	s.terrains.OnLeave(onLeave)
	system.On(c, func(system.Restored) {
		diffed := [...]bool{s.colliders.DiffRestore(onLeave), s.tilemaps.DiffRestore(onLeave), s.terrains.DiffRestore(onLeave)}
		if !slices.Contains(diffed[:], false) {
			return
		}
		s.pending = s.pending[:0] // the caches will yield every entity
		for _, old := range slices.Backward(s.all) {
			if !s.has(old.id) {
				s.remove(old)
			}
		}
	})
	return s
}

func (s *sources) has(id entity.ID) bool {
	return s.colliders.Has(id) || s.tilemaps.Has(id) || s.terrains.Has(id)
}

func (s *sources) find(id entity.ID) *entitySource {
	if i := id.Index(); i < len(s.byIndex) && s.byIndex[i] != nil && s.byIndex[i].id == id {
		return s.byIndex[i]
	}
	return nil
}

// refresh applies the changes to components since the last refresh. Walls holds the layers that are walls.
func (s *sources) refresh(walls collision.Layers) {
	if walls != s.walls {
		s.walls = walls
		s.pending = slices.AppendSeq(slices.AppendSeq(s.pending, s.colliders.IDs()), s.tilemaps.IDs())
	}
	for batch := range s.colliders.Changed() {
		s.loadColliders(batch)
	}
	for batch := range s.colliders.Rearranged() { // an ancestor may have become a mover
		s.loadColliders(batch)
	}
	for batch := range s.tilemaps.Changed() {
		s.loadAll(batch.ID)
	}
	for batch := range s.tilemaps.Rearranged() { // it may have lost its Collider
		s.loadAll(batch.ID)
	}
	for batch := range s.terrains.Changed() {
		s.loadAll(batch.ID)
	}
	s.loadAll(s.pending)
	s.pending = s.pending[:0]
}

// recheckUnpropagated has the next refresh load the sources that have moved while their GlobalTransform was still zero. No cache yields those.
func (s *sources) recheckUnpropagated() {
	for old := range s.unpropagated {
		if pose := s.poseOf(old.id); !samePose(&pose, &old.pose) {
			s.pending = append(s.pending, old.id)
		}
	}
}

// poseOf returns an entity's GlobalTransform, or works it out if propagation may have yet to reach the entity.
func (s *sources) poseOf(id entity.ID) transform.GlobalTransform {
	pose, _ := entity.Value[transform.GlobalTransform](s.c.World(), id)
	if pose == (transform.GlobalTransform{}) {
		pose, _ = transform.Global(s.c.World(), id)
	}
	return pose
}

func (s *sources) loadColliders(batch staticColliders) {
	for i, id := range batch.ID {
		if s.isWall(&batch.Collider[i]) || s.find(id) != nil {
			s.loadAll(batch.ID[i : i+1])
		}
	}
}

func (s *sources) isWall(c *collision.Collider) bool {
	return !c.Sensor && !c.OneWay && c.On()&s.walls != 0
}

// hasMovingAncestor reports whether an entity is under an agent or an entity with a velocity. Such a collider, a hit box for instance, is no wall.
func (s *sources) hasMovingAncestor(id entity.ID) bool {
	w := s.c.World()
	for id = w.Parent(id); id != 0; id = w.Parent(id) {
		_, agent := entity.Value[Agent](w, id)
		_, velocity := entity.Value[motion.Velocity](w, id) // which a Body has too
		_, velocity3d := entity.Value[motion.Velocity3d](w, id)
		if agent || velocity || velocity3d {
			return true
		}
	}
	return false
}

func (s *sources) loadAll(ids []entity.ID) {
	for _, id := range ids {
		failEntity(s.c, id, s.load(id))
	}
}

// load brings one entity's source up to date. After an error the entity has none.
func (s *sources) load(id entity.ID) error {
	w, pose, old := s.c.World(), s.poseOf(id), s.find(id)
	collider, _ := entity.Value[collision.Collider](w, id)
	terrain, _ := entity.Value[Terrain](w, id)
	tilemap, _ := entity.Value[renderdata.Tilemap](w, id)
	isMap, isTerrain := s.tilemaps.Has(id), s.terrains.Has(id)

	var errs [3]error
	s.scratch.reset()
	if s.colliders.Has(id) && s.isWall(&collider) && !s.hasMovingAncestor(id) {
		errs[0] = s.outliner.Shape(collider.Shape, pose, func(part collision.Convex) { s.scratch.add(part, raster.Wall) })
	}
	switch value := raster.Ranked(raster.RegionCost, terrain.Cost); {
	case isTerrain && !isMap && len(terrain.Tiles) > 0:
		errs[1] = fmt.Errorf("%w: a Terrain with Tiles needs a Tilemap", system.ErrIncomplete)
	case isTerrain && (!isMap || terrain.hasShape()):
		errs[1] = s.outliner.Shape(terrain.Shape, pose, func(part collision.Convex) { s.scratch.add(part, value) })
	}
	solid := isMap && s.isWall(&collider) && hasTile(&tilemap, isWallTile)
	hasTiles := isMap && len(tilemap.Chunks) > 0 && (solid || len(terrain.Tiles) > 0)
	if hasTiles {
		errs[2] = tilemap.Validate()
	}
	if err := cmp.Or(errs[:]...); err != nil || len(s.scratch.parts) == 0 && !hasTiles {
		s.remove(old)
		return err
	}

	source := old
	if source == nil {
		source = s.add(id)
	}
	if stored, _ := entity.Value[transform.GlobalTransform](w, id); stored == (transform.GlobalTransform{}) {
		source.pose, s.unpropagated[source] = pose, true
	} else {
		delete(s.unpropagated, source)
	}
	resized := source.outline.update(&s.scratch, s.raster)
	if hasTiles {
		if source.tiles == nil {
			source.tiles = new(tileSource)
		}
		tilesResized, err := source.tiles.update(&tilemap, pose, solid, terrain.Tiles, s.raster)
		if resized = resized || tilesResized; err != nil {
			s.remove(source)
			return err
		}
	} else if source.tiles != nil {
		source.tiles.invalidate(s.raster)
		source.tiles, resized = nil, true
	}
	if resized {
		source.measure()
		s.raster.Set(sourceNumber(id), source, source.bounds)
		s.resized = true
	}
	return nil
}

// sourceNumber returns an entity's number in the raster. Number 0 is that of the scene's Grid component.
func sourceNumber(id entity.ID) int32 { return int32(id.Index()) + 1 }

func (s *sources) add(id entity.ID) *entitySource {
	grow.To(&s.byIndex, id.Index())
	s.remove(s.byIndex[id.Index()]) // a dead entity whose index has been reused
	source := &entitySource{id: id, at: len(s.all)}
	s.byIndex[id.Index()], s.all = source, append(s.all, source)
	return source
}

// remove drops a source, which may be nil.
func (s *sources) remove(old *entitySource) {
	if old == nil {
		return
	}
	if old.outline.update(&outline{}, s.raster); old.tiles != nil {
		old.tiles.invalidate(s.raster)
	}
	s.raster.Remove(sourceNumber(old.id))
	delete(s.unpropagated, old)
	last := len(s.all) - 1
	s.all[old.at], s.all[last].at = s.all[last], old.at
	s.all[last], s.byIndex[old.id.Index()], s.resized = nil, nil, true
	s.all = s.all[:last]
}

// failEntity fails the game with an error that names an entity, unless the error is nil.
func failEntity(c *system.Context, id entity.ID, err error) {
	if err != nil {
		c.Fail(fmt.Errorf("%s: %w", c.World().Describe(id), err))
	}
}
