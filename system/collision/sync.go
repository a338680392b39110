package collision

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

// Poses and shapes have a cache each, so that a collider which only moves does not have its shape compared.
type (
	colliderPoses struct {
		ID     []entity.ID
		Global []transform.GlobalTransform `cache:"read"`
		_      []Collider
		_      []renderdata.Tilemap `cache:"without"`
	}
	colliderShapes struct {
		ID       []entity.ID
		Collider []Collider           `cache:"read"`
		_        []renderdata.Tilemap `cache:"without"`
	}
	tilemapPoses struct {
		ID     []entity.ID
		Global []transform.GlobalTransform `cache:"read"`
		_      []renderdata.Tilemap
	}
	tilemapShapes struct {
		ID       []entity.ID
		Tilemap  []renderdata.Tilemap `cache:"read"`
		Collider []Collider           `cache:"read,optional"`
	}
)

const (
	// minParallelColliders is the number of colliders from which a scene gains by using other cores.
	minParallelColliders = 4096
	// minParallelBatch is the shortest batch of poses that is worth giving to another core.
	minParallelBatch = 64
)

// runJobs calls job with each number below jobs: on all cores if they cover enough colliders, and otherwise here.
func runJobs(c *system.Context, colliders, jobs int, job func(int)) {
	if colliders >= minParallelColliders {
		c.Parallel(jobs, job)
		return
	}
	for i := range jobs {
		job(i)
	}
}

// colliderSync keeps a [colliderSet] equal to the scene's components. It looks only at the components that have changed.
// A collider with a bad shape or pose fails the game and is left Empty (with no geometry), so that a restore builds it afresh.
type colliderSync struct {
	c   *system.Context
	set *colliderSet

	poses         *system.Cache[colliderPoses]
	shapes        *system.Cache[colliderShapes]
	tilemapPoses  *system.Cache[tilemapPoses]
	tilemapShapes *system.Cache[tilemapShapes]

	refreshedIn  uint64      // the intrinsic.HandlerSerial of the last refresh
	unpropagated []entity.ID // the colliders whose GlobalTransform is still zero, so that propagation may have yet to reach them

	batches    []broadphase.PoseBatch
	queued     int       // how many of the batches wait for the parallel step of refresh
	moveQueued func(int) // that step, for one batch; it is kept here so that no tick allocates a closure
}

func newColliderSync(c *system.Context) *colliderSync {
	s := &colliderSync{
		c: c, set: &colliderSet{tilemaps: entity.Of[renderdata.Tilemap](c.World())},
		poses: system.NewCache[colliderPoses](c), shapes: system.NewCache[colliderShapes](c),
		tilemapPoses: system.NewCache[tilemapPoses](c), tilemapShapes: system.NewCache[tilemapShapes](c),
	}
	s.moveQueued = func(i int) { s.set.MoveBatch(&s.batches[i]) }
	return s
}

// inScene reports whether an entity is a collider or a tile map of the scene at this moment.
func (s *colliderSync) inScene(id entity.ID) bool { return s.poses.Has(id) || s.tilemapPoses.Has(id) }

// refresh applies the changes to components since the last refresh.
func (s *colliderSync) refresh() {
	s.refreshedIn, s.queued = intrinsic.HandlerSerial(s.c), 0
	s.refreshShapes()
	for batch := range s.poses.Changed() {
		s.moveOrQueue(batch.ID, batch.Global, false)
	}
	for batch := range s.tilemapPoses.Changed() {
		s.moveOrQueue(batch.ID, batch.Global, true)
	}
	if s.queued > 0 {
		s.c.Parallel(s.queued, s.moveQueued)
	}
	for i := range s.queued {
		s.commit(&s.batches[i], false)
	}
	s.unpropagated = slices.DeleteFunc(s.unpropagated, func(id entity.ID) (done bool) {
		global, _ := entity.Value[transform.GlobalTransform](s.c.World(), id)
		if s.set.Find(id) == nil || global != (transform.GlobalTransform{}) {
			return true
		}
		s.updatePose(s.set.Find(id))
		return false
	})
}

