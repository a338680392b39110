package collision

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/character"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// An attached solid is a solid descendant of a body, such as a bulldozer's blade. It moves
// when that body does, which is after findFastMoves has found the other solids' moves.
// A solid is any collider that is not a sensor.

// hasAttachedSolid reports whether there is a solid under an entity. It leaves out descendants that are bodies, and all that is under them.
func (b *bodySystem) hasAttachedSolid(id entity.ID) bool {
	w := b.c.World()
	for child := w.FirstChild(id); child != 0; child = w.NextSibling(child) {
		if c := b.colliders.Find(child); !b.cache.Has(child) && (c != nil && !c.Sensor || b.hasAttachedSolid(child)) {
			return true
		}
	}
	return false
}

// moveAttachedSolids brings the solids under an entity to where the mover's body has taken them.
func (m *mover) moveAttachedSolids(id entity.ID) {
	for child := m.world.FirstChild(id); child != 0; child = m.world.NextSibling(child) {
		if m.IsBody(child) {
			continue
		}
		for _, scene := range m.scenes {
			if solid := scene.colliders.Find(child); solid != nil && !solid.Sensor {
				scene.moveAttachedSolid(solid, m)
			}
		}
		m.moveAttachedSolids(child)
	}
}

// moveAttachedSolid updates a solid's pose in the index, and has the solid push the bodies on its way.
// A body that has yet to move is pushed during its own move. One that has moved already is shifted (given an extra move) at once.
func (b *bodySystem) moveAttachedSolid(solid *broadphase.Collider, owner *mover) {
	from := solid.Pose()
	b.sync.updatePose(solid)
	if solid.Pose() == from || solid.Empty {
		return
	}
	b.history.record(solid)
	b.stateOf(solid.ID).moved = true
	orbits := owner.controller.Offset.IsZero() // the body has only rotated
	path := narrowphase.PathBetween(from, solid.Pose(), orbits)
	if solid.IsFast(path, b.fast.threshold) { // too far for depenetration, so the bodies must sweep it
		earlier := b.fast.paths[solid.ID]
		b.fast.paths[solid.ID] = character.Paths{Simulated: path.Compose(earlier.Simulated), Total: path.Compose(earlier.Total)}
	}
	owner.inPath = owner.inPath[:0]
	b.colliders.AlongPath(solid, path, func(other *broadphase.Collider) {
		if b.cache.Has(other.ID) && !b.stateOf(other.ID).moving {
			owner.inPath = append(owner.inPath, other.ID)
		}
	})
	for _, id := range sortUnique(owner.inPath, 0) {
		if !b.stateOf(id).started {
			if i, found := slices.BinarySearchFunc(b.fast.pushes, pushPair{id, solid.ID}, comparePushes); !found {
				b.fast.pushes = slices.Insert(b.fast.pushes, i, pushPair{id, solid.ID})
			}
			continue
		}
		b.shift(id, owner.tick, owner.shiftBudget, func(m *mover) {
			m.attachedSolid, m.attachedPath = solid.ID, path
			m.controller.ShiftOutOf(solid.ID)
			if m.controller.Crushed {
				b.body.Get(id).Crushed = true
			}
		})
	}
}
