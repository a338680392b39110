package extract

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// Store is the renderer's copy of one scene's drawable entities and cameras. An [Extractor] fills it, and
// the later stages of a frame read it. Each entity has a slot, which indexes Nodes and Infos. Call Clear before the first use.
type Store struct {
	Nodes []Node
	Infos []Info
	Rects SpriteRects

	// Tick is the scene's tick whose outcome the copy shows.
	Tick uint64
	// Dirty lists the slots that package cull must place again, which then empties it. A slot may appear more than once.
	Dirty []uint32
	// Unbounded has the components that may draw anywhere, whatever their Reach, as a tile map does.
	Unbounded Components

	slots     []uint32   // by entity index; 0 if that has no slot
	motions3d []motion3d // by slot; valid only for nodes with the flag Is3d
}

// Clear removes every node, and keeps the memory.
func (s *Store) Clear() {
	clear(s.slots)
	s.Nodes, s.Infos, s.Dirty = append(s.Nodes[:0], Node{}), append(s.Infos[:0], Info{}), s.Dirty[:0] // slot 0 is no entity
	s.Rects.clear()
}

// Slot returns an entity's slot, and gives it an empty one if it has none.
func (s *Store) Slot(id entity.ID) uint32 {
	if i := id.Index(); i < len(s.slots) && s.slots[i] != 0 {
		return s.slots[i]
	}
	return s.addSlot(id)
}

func (s *Store) addSlot(id entity.ID) uint32 {
	slot := uint32(len(s.Nodes))
	grow.To(&s.slots, id.Index())
	s.Nodes, s.Infos, s.slots[id.Index()] = append(s.Nodes, Node{}), append(s.Infos, Info{ID: id}), slot
	return slot
}

// Find returns the slot of an entity that has a tracked component and a transform, or else 0.
func (s *Store) Find(id entity.ID) uint32 {
	if id.Index() < len(s.slots) {
		if slot := s.slots[id.Index()]; slot != 0 && s.Infos[slot].ID == id && s.Nodes[slot].Components != 0 {
			return slot
		}
	}
	return 0
}

// removeComponent records that an entity has lost a tracked component. Losing the last one empties its slot.
func (s *Store) removeComponent(id entity.ID, component Components) {
	slot := s.Find(id)
	if slot == 0 {
		return
	}
	if s.Nodes[slot].Components &^= component; s.Nodes[slot].Components == 0 {
		s.Infos[slot].Reach, s.Dirty = 0, append(s.Dirty, slot)
	}
}

// GrowReach raises a node's [Info.Reach] to at least reach.
func (s *Store) GrowReach(slot uint32, reach float32) {
	if info := &s.Infos[slot]; reach > info.Reach {
		info.Reach = reach
		if n := &s.Nodes[slot]; n.Flags&Active == 0 && n.Components != 0 {
			s.Dirty = append(s.Dirty, slot)
		}
	}
}

// Snap has an entity drawn at its current pose, with no interpolation from the previous one.
func (s *Store) Snap(id entity.ID) {
	if slot := s.Find(id); slot != 0 {
		n := &s.Nodes[slot]
		if n.Previous = n.Pose; n.Flags&Is3d != 0 {
			s.motions3d[slot].previous = s.motions3d[slot].pose
		}
	}
}

// Pose returns a node's 2D world transform in a frame with the given lag (see [geom.Interpolate]).
func (s *Store) Pose(slot uint32, frameLag float32) renderdata.Affine {
	n := &s.Nodes[slot]
	a, b, lag := &n.Pose, &n.Previous, n.Lag(uint32(s.Tick), frameLag)
	if lag == 0 {
		return *a
	}
	return renderdata.Affine{
		AX: geom.Interpolate(a.AX, b.AX, lag), AY: geom.Interpolate(a.AY, b.AY, lag),
		BX: geom.Interpolate(a.BX, b.BX, lag), BY: geom.Interpolate(a.BY, b.BY, lag),
		X: geom.Interpolate(a.X, b.X, lag), Y: geom.Interpolate(a.Y, b.Y, lag),
	}
}

// Pose3d is Pose for a node with the flag Is3d.
func (s *Store) Pose3d(slot uint32, frameLag float32) Pose3d {
	m, lag := &s.motions3d[slot], s.Nodes[slot].Lag(uint32(s.Tick), frameLag)
	return Pose3d{interpolate3(&m.pose.X, &m.previous.X, lag), interpolate3(&m.pose.Y, &m.previous.Y, lag), s.Position3d(slot, frameLag)}
}

// Position3d returns only the Position of Pose3d.
func (s *Store) Position3d(slot uint32, frameLag float32) mgl32.Vec3 {
	m := &s.motions3d[slot]
	return interpolate3(&m.pose.Position, &m.previous.Position, s.Nodes[slot].Lag(uint32(s.Tick), frameLag))
}

func interpolate3(current, previous *mgl32.Vec3, lag float32) mgl32.Vec3 {
	if lag == 0 {
		return *current
	}
	return mgl32.Vec3{
		geom.Interpolate(current[0], previous[0], lag),
		geom.Interpolate(current[1], previous[1], lag),
		geom.Interpolate(current[2], previous[2], lag),
	}
}
