package extract

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// Kind is a type of component whose entities get nodes. A node is the renderer's copy of one entity.
//
// A kind has the caches (cached queries) of the system that made it, which need not be the render
// system. It copies nothing until [Extractor.SetKinds] attaches it to the extractor of that system's scene.
type Kind struct {
	x   *Extractor // nil unless it is attached
	bit Kinds      // its bit in that extractor

	has              func(entity.ID) bool // whether an entity still has the component in this scene
	missingTransform func() (entity.ID, error)

	// The steps of a sync. Each copies what has changed or, if all is set, everything.
	componentSteps, poseSteps []func(all bool)
}

// Kinds is a set of kinds, by their positions in the list given to [Extractor.SetKinds].
type Kinds uint64

const (
	// MaxKinds is the most kinds that an extractor can have.
	MaxKinds = 64
	// SpriteKind is the bit of the Sprite component, which must therefore be the first kind.
	SpriteKind Kinds = 1
)

// NewKind returns the kind of the entities that have a T and a transform. Call it while the system is being set up.
func NewKind[T any](c *system.Context) *Kind {
	k := &Kind{}
	trackPoses[T, transform.Transform3d](c, k, 0)
	trackPoses[T, transform.Transform2d](c, k, Is3d)
	lacking := system.NewCache[struct {
		_ []T
		_ []transform.GlobalTransform `cache:"without"`
	}](c)
	k.missingTransform = func() (entity.ID, error) {
		if lacking.Len() == 0 {
			return 0, nil
		}
		return slices.Min(slices.Collect(lacking.IDs())), fmt.Errorf("%w: its %T needs a Transform2d or a Transform3d", entity.ErrMissing, *new(T))
	}
	return k
}

// Bit returns the kind's bit in [Info.Kinds]. The kind must be attached.
func (k *Kind) Bit() Kinds { return k.bit }

// OnChange makes each sync call read with the batches of the cache V that may have changed. V must include
// the kind's component. Read copies what it needs into the store, and reports a component's error to [Errors.Set].
func OnChange[V any](c *system.Context, k *Kind, read func(batch V)) {
	cache := system.NewCache[V](c)
	k.has = cache.Has
	k.componentSteps = append(k.componentSteps, func(all bool) {
		for b := range changedOrAll(cache, cache.Changed(), all) {
			read(b)
		}
	})
}

// Measured records how far an entity's component draws from the entity's origin, which is +Inf for anywhere, or else why it cannot be drawn.
func (k *Kind) Measured(id entity.ID, reach float32, err error) {
	s := &k.x.Store
	if k.x.Errors.Set(id, k.bit, err); err != nil { // an invalid reach may be huge, and a reach never shrinks
		return
	}
	if slot := s.Slot(id); reach > math.MaxFloat32 {
		s.SetUnbounded(slot, k.bit, true)
	} else {
		s.GrowReach(slot, reach)
	}
}

// trackPoses copies the poses (world transforms) of the entities that have a T and one type of transform:
// Transform2d if Without is Transform3d, and the reverse. Their nodes all get the given flags.
func trackPoses[T, Without any](c *system.Context, k *Kind, flags Flags) {
	cache := system.NewCache[struct {
		ID     []entity.ID
		Global []transform.GlobalTransform `cache:"read"`
		_      []T
		_      []Without `cache:"without"`
	}](c)
	cache.OnEnter(func(id entity.ID) {
		if k.x != nil {
			k.x.onEnter(id)
		}
	})
	cache.OnLeave(func(id entity.ID) {
		if k.x != nil {
			k.x.Store.removeKind(id, k.bit)
		}
	})
	k.poseSteps = append(k.poseSteps, func(all bool) {
		x := k.x
		for b := range cache.Changed() {
			if !all { // otherwise the store is empty, and refreshNode copies every pose
				x.poses.queue(poseBatch{b.ID, b.Global})
			}
		}
		x.poses.flush()
		for b := range changedOrAll(cache, cache.Rearranged(), all) {
			for i, id := range b.ID {
				x.refreshNode(id, &b.Global[i], k.bit, flags)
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
