package collision

import (
	"cmp"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/optional"
)

// contacts is all that the system keeps for a scene in snapshots and saves. Everything else is a cache of components.
// The names of this type, of the types in it and of their fields are part of the file format.
type contacts struct {
	// Begun is false until the first tick, and after a restart.
	Begun bool
	// Pairs has the overlaps that the last tick found, each both ways round, in the order of compareContacts.
	Pairs []contact
	// LastPoses says where each solid was when the bodies last moved; poseHistory keeps it.
	// It must be saved, because the game may write a solid's position between a tick and a
	// snapshot. It is left out of the hash because files of format 1 have no such list, and their hashes must still match.
	LastPoses []lastPose `entity:"unhashed"`
	// LastTick is the game's tick on which LastPoses was recorded.
	LastTick uint64 `entity:"unhashed"`
	// testedAt is the broad phase's version when Pairs was last updated. After a restore,
	// only the colliders that have been dirty since that version need testing. It is zero after a load.
	testedAt broadphase.Version `entity:"shared" save:"-"`
}

// lastPose is where a collider was when the bodies last moved.
type lastPose struct {
	ID entity.ID
	// Pose is the collider's world matrix then. The zero matrix is a sentinel: the collider has been teleported since, and has no path.
	Pose mgl32.Mat2x3
	// Centre is set only for a body. It is the offset from the body's position to the centre of its thickest part, in its
	// parent's space. The next move compares it, to find how far a change of scale, rotation or shape has moved that centre.
	Centre optional.Vec2
}

// contact says that one collider overlaps another.
type contact struct{ ID, Other entity.ID }

func (c contact) reversed() contact { return contact{c.Other, c.ID} }

func (c contact) indexes() uint64 { return uint64(c.ID.Index())<<32 | uint64(c.Other.Index()) }

// compareContacts orders contacts by their entities' indexes. The whole IDs break the tie where an index has been reused.
func compareContacts(a, b contact) int {
	if ia, ib := a.indexes(), b.indexes(); ia != ib {
		return cmp.Compare(ia, ib)
	}
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Other, b.Other))
}

// of returns the contacts whose ID has the given entity.ID.Index, whatever its generation.
func (c *contacts) of(index int) []contact {
	rest := c.Pairs[sort.Search(len(c.Pairs), func(i int) bool { return c.Pairs[i].ID.Index() >= index }):]
	n := 0
	for n < len(rest) && rest[n].ID.Index() == index {
		n++
	}
	return rest[:n]
}

func (c *contacts) has(pair contact) bool {
	_, found := slices.BinarySearchFunc(c.Pairs, pair, compareContacts)
	return found
}

// appendDifferences compares two sorted lists. It appends to exited the contacts that are only in before, and to entered those only in now.
func appendDifferences(exited, entered, before, now []contact) (_, _ []contact) {
	for len(before) > 0 && len(now) > 0 {
		switch {
		case before[0] == now[0]:
			before, now = before[1:], now[1:]
		case compareContacts(before[0], now[0]) < 0:
			exited, before = append(exited, before[0]), before[1:]
		default:
			entered, now = append(entered, now[0]), now[1:]
		}
	}
	return append(exited, before...), append(entered, now...)
}

// appendEdited appends a list with some contacts removed and others added. All three lists are sorted.
// It copies the runs between the edits whole, so a few edits to a long list are cheap.
func appendEdited(to, list, removed, added []contact) []contact {
	for len(removed)+len(added) > 0 {
		if len(added) == 0 || len(removed) > 0 && compareContacts(removed[0], added[0]) < 0 {
			i, _ := slices.BinarySearchFunc(list, removed[0], compareContacts)
			to, list, removed = append(to, list[:i]...), list[i+1:], removed[1:]
		} else {
			i, _ := slices.BinarySearchFunc(list, added[0], compareContacts)
			to, list, added = append(append(to, list[:i]...), added[0]), list[i:], added[1:]
		}
	}
	return append(to, list...)
}
