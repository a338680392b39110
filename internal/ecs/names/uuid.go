package names

import (
	"encoding/binary"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// UUID returns the UUID that a living entity was given at its spawn, or else
// the one that is derived from the seed and its ID. It returns uuid.Nil for a dead entity.
func (t *Table) UUID(id entity.ID) uuid.UUID {
	if !t.entities.Alive(id) {
		return uuid.Nil
	}
	if u := t.labels[id].uuid; u != uuid.Nil {
		return u
	}
	return t.derive(id)
}

// StoredUUID is [Table.UUID], but uuid.Nil if the UUID follows from the seed and the ID alone.
func (t *Table) StoredUUID(id entity.ID) uuid.UUID {
	if t.salts[id] != 0 {
		return t.UUID(id)
	}
	return t.labels[id].uuid
}

// Find returns the living entity with a UUID.
func (t *Table) Find(u uuid.UUID) (entity.ID, bool) {
	if id, ok := t.byUUID[u]; ok {
		return id, true
	}
	if id := t.decode(u); u != uuid.Nil && t.UUID(id) == u {
		return id, true
	}
	return 0, false
}

// SetUUID gives a new entity a UUID that no living entity has. If an entity yet to be spawned would derive the same UUID,
// its salt, an extra input to derive, is raised until its UUID differs from all the given ones.
func (t *Table) SetUUID(id entity.ID, u uuid.UUID) {
	t.storeUUID(id, u)
	for other := t.decode(u); t.entities.IsFuture(other) && t.byUUID[t.derive(other)] != 0; {
		t.salts[other]++
	}
}

func (t *Table) storeUUID(id entity.ID, u uuid.UUID) {
	t.edit(id, func(l *label) { l.uuid = u })
	t.byUUID[u] = id
}

// derive returns a version 8 UUID for an ID. Its first and last four bytes hold the scrambled
// ID, so that Find needs no index. The eight between them depend on the ID's salt too.
func (t *Table) derive(id entity.ID) uuid.UUID {
	key := t.key()
	x := scramble(uint64(id) ^ key)
	var u uuid.UUID
	binary.BigEndian.PutUint32(u[0:], uint32(x>>32))
	binary.BigEndian.PutUint64(u[4:], scramble(x+scramble(key+t.salts[id])))
	binary.BigEndian.PutUint32(u[12:], uint32(x))
	u[6], u[8] = u[6]&0x0f|0x80, u[8]&0x3f|0x80 // the version and the variant
	return u
}

// decode returns the only ID that u could have been derived from.
func (t *Table) decode(u uuid.UUID) entity.ID {
	x := uint64(binary.BigEndian.Uint32(u[0:]))<<32 | uint64(binary.BigEndian.Uint32(u[12:]))
	return entity.ID(unscramble(x) ^ t.key())
}

// key is the seed, mixed so that similar seeds give unrelated UUIDs. The constant keeps seed 0 from giving key 0.
func (t *Table) key() uint64 { return scramble(t.seed + 0x9e3779b97f4a7c15) }

// scramble is a bijection that spreads each bit of x over all the others.
func scramble(x uint64) uint64 { return mix(x, 0xd6e8feb86659fd93) }

// unscramble undoes scramble: its multiplier is the inverse of the other, modulo 2^64.
func unscramble(x uint64) uint64 { return mix(x, 0xcfee444d8b59a89b) }

func mix(x, multiplier uint64) uint64 {
	x = (x ^ x>>32) * multiplier
	x = (x ^ x>>32) * multiplier
	return x ^ x>>32
}
