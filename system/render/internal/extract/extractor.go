package extract

import (
	"iter"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

// Extractor keeps a [Store] up to date with one scene, through the change tracking of the system's caches.
// The renderer registers its component types with [Track] and [OnChange] during setup,
// and then calls Sync before each frame, and between two ticks that have no frame between them.
//
// A cache is a cached query, which yields its entities in batches of columns. A node is the store's copy of one entity,
// and its slot is its index there. A pose is a world transform.
type Extractor struct {
	Store  Store
	Styles *Styles
	Errors Errors

	c       *system.Context
	onEnter func(entity.ID)
	tracked int // the number of component types
	poses   poseCopier

	// The steps of Sync. Each copies what has changed or, if all is set, everything.
	componentSteps, poseSteps []func(all bool)
}

// New returns an extractor for the scene of a system that is being set up.
// It calls onEnter whenever an entity comes to have both a tracked component and a transform in that scene.
func New(c *system.Context, styles *Styles, onEnter func(entity.ID)) *Extractor {
	x := &Extractor{Styles: styles, c: c, onEnter: onEnter}
	x.Errors = Errors{c: c, byComponent: map[componentRef]error{}, has: map[Components]func(entity.ID) bool{}}
	x.poses = poseCopier{store: &x.Store, workers: c.Parallel, runJob: x.poses.copyJob}
	return x
}

// Sync brings the store up to date with the world, which is as the given tick left it.
// With all set, as it must be the first time, it clears the store and copies everything afresh.
func (x *Extractor) Sync(tick uint64, all bool) {
	if all {
		x.Store.Clear()
		clear(x.Errors.byComponent)
	}
	x.Store.Tick = tick
	x.Styles.Invalidate()
	for _, step := range x.componentSteps {
		step(all)
	}
	for _, step := range x.poseSteps {
		step(all)
	}
}

// Track has the store keep a node for each entity that has a T and a transform, and returns T's bit in [Node.Components].
func Track[T any](x *Extractor) Components {
	component := Components(1) << x.tracked
	x.tracked++
	trackPoses[T, transform.Transform3d](x, component, 0)
	trackPoses[T, transform.Transform2d](x, component, Is3d)
	requireTransform[T](&x.Errors)
	return component
}

// OnChange makes Sync call read with each batch of the cache V that may have changed. V must include the tracked
// component with the given bit. Read copies what it needs into the store, and reports a component's error to [Errors.Set].
func OnChange[V any](x *Extractor, component Components, read func(batch V)) {
	cache := system.NewCache[V](x.c)
	x.Errors.has[component] = cache.Has
	x.componentSteps = append(x.componentSteps, func(all bool) {
		for b := range changedOrAll(cache, cache.Changed(), all) {
			read(b)
		}
	})
}

// trackPoses copies the poses of the entities that have a T and one type of transform: Transform2d if Without is
// Transform3d, and the reverse. Their nodes all get the given flags.
func trackPoses[T, Without any](x *Extractor, component Components, flags Flags) {
	cache := system.NewCache[struct {
		ID     []entity.ID
		Global []transform.GlobalTransform `cache:"read"`
		_      []T
		_      []Without `cache:"without"`
	}](x.c)
	cache.OnEnter(x.onEnter)
	cache.OnLeave(func(id entity.ID) { x.Store.removeComponent(id, component) })
	x.poseSteps = append(x.poseSteps, func(all bool) {
		for b := range cache.Changed() {
			if !all { // otherwise the store is empty, and refreshNode copies every pose
				x.poses.queue(poseBatch{b.ID, b.Global})
			}
		}
		x.poses.flush()
		for b := range changedOrAll(cache, cache.Rearranged(), all) {
			for i, id := range b.ID {
				x.refreshNode(id, &b.Global[i], component, flags)
			}
		}
	})
}

// changedOrAll yields some changes of a cache or, if all is set, every batch.
// It consumes the changes in either case, so that the next Sync does not repeat them.
func changedOrAll[V any](cache *system.Cache[V], changes iter.Seq[V], all bool) iter.Seq[V] {
	return func(yield func(V) bool) {
		changes(func(b V) bool { return all || yield(b) })
		if all {
			cache.Batches()(yield)
		}
	}
}

// refreshNode adds a component to an entity's node, and recomputes the node's flags and [Info]. It is called
// for an entity that is new, or whose layer, set of components or ancestors may have changed.
// The styles that it reads are the opacity, the view and the Y sorting that pass down the hierarchy.
func (x *Extractor) refreshNode(id entity.ID, g *transform.GlobalTransform, component Components, flags Flags) {
	s, w := &x.Store, x.c.World()
	slot := s.Slot(id)
	n := &s.Nodes[slot]
	inherited := *x.Styles.Of(w.Parent(id))
	style := x.Styles.Of(id)
	if inherited.Source != 0 {
		flags |= InheritsStyle
	}
	if style.Source == id {
		flags |= OwnStyle
	}
	if style.View != 0 {
		flags |= ViewOverridden
	}
	if style.View != inherited.View {
		flags |= OwnViewOverride
	}
	info := Info{ID: id, Reach: s.Infos[slot].Reach, Layer: float32(g.Layer()), Serial: intrinsic.SpawnOrder(w, id), StyleAncestor: inherited.Source}
	if flags&Is3d != 0 && !x.Styles.Views[style.View].Anchored {
		flags, info.SortGroup = flags|Uses3dCamera, 1+info.Serial
	} else if style.YSortRoot != 0 {
		info.YSortRoot, info.SortGroup = style.YSortRoot, 1+intrinsic.SpawnOrder(w, style.YSortRoot)
	}
	if n.Components&component != 0 && n.Flags&DerivedFlags == flags && s.Infos[slot] == info {
		return
	}

	isNew := n.Components == 0
	if flags&Is3d != 0 && (isNew || n.Flags&Is3d == 0) {
		grow.To(&s.motions3d, int(slot))
		s.motions3d[slot] = motion3d{Pose3dOf(g), Pose3dOf(g)}
	}
	if pose := &n.Pose; isNew {
		pose.AX, pose.AY, pose.BX, pose.BY, pose.X, pose.Y = g.Matrix2d()
		n.Previous, n.MovedTick = *pose, uint32(s.Tick)-restTicks // it counts as resting, so culling can set far scenery aside at once
	}
	n.Components, n.Flags = n.Components|component, n.Flags&^DerivedFlags|flags
	s.Infos[slot], s.Dirty = info, append(s.Dirty, slot)
}
