// Package names holds the names and UUIDs of entities, and names entities in messages.
//
// A [Table] stores only what callers gave. Names need not be unique, and a lookup finds the oldest
// living entity with the name. Every living entity has a UUID that no other has: either a given one, or one that is
// derived from the game's seed and the entity's ID, and so costs no memory.
//
// Given names and UUIDs live in maps, which every snapshot clones.
package names

import (
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/entityindex"
)

// Table holds the names and UUIDs of one world. Its maps are nil until the first name or UUID is stored.
type Table struct {
	entities *entityindex.Index
	seed     uint64
	labelled bitset.Set // the indexes of the keys of labels, so that most removals need no map lookup
	labels   map[entity.ID]label
	oldest   map[string]entity.ID    // the oldest living entity with each name
	byUUID   map[uuid.UUID]entity.ID // given UUIDs only
	// A caller may give an entity the very UUID that an ID yet to be issued would derive. That future ID then
	// gets a salt: a number that is mixed into its derived UUID, to change it. All other IDs have the salt zero.
	salts map[entity.ID]uint64
}

// label is the name and the UUID that a caller gave one entity. Either may be zero.
type label struct {
	name       string
	next, prev entity.ID // the entities with one name form a ring, in order of age
	uuid       uuid.UUID
}

// New returns an empty table whose derived UUIDs follow from a seed.
func New(entities *entityindex.Index, seed uint64) Table {
	return Table{entities: entities, seed: seed}
}

// Seed returns the game's seed.
func (t *Table) Seed() uint64 { return t.seed }

// Name returns the name that an entity was given, or "".
func (t *Table) Name(id entity.ID) string { return t.labels[id].name }

// Named returns the oldest living entity with a name.
func (t *Table) Named(name string) (entity.ID, bool) {
	id, ok := t.oldest[name]
	return id, ok
}

// NextNamed returns the first entity with the same name that was spawned after id, or zero.
func (t *Table) NextNamed(id entity.ID) entity.ID {
	if l := t.labels[id]; l.next != t.oldest[l.name] {
		return l.next
	}
	return 0
}

// Describe names an entity for a message: entity "ship" (3v1), or entity 3v1.
func (t *Table) Describe(id entity.ID) string {
	if name := t.Name(id); name != "" {
		return fmt.Sprintf("entity %q (%v)", name, id)
	}
	return "entity " + id.String()
}

// Errorf returns an error that begins with the description of an entity.
func (t *Table) Errorf(id entity.ID, format string, args ...any) error {
	return fmt.Errorf("%s: %w", t.Describe(id), fmt.Errorf(format, args...))
}

// HasLabel reports whether a living entity was given a name or a UUID.
func (t *Table) HasLabel(id entity.ID) bool { return t.labelled.Has(entity.IndexOf(id)) }

func (t *Table) makeMaps(size int) {
	t.labels, t.oldest = make(map[entity.ID]label, size), make(map[string]entity.ID, size)
	t.byUUID, t.salts = map[uuid.UUID]entity.ID{}, map[entity.ID]uint64{}
}

// edit changes an entity's label, which it creates if need be.
func (t *Table) edit(id entity.ID, change func(*label)) {
	if t.labels == nil {
		t.makeMaps(0)
	}
	l := t.labels[id]
	change(&l)
	t.labels[id] = l
	t.labelled.Put(entity.IndexOf(id), true)
}

// SetName names an entity that has no name yet. It becomes the youngest of the entities with that name.
func (t *Table) SetName(id entity.ID, name string) {
	first, ok := t.oldest[name]
	if !ok {
		t.edit(id, func(l *label) { l.name, l.next, l.prev = name, id, id })
		t.oldest[name] = id
		return
	}
	last := t.labels[first].prev
	t.edit(id, func(l *label) { l.name, l.next, l.prev = name, first, last })
	t.edit(last, func(l *label) { l.next = id })
	t.edit(first, func(l *label) { l.prev = id })
}

// Remove drops the label of an entity that is being removed.
func (t *Table) Remove(id entity.ID) {
	removed := t.labels[id]
	switch {
	case removed.name == "":
	case removed.next == id:
		delete(t.oldest, removed.name)
	default:
		t.edit(removed.prev, func(l *label) { l.next = removed.next })
		t.edit(removed.next, func(l *label) { l.prev = removed.prev })
		if t.oldest[removed.name] == id {
			t.oldest[removed.name] = removed.next
		}
	}
	delete(t.byUUID, removed.uuid)
	delete(t.labels, id)
	t.labelled.Put(entity.IndexOf(id), false)
}

// CopyFrom replaces the table's seed and contents with a copy of the other's.
func (t *Table) CopyFrom(other *Table) {
	t.seed, t.labelled = other.seed, append(t.labelled[:0], other.labelled...)
	t.labels, t.oldest = maps.Clone(other.labels), maps.Clone(other.oldest)
	t.byUUID, t.salts = maps.Clone(other.byUUID), maps.Clone(other.salts)
}

// Hash feeds h the seed and everything that was given, in the order of the IDs.
func (t *Table) Hash(h *schema.Hasher) {
	h.Uint64(t.seed)
	h.Uint64(uint64(len(t.labels)))
	for _, id := range slices.Sorted(maps.Keys(t.labels)) {
		l := t.labels[id]
		h.Uint64(uint64(id))
		h.String(l.name)
		h.Uint64(uint64(l.next))
		h.Uint64(uint64(t.oldest[l.name]))
		h.Bytes(l.uuid[:])
	}
	h.Uint64(uint64(len(t.salts)))
	for _, s := range ExportSalts(t) {
		h.Uint64(s.ID)
		h.Uint64(s.Salt)
	}
}
