package extract

import (
	"fmt"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"iter"
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// Tracker follows one type of component, and gives each entity that has it a node. A node is the renderer's copy of one entity.
//
// A tracker has the caches (cached queries) of the system that made it, which need not be the render
// system. It copies nothing until [Extractor.SetTrackers] attaches it to the extractor of that system's scene.
type Tracker struct {
	x   *Extractor // nil unless it is attached
	bit TypeSet    // its bit in that extractor

	has              func(entity.ID) bool // whether an entity still has the component in this scene
	missingTransform func() (entity.ID, error)

	// The steps of a sync. Each copies what has changed or, if all is set, everything.
	componentSteps, poseSteps []func(all bool)
	restoreSteps              []func() bool // for DiffRestore; one for each cache
}

// TypeSet is a set of component types, by the positions of their trackers in the list given to [Extractor.SetTrackers].
type TypeSet uint64

const (
	// MaxTrackers is the most trackers that an extractor can have.
	MaxTrackers = 64
	// SpriteType is the bit of the Sprite component, which must therefore have the first tracker.
	SpriteType TypeSet = 1
)

// NewTracker returns a tracker of the entities that have a T and a transform. Call it while the system is being set up.
func NewTracker[T any](c *system.Context) *Tracker {
	t := &Tracker{}
	intrinsic.InEveryRun(c, func() { // a sync may come between any two ticks, even those of a rollback
		trackPoses[T, transform.Transform3d](c, t, 0)
		trackPoses[T, transform.Transform2d](c, t, Is3d)
	})
	lacking := system.NewCache[struct {
		_ []T
		_ []transform.GlobalTransform `cache:"without"`
	}](c)
	t.missingTransform = func() (entity.ID, error) {
		if lacking.Len() == 0 {
			return 0, nil
		}
		return slices.Min(slices.Collect(lacking.IDs())), fmt.Errorf("%w: its %T needs a Transform2d or a Transform3d", entity.ErrMissing, *new(T))
	}
	return t
}

// DiffRestore must be called after each restore. It takes the component from the nodes of the entities that have lost it, and has
// the next sync copy only what else the restore altered. If it reports false, the next sync must copy everything afresh.
func (t *Tracker) DiffRestore() (ok bool) {
	ok = true
	for _, step := range t.restoreSteps {
		ok = step() && ok
	}
	return ok
}

// Bit returns the component type's bit in [Info.Types]. The tracker must be attached.
func (t *Tracker) Bit() TypeSet { return t.bit }

// OnChange makes each sync call read with the batches of the cache V that may have changed. V must include
// the tracker's component. Read copies what it needs into the store, and reports a component's error to [Errors.Set].
func OnChange[V any](c *system.Context, t *Tracker, read func(batch V)) {
	cache := system.NewCache[V](c)
	t.has = cache.Has
	t.restoreSteps = append(t.restoreSteps, func() bool { return cache.DiffRestore(nil) })
	t.componentSteps = append(t.componentSteps, func(all bool) {
		for b := range changedOrAll(cache, cache.Changed(), all) {
			read(b)
		}
	})
}

// Measured records how far an entity's component draws from the entity's origin, which is +Inf for anywhere, or else why it cannot be drawn.
func (t *Tracker) Measured(id entity.ID, reach float32, err error) {
	s := &t.x.Store
	if t.x.Errors.Set(id, t.bit, err); err != nil { // an invalid reach may be huge, and a reach never shrinks
		return
	}
	if slot := s.Slot(id); reach > math.MaxFloat32 {
		s.SetUnbounded(slot, t.bit, true)
	} else {
		s.GrowReach(slot, reach)
	}
}

// trackPoses copies the poses (world transforms) of the entities that have a T and one type of transform:
// Transform2d if Without is Transform3d, and the reverse. Their nodes all get the given flags.
func trackPoses[T, Without any](c *system.Context, t *Tracker, flags Flags) {
	cache := system.NewCache[struct {
		ID     []entity.ID
		Global []transform.GlobalTransform `cache:"read"`
		_      []T
		_      []Without `cache:"without"`
	}](c)
	cache.OnEnter(func(id entity.ID) {
		if t.x != nil {
			t.x.onEnter(id)
		}
	})
	onLeave := func(id entity.ID) {
		if t.x != nil {
			t.x.Store.removeType(id, t.bit)
		}
	}
	cache.OnLeave(onLeave)
	t.restoreSteps = append(t.restoreSteps, func() bool { return cache.DiffRestore(onLeave) })
	t.poseSteps = append(t.poseSteps, func(all bool) {
		x := t.x
		for b := range cache.Changed() {
			if !all { // otherwise the store is empty, and refreshNode copies every pose
				x.Smoother.corrections.remember(&x.Store, b.ID)
				x.poses.queue(poseBatch{b.ID, b.Global})
			}
		}
		x.poses.flush()
		for b := range changedOrAll(cache, cache.Rearranged(), all) {
			for i, id := range b.ID {
				x.refreshNode(id, &b.Global[i], t.bit, flags)
			}
		}
	})
}

// changedOrAll yields some changes of a cache or, if all is set, every batch.
// It consumes the changes in either case, so that the next sync does not repeat them.
func changedOrAll[V any](cache *system.Cache[V], changes iter.Seq[V], all bool) iter.Seq[V] {
	return func(yield func(V) bool) {
		changes(func(b V) bool { return all || yield(b) })
		if all {
			cache.Batches()(yield)
		}
	}
}