// refreshShapes reloads the colliders of the set whose shapes, layers or tiles have changed. New colliders are left to commit.
func (s *colliderSync) refreshShapes() {
	set := s.set
	for batch := range s.shapes.Changed() {
		for i, id := range batch.ID {
			if slot, ok := set.SlotOf(id); ok {
				old, now := &set.Slots()[slot], &batch.Collider[i]
				if !old.IsTilemap && (old.Filter != now.filter() || !set.shapes[slot].equal(&now.Shape)) {
					s.loadShape(slot)
				}
			}
		}
	}
	for batch := range s.tilemapShapes.Changed() {
		for _, id := range batch.ID {
			if slot, ok := set.SlotOf(id); ok {
				s.loadShape(slot)
			}
		}
	}
}

// moveOrQueue gives a batch of entities their poses at once or, if the batch is worth another core, queues it.
func (s *colliderSync) moveOrQueue(ids []entity.ID, globals []transform.GlobalTransform, ofTilemaps bool) {
	grow.To(&s.batches, s.queued)
	b := &s.batches[s.queued]
	b.IDs, b.Globals = ids, globals
	if !ofTilemaps && len(ids) >= minParallelBatch && len(s.set.Slots()) >= minParallelColliders {
		s.queued++
		return
	}
	s.set.MoveBatch(b)
	s.commit(b, ofTilemaps)
}

// commit does the part of a batch that cannot run in parallel. That includes adding the entities that are new to the set.
func (s *colliderSync) commit(b *broadphase.PoseBatch, ofTilemaps bool) {
	s.set.CommitBatch(b)
	for _, row := range b.Failed {
		id, global := b.IDs[row], &b.Globals[row]
		if c := s.set.Find(id); c != nil {
			s.rejectPose(c)
		} else if s.inScene(id) {
			slot := s.set.Add(id, matrixOfGlobal(global), ofTilemaps)
			grow.To(&s.set.shapes, int(slot))
			s.set.shapes[slot] = colliderShape{}
			s.loadShape(slot)
			if *global == (transform.GlobalTransform{}) {
				s.unpropagated = append(s.unpropagated, id)
			}
		}
	}
	b.IDs, b.Globals = nil, nil // they point into the world's storage
}

// loadShape rebuilds a collider's proxies (the broad phase's AABBs of its convex parts) from its components.
func (s *colliderSync) loadShape(slot int32) {
	c := &s.set.Slots()[slot]
	component, _ := entity.Value[Collider](s.c.World(), c.ID) // a tile map need not have one
	if err := s.set.setShape(slot, &component); err != nil {
		failEntity(s.c, c.ID, err)
	} else if !s.set.UpdateBounds(c) {
		s.rejectPose(c)
	}
}

// updatePose gives a collider its pose as of this moment, without waiting for propagation.
func (s *colliderSync) updatePose(c *broadphase.Collider) {
	if global, _ := transform.Global(s.c.World(), c.ID); !s.set.Move(c, &global) {
		s.rejectPose(c)
	}
}

// rejectPose fails the game for a collider whose pose is out of range, and takes its geometry out of the broad phase.
func (s *colliderSync) rejectPose(c *broadphase.Collider) {
	s.set.ClearProxies(c)
	failEntity(s.c, c.ID, poseError(c.Matrix))
}

func (s *colliderSync) remove(id entity.ID) {
	if slot, ok := s.set.SlotOf(id); ok {
		s.set.Remove(slot)
		s.set.shapes[slot] = colliderShape{}
	}
}

// afterRestore drops the colliders that a restore has taken away. The next refresh repairs those that it has altered.
func (s *colliderSync) afterRestore() {
	diffed := [...]bool{s.poses.DiffRestore(s.remove), s.tilemapPoses.DiffRestore(s.remove), s.shapes.DiffRestore(nil), s.tilemapShapes.DiffRestore(nil)}
	if !slices.Contains(diffed[:], false) {
		return
	}
	// The caches will yield every entity as changed. A failure may have left a collider half built, so an Empty one is dropped too.
	for _, c := range s.set.Slots() {
		if c.ID != 0 && (c.Empty || c.IsTilemap || !s.poses.Has(c.ID)) {
			s.remove(c.ID)
		}
	}
}

// failEntity fails the game with an error that names an entity, unless the error is nil.
func failEntity(c *system.Context, id entity.ID, err error) {
	if err != nil {
		c.Fail(fmt.Errorf("%s: %w", c.World().Describe(id), err))
	}
}
