package extract

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

// Extractor keeps a [Store] up to date with one scene, through the change tracking of its trackers' caches. The renderer
// gives it the component types to follow with SetTrackers, and then calls Sync before each frame, and between two ticks that have no frame between them.
//
// A cache is a cached query, which yields its entities in batches of columns. A node is the store's copy of one entity,
// and its slot is its index there. A pose is a world transform.
type Extractor struct {
	Store    Store
	Styles   *Styles
	Errors   Errors
	Smoother Smoother

	c        *system.Context
	onEnter  func(entity.ID)
	trackers []*Tracker
	poses    poseCopier
}

// New returns an extractor for the scene of a system.
// It calls onEnter whenever an entity comes to have both a tracked component and a transform in that scene.
func New(c *system.Context, styles *Styles, onEnter func(entity.ID)) *Extractor {
	x := &Extractor{Styles: styles, c: c, onEnter: onEnter}
	x.Errors = Errors{c: c, trackers: &x.trackers, byComponent: map[componentRef]error{}}
	x.poses = poseCopier{store: &x.Store, workers: c.Parallel, runJob: x.poses.copyJob}
	x.Smoother = Smoother{store: &x.Store, world: c.World()}
	return x
}

// SetTrackers replaces the extractor's trackers, of which there may be [MaxTrackers]. The next Sync must copy everything afresh.
func (x *Extractor) SetTrackers(trackers ...*Tracker) {
	for _, t := range x.trackers {
		t.x = nil
	}
	x.trackers = trackers
	for i, t := range trackers {
		t.x, t.bit = x, 1<<i
	}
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
	for _, t := range x.trackers {
		for _, step := range t.componentSteps {
			step(all)
		}
	}
	for _, t := range x.trackers {
		for _, step := range t.poseSteps {
			step(all)
		}
	}
}

// refreshNode adds a component type to an entity's node, and recomputes the node's flags and [Info]. It is called
// for an entity that is new, or whose layer, set of components or ancestors may have changed.
// The styles that it reads are the opacity, the view, the material and the Y sorting that pass down the hierarchy.
func (x *Extractor) refreshNode(id entity.ID, g *transform.GlobalTransform, bit TypeSet, flags Flags) {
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
	old := &s.Infos[slot]
	if style.Material != 0 && (x.Styles.Materials[style.Material].BatchableFor != id || old.Types|bit != SpriteType || flags&(Is3d|ViewOverridden) != 0) {
		flags |= HasMaterial
	}
	info := Info{ID: id, Types: old.Types | bit, Unbounded: old.Unbounded, Reach: old.Reach, Layer: float32(g.Layer()), Serial: intrinsic.SpawnOrder(w, id), StyleAncestor: inherited.Source}
	if flags&Is3d != 0 && !x.Styles.Views[style.View].Anchored {
		flags, info.SortGroup = flags|Uses3dCamera, 1+info.Serial
	} else if style.YSortRoot != 0 {
		info.YSortRoot, info.SortGroup = style.YSortRoot, 1+intrinsic.SpawnOrder(w, style.YSortRoot)
	}
	if n.Flags&DerivedFlags == flags && *old == info {
		return
	}

	isNew := n.Components == 0
	if flags&Is3d != 0 && (isNew || n.Flags&Is3d == 0) {
		grow.To(&s.motions3d, int(slot))
		s.motions3d[slot] = motion3d{Pose3dOf(g), Pose3dOf(g)}
	}
	if pose := &n.Pose; isNew {
		pose.AX, pose.AY, pose.BX, pose.BY, pose.X, pose.Y = g.Matrix2d()
		x.Smoother.corrections.noteNew(slot)
		n.Previous, n.MovedTick = *pose, uint32(s.Tick)-restTicks // it counts as resting, so culling can set far scenery aside at once
	}
	n.Components, n.Flags = info.summary(), n.Flags&^DerivedFlags|flags
	*old, s.Dirty = info, append(s.Dirty, slot)
}
