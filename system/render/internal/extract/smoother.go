package extract

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/transform"
)

// Smoother hides the corrections that a rollback makes. It adds an offset to the poses (world transforms) of a corrected
// node, which is the renderer's copy of one entity, and shrinks that offset to nothing over some ticks. That is a glide.
//
// The offsets are written into the nodes themselves, so the later stages of a frame need not know of them. Each sync
// of the store must therefore lie between Unapply, which puts the true poses back, and Apply.
//
// All glides share one weight, and each correction restarts them all from where they have got to. A child's world transform is
// linear in its parent's, so the two then stay attached even if they were corrected at different times.
type Smoother struct {
	store *Store
	world *entity.World

	glides      []glide
	glideBySlot []int32 // an index in glides plus one, or 0
	start       uint64  // the tick at which the weight was last 1
	length      float32 // of a glide, in ticks

	corrections corrections
}

// glide is the offset of one node.
type glide struct {
	id     entity.ID
	slot   uint32
	offset Pose3d  // at a weight of 1
	share  float32 // how much of its latest correction is left in offset

	// The node as it was before Apply.
	truth     motion3d
	movedTick uint32
}

// minShare is the share of a correction below which a glide ends, if other corrections keep restarting it.
const minShare = 1.0 / 256

// Limits says how corrections are smoothed.
type Limits struct {
	Ticks    float32 // the length of a glide; with 0 or less there are none
	Distance float32 // the furthest that a node may glide
}

// Busy reports whether any node is gliding, or a rollback is in progress.
func (s *Smoother) Busy() bool { return len(s.glides) > 0 || s.corrections.active }

// Reset ends every glide, and forgets any rollback in progress. It must follow Unapply.
func (s *Smoother) Reset() {
	s.endGlides()
	s.corrections.reset()
}

func (s *Smoother) endGlides() {
	for i := range s.glides {
		s.glideBySlot[s.glides[i].slot] = 0
	}
	s.glides = s.glides[:0]
}

// Unapply gives the gliding nodes their true poses.
func (s *Smoother) Unapply() {
	for i := range s.glides {
		g := &s.glides[i]
		s.store.setMotion(g.slot, &g.truth, g.movedTick)
	}
}

// Apply ends a sync to a tick of the scene. It starts the glides that are due, and adds the offsets to the nodes' poses.
func (s *Smoother) Apply(tick uint64, limits Limits) {
	s.length = limits.Ticks
	s.corrections.noteSnaps(s.store.snapped, tick)
	if !(s.length > 0) || s.weight(tick-1) == 0 {
		s.endGlides()
	}
	if len(s.glides) > 0 {
		s.reattachSnapped()
	}
	s.store.snapped = s.store.snapped[:0]
	s.correct(tick, limits)
	s.dropEnded()

	now, before := s.weight(tick), s.weight(tick-1)
	for i := range s.glides {
		g := &s.glides[i]
		n := &s.store.Nodes[g.slot]
		g.truth, g.movedTick = s.store.motion(g.slot), n.MovedTick
		drawn := g.truth
		if n.MovedTick != uint32(s.store.Tick) { // it lay still in this tick
			drawn.previous = drawn.pose
		}
		drawn.pose.addScaled(&g.offset, now)
		drawn.previous.addScaled(&g.offset, before)
		if s.store.setMotion(g.slot, &drawn, uint32(s.store.Tick)); n.Flags&Active == 0 {
			s.store.Dirty = append(s.store.Dirty, g.slot)
		}
	}
}

// weight returns the share of each offset that is left at a tick, which may be before the start.
func (s *Smoother) weight(tick uint64) float32 {
	return min(1, max(0, 1-float32(int64(tick-s.start))/s.length))
}

// restart makes a tick the start of every glide, with no change in where anything is drawn at that tick.
func (s *Smoother) restart(tick uint64) {
	weight := s.weight(tick)
	for i := range s.glides {
		g := &s.glides[i]
		var left Pose3d
		if g.share *= weight; g.share >= minShare {
			left.addScaled(&g.offset, weight)
		}
		g.offset = left
	}
	s.start = tick
}

