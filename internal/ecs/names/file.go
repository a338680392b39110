package names

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// ExportLabels lists the labels for a save file. A label is the name and the UUID that the game gave to one entity.
// The labels are in the order of the entities' indexes, except that entities that share a name
// are listed together, in the order in which they were spawned. Import relies on that.
func ExportLabels(t *Table) []manifest.Label {
	// Walking the map once is several times quicker than looking each label up. So each
	// label is placed by its rank, which is the number of labelled indexes below its own.
	beforeWord := make([]int, len(t.labelled)+1)
	for i, word := range t.labelled {
		beforeWord[i+1] = beforeWord[i] + bits.OnesCount64(word)
	}
	rank := func(id entity.ID) int {
		i := entity.IndexOf(id)
		return beforeWord[i/64] + bits.OnesCount64(t.labelled[i/64]&(1<<(i%64)-1))
	}
	byIndex := make([]manifest.Label, len(t.labels))
	next := make([]entity.ID, len(t.labels)) // by rank: the next entity with the same name, or zero
	for id, l := range t.labels {
		i := rank(id)
		if byIndex[i] = (manifest.Label{ID: uint64(id), Name: l.name, UUID: l.uuid}); l.next != id {
			next[i] = l.next
		}
	}
	if len(byIndex) == 0 || slices.Max(next) == 0 { // no name is shared
		return byIndex
	}
	ordered := make([]manifest.Label, 0, len(byIndex))
	for i, l := range byIndex {
		if first := entity.ID(l.ID); next[i] == 0 || t.oldest[l.Name] == first {
			ordered = append(ordered, l)
			for id := next[i]; id != 0 && id != first; id = next[rank(id)] {
				ordered = append(ordered, byIndex[rank(id)])
			}
		}
	}
	return ordered
}

// ExportSalts lists the salts, in the order of the IDs. An entity that was given no UUID derives one from the seed and
// its ID. A salt is a number that is mixed in too, where the result would otherwise equal a UUID that was given.
func ExportSalts(t *Table) (salts []manifest.Salt) {
	for _, id := range slices.Sorted(maps.Keys(t.salts)) {
		salts = append(salts, manifest.Salt{ID: uint64(id), Salt: t.salts[id]})
	}
	return salts
}

// Import fills an empty table from a save file. It checks that each label belongs
// to a living entity, and that no two entities have, or will come to have, one UUID.
func Import(t *Table, labels []manifest.Label, salts []manifest.Salt) error {
	if len(labels)+len(salts) > 0 {
		t.makeMaps(len(labels))
	}
	for _, s := range salts {
		if t.salts[entity.ID(s.ID)] != 0 || s.Salt == 0 {
			return binary.Corrupt("the salt of %v is repeated or zero", entity.ID(s.ID))
		}
		t.salts[entity.ID(s.ID)] = s.Salt
	}
	for _, l := range labels {
		id, u := entity.ID(l.ID), uuid.UUID(l.UUID)
		if !t.entities.Alive(id) || t.HasLabel(id) || l.Name == "" && u == uuid.Nil || t.byUUID[u] != 0 {
			return binary.Corrupt("the name or UUID of entity %v is repeated or impossible", id)
		}
		if l.Name != "" {
			t.SetName(id, l.Name)
		}
		if u != uuid.Nil {
			t.storeUUID(id, u)
		}
	}
	for _, l := range labels {
		id, u := entity.ID(l.ID), uuid.UUID(l.UUID)
		// A given UUID must not be the one that another entity derives, whether that entity lives or is yet to be spawned.
		if other := t.decode(u); u != uuid.Nil && other != id && (t.UUID(other) == u || t.entities.IsFuture(other) && t.derive(other) == u) {
			return binary.Corrupt("entities %v and %v have one UUID", id, other)
		}
	}
	return nil
}
