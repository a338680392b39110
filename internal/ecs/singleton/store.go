// Package singleton holds one value of each Go type. A world has a [Store] for its resources and
// another for its transient values, and each scene has one for its state.
//
// A value is created as zero when it is first requested, and its address never changes.
// A zero value and one that was never requested are the same state, and hash alike.
//
// [Store.TrackEdits] records what a system's Setup does to a store, so that loading a
// save that was made before the system existed can keep those values.
package singleton

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
	"weak"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/layout"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Store holds one value of each type. The zero Store is empty and ready.
type Store struct {
	byType ptrmap.Map[entry]
	sorted []*entry // by type name, the order of hashes and files
	// digests holds the hash that each value had when it was first requested during TrackEdits. Outside TrackEdits it is nil.
	digests map[*entry]uint64
}

// entry is the value of one type.
type entry struct {
	layout.Type
	value unsafe.Pointer

	snapshotCache weak.Pointer[layout.SnapshotCache] // set in a live store, for a value with slices or maps
	keepAlive     *layout.SnapshotCache              // set in a snapshot's store, so that the live store's weak pointer stays valid
}

// Get returns the address of the value of type t.
// During a parallel loop it fails the tick, and returns a throwaway value.
func (s *Store) Get(dispatcher *dispatch.Dispatcher, t reflect.Type) unsafe.Pointer {
	if dispatcher.RefuseParallel() {
		return reflect.New(t).UnsafePointer()
	}
	e := s.entryFor(t)
	if s.digests != nil {
		if _, seen := s.digests[e]; !seen {
			s.digests[e] = e.digest()
		}
	}
	return e.value
}

// has reports whether a type has been requested or imported.
func (s *Store) has(t reflect.Type) bool { return s.byType.Get(ptrmap.TypeKey(t)) != nil }

// entryFor finds or creates the entry of a type.
func (s *Store) entryFor(t reflect.Type) *entry {
	if e := s.byType.Get(ptrmap.TypeKey(t)); e != nil {
		return e
	}
	e := &entry{Type: layout.Of(t), value: reflect.New(t).UnsafePointer()}
	s.byType.Put(ptrmap.TypeKey(t), e)
	i, _ := slices.BinarySearchFunc(s.sorted, e, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.Schema.Name, b.Schema.Name), cmp.Compare(a.Ordinal(), b.Ordinal()))
	})
	s.sorted = slices.Insert(s.sorted, i, e)
	return e
}

// put stores a deep copy of another store's value.
func (s *Store) put(e *entry) { e.Clone(s.entryFor(e.Schema.Go).value, e.value) }

// Types lists the types that have been requested or imported.
func (s *Store) Types() (types []reflect.Type) {
	for _, e := range s.sorted {
		types = append(types, e.Schema.Go)
	}
	return types
}

// Zero zeroes every value.
func (s *Store) Zero() {
	for _, e := range s.sorted {
		e.Zero(e.value)
	}
}

// ZeroUnhashed zeroes the values whose types [Store.Hash] leaves out.
func (s *Store) ZeroUnhashed() {
	for _, e := range s.sorted {
		if e.Schema.Unhashed {
			e.Zero(e.value)
		}
	}
}

// Copyable returns an error if a value is not zero and its type cannot be copied deeply.
func (s *Store) Copyable() error {
	for _, e := range s.sorted {
		if e.Schema.Err != nil && !e.Schema.IsZero(e.value) {
			return fmt.Errorf("%w: %w", entity.ErrComponent, e.Schema.Err)
		}
	}
	return nil
}

// CopyFrom replaces the store's contents with a deep copy of a Copyable store.
func (s *Store) CopyFrom(other *Store) {
	s.Zero()
	for _, e := range other.sorted {
		if e.Schema.Err == nil {
			s.put(e)
		}
	}
}

// Save copies a Copyable store into the store of a snapshot. The copy may share slices
// with other snapshots, so nothing may write through its values.
func (s *Store) Save(snapshot *Store) {
	snapshot.Zero()
	for _, e := range s.sorted {
		switch {
		case e.Schema.Err != nil:
		case e.Schema.Deep:
			saved := snapshot.entryFor(e.Schema.Go)
			saved.keepAlive = e.EnsureCache(&e.snapshotCache, 1)
			e.CloneSharing(saved.value, e.value, 1, saved.keepAlive, 0)
		default:
			snapshot.put(e)
		}
	}
}

// Hash feeds h the values that are not zero, except those whose type is tagged `entity:"unhashed"`.
func (s *Store) Hash(h *schema.Hasher) {
	for _, e := range s.sorted {
		if !e.Schema.Unhashed && !e.Schema.IsZero(e.value) {
			h.String(e.Schema.Name)
			e.Schema.Hash(h, e.value, 1)
		}
	}
	h.String("") // marks the end of the list, since no type has an empty name
}

// Export encodes the values for a save file, with the zero ones in a list of their own. A later version
// of the game needs those too: to migrate them, and to tell them from types that this version never had.
func Export(s *Store, enc *binary.Encoder) (nonzero, zero []binary.ColumnRef, err error) {
	for _, e := range s.sorted {
		if e.Schema.IsZero(e.value) {
			if encoded, ok := enc.EncodeZero(e.Schema.Go); ok {
				zero = append(zero, encoded)
			}
			continue
		}
		encoded, err := enc.Encode(e.Schema.Go, binary.Run{At: e.value, N: 1})
		if err != nil {
			return nil, nil, err
		}
		nonzero = append(nonzero, encoded)
	}
	return nonzero, zero, nil
}

// Import fills an empty store from the lists that [Export] wrote. A zero value that the game cannot
// decode or migrate stays zero and is no error, unless that would turn one constant of an enum into another.
func Import(s *Store, nonzero, zero []binary.ColumnRef, d *binary.Decoder) error {
	for i, encoded := range slices.Concat(nonzero, zero) {
		t, value, err := d.DecodeSingle(encoded)
		wasZero := i >= len(nonzero)
		switch {
		case err != nil && (!wasZero || errors.Is(err, binary.ErrUnknownEnumValue)):
			return err
		case t == nil: // the game has dropped the type
		case err != nil:
			s.entryFor(t)
		case !s.has(t):
			e := s.entryFor(t)
			e.Copy(e.value, value)
		case !wasZero:
			return binary.Mismatch("there would be two of %s", t)
		}
	}
	return nil
}
