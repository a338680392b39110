package ecs

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/entityindex"
	"github.com/diorama/diorama/internal/ecs/names"
)

// SavedEntities is the part of a save file's world that can be read without any Go types: which entities
// there are, how they are related and what they are called. Every ID and link in it has been checked.
// Reading it is the first step of [Import], and all that a comparison of two files needs from this package.
//
// A file stores entities in groups ([manifest.Group]). A group is one saved archetype: entities that have
// the same component types and the same memberships, that is, belong to the same scenes and systems.
type SavedEntities struct {
	IDs [][]ID // the entities of each of the file's groups; no group is empty
	// UnusedIDs has a dead ID for each slot of the entity index that holds no entity: first the free list, in the
	// order of reuse, and then the slots whose generations have run out. The file calls this list Vacant.
	UnusedIDs []ID

	data *entityData
}

// ReadSavedEntities reads and checks the entities of a saved world.
func ReadSavedEntities(in *manifest.World, d *binary.Decoder) (*SavedEntities, error) {
	s := &SavedEntities{data: new(entityData)}
	return s, s.read(in, d)
}

// read fills s.data. Each step relies on the checks of the steps before it.
func (s *SavedEntities) read(in *manifest.World, d *binary.Decoder) error {
	s.data.init(in.Seed)
	for _, step := range []func(*manifest.World, *binary.Decoder) error{s.readIDs, s.readSpawnOrder, s.readHierarchy, s.readNames} {
		if err := step(in, d); err != nil {
			return err
		}
	}
	return nil
}

// readIDs reads the living and the unused IDs, and builds the entity index from them.
func (s *SavedEntities) readIDs(in *manifest.World, d *binary.Decoder) (err error) {
	if s.UnusedIDs, err = binary.ReadSeries[ID](d, in.Vacant); err != nil {
		return err
	}
	for i, g := range in.Groups {
		ids, err := binary.ReadSeries[ID](d, g.IDs)
		if err != nil {
			return err
		}
		if len(ids) == 0 || slices.ContainsFunc(g.Components, func(v binary.ColumnRef) bool { return v.Count != len(ids) }) {
			return binary.Corrupt("group %d is empty, or has a column of another length", i)
		}
		s.IDs = append(s.IDs, ids)
	}
	s.data.entities, err = entityindex.Import(s.IDs, s.UnusedIDs)
	return err
}

// readSpawnOrder reads each entity's place in the spawn order, which the file calls its serial number.
// An entity gets the next number when it gains a transform, so a group without a transform has no numbers.
func (s *SavedEntities) readSpawnOrder(in *manifest.World, d *binary.Decoder) error {
	order := &s.data.spawnOrder
	order.last = in.LastSerial
	var all []uint64
	for i, g := range in.Groups {
		serials, err := binary.ReadSeries[uint64](d, g.Serials)
		switch {
		case err != nil:
			return err
		case len(serials) == 0:
			continue
		case len(serials) != len(s.IDs[i]):
			return binary.Corrupt("group %d has %d serial numbers for %d entities", i, len(serials), len(s.IDs[i]))
		case all == nil:
			all, order.serials = serials, make([]uint64, s.data.entities.IndexLimit())
		default:
			all = append(all, serials...)
		}
		for row, id := range s.IDs[i] {
			order.serials[id.Index()] = serials[row]
		}
	}
	if !validSerials(all, order.last) {
		return binary.Corrupt("a serial number is repeated or impossible")
	}
	return nil
}

// readHierarchy reads the parent of each entity that has one.
func (s *SavedEntities) readHierarchy(in *manifest.World, d *binary.Decoder) error {
	children, childrenErr := binary.ReadSeries[ID](d, in.Children)
	parents, parentsErr := binary.ReadSeries[ID](d, in.Parents)
	if err := cmp.Or(childrenErr, parentsErr); err != nil {
		return err
	}
	// A group is Linked if its entities are or were in a parent-child hierarchy. Only those may be parents or children.
	var linked bitset.Set
	for i, g := range in.Groups {
		for row := 0; g.Linked && row < len(s.IDs[i]); row++ {
			linked.Put(entity.IndexOf(s.IDs[i][row]), true)
		}
	}
	return s.data.hierarchy.Import(children, parents, linked)
}

// readNames reads the labels and the salts. A label is the name and the UUID that the game gave to one entity.
// An entity that was given no UUID has one computed from the seed and its ID. A salt is a number that is
// mixed into that computation, for an ID whose UUID would otherwise equal one that was given to another entity.
func (s *SavedEntities) readNames(in *manifest.World, d *binary.Decoder) error {
	// The counts are checked first, so that a forged one allocates nothing. A salt takes at least a byte.
	if in.Labels.Count > s.data.entities.Len() || in.Salts.Count > in.Salts.Size {
		return binary.Corrupt("there are too many names or UUIDs")
	}
	labels, labelsErr := binary.Read[manifest.Label](d, in.Labels)
	salts, saltsErr := binary.Read[manifest.Salt](d, in.Salts)
	if err := cmp.Or(labelsErr, saltsErr); err != nil {
		return err
	}
	return names.Import(&s.data.names, labels, salts)
}

// EntityInfo is what a save file says of one entity, apart from its components, scenes and systems.
type EntityInfo struct {
	Name string
	// UUID is uuid.Nil, all zeros, if the entity has the default UUID that is computed from the seed and the ID alone.
	UUID                uuid.UUID
	Parent, NextSibling ID // zero if there is none
	// SpawnOrder is the file's serial number for the entity, counted from 1. It breaks ties
	// in the order of drawing, so only entities with a transform get one. For the others it is zero.
	SpawnOrder uint64
	// NextOfName is the first entity with the same name that was spawned after this one, or zero.
	NextOfName ID
}

// Entity returns what the file says of one entity, which must be in s.IDs.
func (s *SavedEntities) Entity(id ID) EntityInfo {
	d := s.data
	return EntityInfo{
		Name: d.names.Name(id), UUID: d.names.StoredUUID(id), NextOfName: d.names.NextNamed(id), SpawnOrder: d.spawnOrder.of(id),
		Parent: d.hierarchy.Parent(id), NextSibling: d.entities.IDAt(d.hierarchy.NextSibling(entity.IndexOf(id))),
	}
}

// Describe names an entity for a message.
func (s *SavedEntities) Describe(id ID) string { return s.data.names.Describe(id) }