// dropEnded removes the glides that have no offset, or whose entity has lost its node.
func (s *Smoother) dropEnded() {
	s.glides = slices.DeleteFunc(s.glides, func(g glide) bool {
		s.glideBySlot[g.slot] = 0
		return g.offset == Pose3d{} || s.store.Find(g.id) != g.slot
	})
	for i := range s.glides {
		s.glideBySlot[s.glides[i].slot] = int32(i + 1)
	}
}

// find returns a node's glide, or nil.
func (s *Smoother) find(slot uint32) *glide {
	if int(slot) < len(s.glideBySlot) && s.glideBySlot[slot] != 0 {
		return &s.glides[s.glideBySlot[slot]-1]
	}
	return nil
}

// offsetOf returns a node's offset at a weight of 1.
func (s *Smoother) offsetOf(slot uint32) Pose3d {
	if g := s.find(slot); g != nil && g.id == s.store.Infos[slot].ID {
		return g.offset
	}
	return Pose3d{}
}

// setOffset replaces a node's offset. The zero offset cancels its glide.
func (s *Smoother) setOffset(slot uint32, offset Pose3d) {
	g := s.find(slot)
	if g == nil {
		if offset == (Pose3d{}) {
			return
		}
		grow.To(&s.glideBySlot, int(slot))
		s.glides = append(s.glides, glide{slot: slot})
		s.glideBySlot[slot], g = int32(len(s.glides)), &s.glides[len(s.glides)-1]
	}
	g.id, g.offset, g.share = s.store.Infos[slot].ID, offset, 1
}

// reattachSnapped ends the glides of the nodes that have just appeared or teleported. Those that have a gliding ancestor then move with that.
func (s *Smoother) reattachSnapped() {
	for _, slot := range s.store.snapped {
		s.setOffset(slot, Pose3d{})
	}
	for _, slot := range s.store.snapped {
		ancestor := s.parentSlot(s.store.Infos[slot].ID)
		for ancestor != 0 && s.offsetOf(ancestor) == (Pose3d{}) {
			ancestor = s.parentSlot(s.store.Infos[ancestor].ID)
		}
		s.attach(slot, ancestor)
	}
}

// parentSlot returns the slot of the nearest ancestor that has a node and carries an entity along, or 0.
func (s *Smoother) parentSlot(id entity.ID) uint32 {
	for parent := s.world.Parent(id); parent != 0; id, parent = parent, s.world.Parent(parent) {
		if _, ignores := entity.Value[transform.Ignore](s.world, id); ignores {
			break
		}
		if slot := s.store.Find(parent); slot != 0 {
			return slot
		}
	}
	return 0
}

// attach gives a node the offset that keeps it in its place on another node, or none if that is 0.
func (s *Smoother) attach(slot, to uint32) {
	offset := s.offsetOf(to)
	if offset != (Pose3d{}) {
		parent, child := s.store.truePose(to), s.store.truePose(slot)
		offset = parent.carry(&offset, &child)
	}
	s.setOffset(slot, offset)
}

// StandIn returns the slot of the node that shows where an entity is drawn: its own, or else that of
// its nearest ancestor that has one, or else that of its first child that has one, or else 0.
func (s *Smoother) StandIn(id entity.ID) uint32 {
	slot := s.store.Find(id)
	if slot == 0 {
		slot = s.parentSlot(id)
	}
	for child := s.world.FirstChild(id); slot == 0 && child != 0; child = s.world.NextSibling(child) {
		slot = s.store.Find(child)
	}
	return slot
}

// IsGliding reports whether a node has an offset.
func (s *Smoother) IsGliding(slot uint32) bool { return s.find(slot) != nil }

// Offset returns how far from its true position an entity's [Smoother.StandIn] is drawn at a tick, which must be that of the latest Apply.
func (s *Smoother) Offset(id entity.ID, tick uint64) (offset mgl32.Vec3, hasNode bool) {
	slot := s.StandIn(id)
	if g := s.find(slot); g != nil {
		offset = g.offset.Position.Mul(s.weight(tick))
	}
	return offset, slot != 0
}
