package collision

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

// An attached solid is a descendant of a body, such as a bulldozer's blade. It moves when
// that body does, which is after the other solids' fast moves have been found.

// attachedMove is the move of an attached solid.
type attachedMove struct {
	fastMove
	solid entity.ID
}

// hasAttachedSolid leaves out descendants that are bodies, and all that is under them.
func (b *bodies) hasAttachedSolid(id entity.ID) bool {
	w := b.space.c.World()
	for child := w.FirstChild(id); child != 0; child = w.NextSibling(child) {
		if b.cache.Has(child) {
			continue
		}
		if m := b.space.member(child); m != nil && !m.sensor || b.hasAttachedSolid(child) {
			return true
		}
	}
	return false
}

// moveAttachedSolids brings the solids under an entity to where the slider's body has taken them.
func (m *slider) moveAttachedSolids(id entity.ID) {
	for child := m.world.FirstChild(id); child != 0; child = m.world.NextSibling(child) {
		if m.isBody(child) {
			continue
		}
		for _, scene := range m.scenes {
			if solid := scene.space.member(child); solid != nil && !solid.sensor {
				scene.moveAttachedSolid(solid, m)
			}
		}
		m.moveAttachedSolids(child)
	}
}

// moveAttachedSolid updates a solid's pose in the index, and has it push the bodies on its way: in their
// own moves if those are still to come, and otherwise at once.
func (b *bodies) moveAttachedSolid(solid *member, owner *slider) {
	s := b.space
	slot, _ := s.slotOf(solid.id)
	from := solid.pose
	if s.catchUp(slot); solid.pose == from || solid.absent {
		return
	}
	s.history.record(solid)
	s.details[slot].movedAt = b.pass
	path := geom.PathBetween(widePose(&from), widePose(&solid.pose), owner.at == geom.Vec{})
	if solid.outrunOn(path, b.fast.short) {
		earlier := b.fast.of[solid.id]
		b.fast.of[solid.id] = fastMove{path.Carrying(earlier.travel), path.Carrying(earlier.whole)}
	}
	owner.inPath = owner.inPath[:0]
	s.alongPath(solid, path, func(other *member) {
		if b.cache.Has(other.id) && !b.stateOf(other.id).moving {
			owner.inPath = append(owner.inPath, other.id)
		}
	})
	for _, id := range distinct(owner.inPath, 0) {
		if b.stateOf(id).turnAt != b.pass {
			pair := pushPair{id, solid.id}
			if i, found := slices.BinarySearchFunc(b.fast.pushes, pair, comparePushes); !found {
				b.fast.pushes = slices.Insert(b.fast.pushes, i, pair)
			}
			continue
		}
		b.shift(id, owner.tick, owner.root, func(m *slider) {
			m.attached = attachedMove{fastMove{path, path}, solid.id}
			free := m.pushBy(push{m.attached.fastMove, m.displacementOf(solid.id), solid.id}, false, true)
			if !m.separate(true, !free) {
				b.body.Get(id).Crushed = true
			}
		})
	}
}
