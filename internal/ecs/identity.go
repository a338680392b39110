package ecs

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// identities holds the names and UUIDs that callers gave. Other UUIDs are computed.
type identities struct {
	seed   uint64
	known  bitset // the entities that have a label
	labels map[ID]label
	oldest map[string]ID
	owners map[uuid.UUID]ID
	// salts moves on the derived UUID of an entity, perhaps yet to be made, when a caller has used it.
	salts map[ID]uint64
}

// label is what a caller gave one entity. Those of one name form a ring, oldest first.
type label struct {
	name       string
	next, prev ID
	uuid       uuid.UUID
}

func (s *identities) edit(id ID, change func(*label)) {
	if s.labels == nil {
		s.labels, s.oldest = map[ID]label{}, map[string]ID{}
		s.owners, s.salts = map[uuid.UUID]ID{}, map[ID]uint64{}
	}
	l := s.labels[id]
	change(&l)
	s.labels[id] = l
	s.known.set(entity.IndexOf(id), true)
}

func (s *identities) name(id ID, name string) {
	first, ok := s.oldest[name]
	if !ok {
		s.edit(id, func(l *label) { l.name, l.next, l.prev = name, id, id })
		s.oldest[name] = id
		return
	}
	last := s.labels[first].prev
	s.edit(id, func(l *label) { l.name, l.next, l.prev = name, first, last })
	s.edit(last, func(l *label) { l.next = id })
	s.edit(first, func(l *label) { l.prev = id })
}

func (w *World) assignUUID(id ID, u uuid.UUID) {
	s := &w.identities
	s.own(id, u)
	for other := s.decode(u); w.unborn(other) && s.owners[s.derive(other)] != 0; {
		s.salts[other]++
	}
}

func (s *identities) own(id ID, u uuid.UUID) {
	s.edit(id, func(l *label) { l.uuid = u })
	s.owners[u] = id
}

// unborn reports whether an entity to come could have the ID.
func (w *World) unborn(id ID) bool {
	return uint64(entity.IndexOf(id)) >= uint64(len(w.records)) || entity.GenerationOf(id) > w.records[entity.IndexOf(id)].gen
}

// Seed returns what derived UUIDs follow from.
func (w *World) Seed() uint64 { return w.identities.seed }

func (s *identities) forget(id ID) {
	gone := s.labels[id]
	switch {
	case gone.name == "":
	case gone.next == id:
		delete(s.oldest, gone.name)
	default:
		s.edit(gone.prev, func(l *label) { l.next = gone.next })
		s.edit(gone.next, func(l *label) { l.prev = gone.prev })
		if s.oldest[gone.name] == id {
			s.oldest[gone.name] = gone.next
		}
	}
	delete(s.owners, gone.uuid)
	delete(s.labels, id)
	s.known.set(entity.IndexOf(id), false)
}

// scramble is a bijection that spreads each bit over all the others; unscramble undoes it.
func scramble(x uint64) uint64 {
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

func unscramble(x uint64) uint64 {
	x = (x ^ x>>32) * 0xcfee444d8b59a89b
	x = (x ^ x>>32) * 0xcfee444d8b59a89b
	return x ^ x>>32
}

func (s *identities) key() uint64 { return scramble(s.seed + 0x9e3779b97f4a7c15) }

// derive returns a version 8 UUID whose first and last four bytes hold the
// scrambled ID, so that Find needs no index.
func (s *identities) derive(id ID) uuid.UUID {
	key := s.key()
	x := scramble(uint64(id) ^ key)
	var u uuid.UUID
	binary.BigEndian.PutUint32(u[0:], uint32(x>>32))
	binary.BigEndian.PutUint64(u[4:], scramble(x+scramble(key+s.salts[id])))
	binary.BigEndian.PutUint32(u[12:], uint32(x))
	u[6], u[8] = u[6]&0x0f|0x80, u[8]&0x3f|0x80
	return u
}

// decode returns the only ID that u could be derived from.
func (s *identities) decode(u uuid.UUID) ID {
	x := uint64(binary.BigEndian.Uint32(u[0:]))<<32 | uint64(binary.BigEndian.Uint32(u[12:]))
	return ID(unscramble(x) ^ s.key())
}

func (s *identities) copyFrom(o *identities) {
	*s = identities{o.seed, append(s.known[:0], o.known...),
		maps.Clone(o.labels), maps.Clone(o.oldest), maps.Clone(o.owners), maps.Clone(o.salts)}
}

func (s *identities) hash(h *schema.Hasher) {
	h.Uint64(s.seed)
	h.Uint64(uint64(len(s.labels)))
	for _, id := range slices.Sorted(maps.Keys(s.labels)) {
		l := s.labels[id]
		h.Uint64(uint64(id))
		h.String(l.name)
		h.Uint64(uint64(l.next))
		h.Uint64(uint64(s.oldest[l.name]))
		h.Bytes(l.uuid[:])
	}
	h.Uint64(uint64(len(s.salts)))
	for _, id := range slices.Sorted(maps.Keys(s.salts)) {
		h.Uint64(uint64(id))
		h.Uint64(s.salts[id])
	}
}

// Name returns the name that an entity was given, if any.
func (w *World) Name(id ID) string { return w.identities.labels[id].name }

// Named returns the oldest living entity with a name.
func (w *World) Named(name string) (ID, bool) {
	id, ok := w.identities.oldest[name]
	return id, ok
}

// UUID returns a living entity's UUID, or uuid.Nil.
func (w *World) UUID(id ID) uuid.UUID {
	if !w.Alive(id) {
		return uuid.Nil
	}
	if u := w.identities.labels[id].uuid; u != uuid.Nil {
		return u
	}
	return w.identities.derive(id)
}

// Find returns the living entity with a UUID.
func (w *World) Find(u uuid.UUID) (ID, bool) {
	if id, ok := w.identities.owners[u]; ok {
		return id, true
	}
	if id := w.identities.decode(u); u != uuid.Nil && w.UUID(id) == u {
		return id, true
	}
	return 0, false
}
