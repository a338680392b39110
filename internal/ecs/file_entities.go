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
)

// SavedEntities is the part of a save file's world that can be read without any Go types: which entities
// there are, how they are related and what they are called. Every ID and link in it has been checked.
// It is the first step of [World.Import], and all that a comparison of two files needs from this package.
type SavedEntities struct {
	IDs     [][]ID // the entities of each of the file's groups; no group is empty
	FreeIDs []ID   // the records that have no entity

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

func (s *SavedEntities) readIDs(in *manifest.World, d *binary.Decoder) (err error) {
	if s.FreeIDs, err = binary.ReadSeries[ID](d, in.Vacant); err != nil {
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
	s.data.entities, err = entityindex.Import(s.IDs, s.FreeIDs)
	return err
}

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

func (s *SavedEntities) readHierarchy(in *manifest.World, d *binary.Decoder) error {
	children, childrenErr := binary.ReadSeries[ID](d, in.Children)
	parents, parentsErr := binary.ReadSeries[ID](d, in.Parents)
	if err := cmp.Or(childrenErr, parentsErr); err != nil {
		return err
	}
	var linked bitset.Set // only the entities of linked archetypes may be in a hierarchy
	for i, g := range in.Groups {
		for row := 0; g.Linked && row < len(s.IDs[i]); row++ {
			linked.Put(entity.IndexOf(s.IDs[i][row]), true)
		}
	}
	return s.data.hierarchy.Import(children, parents, linked)
}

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
	return s.data.names.Import(labels, salts)
}

// EntityInfo is what a save file says of one entity, apart from its components and memberships.
type EntityInfo struct {
	Name                string
	UUID                uuid.UUID // nil if it follows from the seed and the ID alone
	Parent, NextSibling ID
	SpawnOrder          uint64 // zero if the entity has no transform
	NextOfName          ID     // the next younger entity with the same name
}

// Entity describes an entity that is among the IDs.
func (s *SavedEntities) Entity(id ID) EntityInfo {
	d := s.data
	return EntityInfo{
		Name: d.names.Name(id), UUID: d.names.StoredUUID(id), NextOfName: d.names.NextNamed(id), SpawnOrder: d.spawnOrder.of(id),
		Parent: d.hierarchy.Parent(id), NextSibling: d.entities.IDAt(d.hierarchy.NextSibling(entity.IndexOf(id))),
	}
}

// Describe names an entity for a message.
func (s *SavedEntities) Describe(id ID) string { return s.data.names.Describe(id) }
