package ecs

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// EntityIndex is the part of a saved world that needs no types: which entities there
// are, how they are related and what they are called. All of it has been checked.
type EntityIndex struct {
	IDs     [][]ID // of each group
	FreeIDs []ID

	snapshot Snapshot // without tables and resources
	world    World    // the same, while it is built
	linked   bitset
}

// ReadEntityIndex reads and checks a saved world's entities.
func ReadEntityIndex(in *manifest.World, d *binary.Decoder) (*EntityIndex, error) {
	c := &EntityIndex{world: World{lastSerial: in.LastSerial, identities: identities{seed: in.Seed}}}
	for _, read := range []func(*manifest.World, *binary.Decoder) error{c.readRecords, c.readSerials, c.readLinks, c.readLabels} {
		if err := read(in, d); err != nil {
			return nil, err
		}
	}
	w := &c.world
	c.snapshot = Snapshot{records: w.records, free: w.free, count: w.count, links: w.links,
		serials: w.serials, lastSerial: w.lastSerial, identities: w.identities}
	return c, nil
}

func (c *EntityIndex) readRecords(in *manifest.World, d *binary.Decoder) (err error) {
	w := &c.world
	if c.FreeIDs, err = binary.ReadSeries[ID](d, in.Vacant); err != nil {
		return err
	}
	for i, g := range in.Groups {
		ids, err := binary.ReadSeries[ID](d, g.IDs)
		if err != nil {
			return err
		}
		if len(ids) == 0 || slices.ContainsFunc(g.Components, func(v binary.Values) bool { return v.Count != len(ids) }) {
			return binary.Corrupt("group %d is empty, or has a column of another length", i)
		}
		c.IDs, w.count = append(c.IDs, ids), w.count+len(ids)
	}
	// There are as many records as IDs, so if none is claimed twice, each is claimed.
	w.records = make([]record, 1+w.count+len(c.FreeIDs))
	w.records[0].gen = retired
	claim := func(id ID, parity uint32) bool {
		i, gen := entity.IndexOf(id), entity.GenerationOf(id)
		if uint64(i) >= uint64(len(w.records)) || w.records[i].gen != 0 || gen == 0 || gen > retired || gen%2 != parity {
			return false
		}
		w.records[i].gen = gen
		return true
	}
	for _, id := range slices.Backward(c.FreeIDs) {
		if !claim(id, 0) {
			return binary.Corrupt("the unused ID %#x is repeated or impossible", uint64(id))
		}
		w.recycle(entity.IndexOf(id))
	}
	for i, ids := range c.IDs {
		linked := in.Groups[i].Linked
		for _, id := range ids {
			if !claim(id, 1) {
				return binary.Corrupt("the ID %#x is repeated or impossible", uint64(id))
			}
			if linked {
				c.linked.set(entity.IndexOf(id), true)
			}
		}
	}
	return nil
}

func (c *EntityIndex) readSerials(in *manifest.World, d *binary.Decoder) error {
	w := &c.world
	var all []uint64
	for i, g := range in.Groups {
		serials, err := binary.ReadSeries[uint64](d, g.Serials)
		switch {
		case err != nil:
			return err
		case len(serials) == 0:
			continue
		case len(serials) != len(c.IDs[i]):
			return binary.Corrupt("group %d has %d serial numbers for %d entities", i, len(serials), len(c.IDs[i]))
		case all == nil:
			all, w.serials = serials, make([]uint64, len(w.records))
		default:
			all = append(all, serials...)
		}
		for row, id := range c.IDs[i] {
			w.serials[entity.IndexOf(id)] = serials[row]
		}
	}
	if w.lastSerial >= 1<<63 || !distinct(all, w.lastSerial) {
		return binary.Corrupt("a serial number is repeated or impossible")
	}
	return nil
}

// distinct reports whether numbers are from 1 to last, and differ. It may reorder them.
func distinct(numbers []uint64, last uint64) bool {
	if slices.ContainsFunc(numbers, func(n uint64) bool { return n == 0 || n > last }) {
		return false
	}
	if last/64 > uint64(len(numbers)) { // too sparse for a bit each
		slices.Sort(numbers)
		return len(slices.Compact(numbers)) == len(numbers)
	}
	seen := make([]uint64, last/64+1)
	for _, n := range numbers {
		if seen[n/64]>>(n%64)&1 != 0 {
			return false
		}
		seen[n/64] |= 1 << (n % 64)
	}
	return true
}

func (c *EntityIndex) readLinks(in *manifest.World, d *binary.Decoder) error {
	w := &c.world
	children, err := binary.ReadSeries[ID](d, in.Children)
	parents, other := binary.ReadSeries[ID](d, in.Parents)
	if err = cmp.Or(err, other); err != nil {
		return err
	}
	if len(children) != len(parents) {
		return binary.Corrupt("there are %d parents for %d children", len(parents), len(children))
	}
	w.links = make([]link, min(64*len(c.linked), len(w.records)))
	for i, child := range children {
		parent := parents[i]
		if !w.Alive(child) || !w.Alive(parent) || !c.linked.has(entity.IndexOf(child)) || !c.linked.has(entity.IndexOf(parent)) ||
			w.ParentOf(entity.IndexOf(child)) != 0 {
			return binary.Corrupt("entity %v cannot be a child of %v", child, parent)
		}
		w.attach(entity.IndexOf(child), entity.IndexOf(parent))
	}
	below := 0 // no root leads to an entity that is in a cycle
	for index, l := range w.links {
		if root := uint32(index); l.parent == 0 {
			for i := l.first; i != 0; i = w.NextInTree(i, root) {
				below++
			}
		}
	}
	if below != len(children) {
		return binary.Corrupt("%w", ErrCycle)
	}
	return nil
}

func (c *EntityIndex) readLabels(in *manifest.World, d *binary.Decoder) error {
	w, s := &c.world, &c.world.identities
	if in.Labels.Count > w.count || in.Salts.Count > in.Salts.Size {
		return binary.Corrupt("there are too many names or UUIDs")
	}
	labels, err := binary.Read[manifest.Label](d, in.Labels)
	salts, other := binary.Read[manifest.Salt](d, in.Salts)
	if err = cmp.Or(err, other); err != nil || len(labels)+len(salts) == 0 {
		return err
	}
	s.labels, s.oldest = make(map[ID]label, len(labels)), make(map[string]ID, len(labels))
	s.owners, s.salts = map[uuid.UUID]ID{}, map[ID]uint64{}
	for _, salt := range salts {
		if s.salts[ID(salt.ID)] != 0 || salt.Salt == 0 {
			return binary.Corrupt("the salt of %v is repeated or zero", ID(salt.ID))
		}
		s.salts[ID(salt.ID)] = salt.Salt
	}
	for _, l := range labels {
		id, u := ID(l.ID), uuid.UUID(l.UUID)
		if !w.Alive(id) || s.known.has(entity.IndexOf(id)) || l.Name == "" && u == uuid.Nil || s.owners[u] != 0 {
			return binary.Corrupt("the name or UUID of entity %v is repeated or impossible", id)
		}
		if l.Name != "" {
			s.name(id, l.Name)
		}
		if u != uuid.Nil {
			s.own(id, u)
		}
	}
	for _, l := range labels {
		u := uuid.UUID(l.UUID)
		if twin := s.decode(u); u != uuid.Nil && twin != ID(l.ID) && (w.UUID(twin) == u || w.unborn(twin) && s.derive(twin) == u) {
			return binary.Corrupt("entities %v and %v have one UUID", ID(l.ID), twin)
		}
	}
	return nil
}

// EntityInfo is what a census says of one.
type EntityInfo struct {
	Name                string
	UUID                uuid.UUID // nil unless it was given, or moved on
	Parent, NextSibling ID
	SpawnOrder          uint64
	NextOfName          ID
}

// Entity describes one that is among the IDs.
func (c *EntityIndex) Entity(id ID) EntityInfo {
	w, i := &c.world, entity.IndexOf(id)
	l := w.identities.labels[id]
	e := EntityInfo{Name: l.name, UUID: l.uuid, Parent: w.IDAt(w.ParentOf(i)), NextSibling: w.IDAt(w.NextSibling(i))}
	if l.next != w.identities.oldest[l.name] {
		e.NextOfName = l.next
	}
	if w.identities.salts[id] != 0 {
		e.UUID = w.UUID(id)
	}
	if w.serials != nil {
		e.SpawnOrder = w.serials[i]
	}
	return e
}

// Describe names one for a message.
func (c *EntityIndex) Describe(id ID) string { return c.world.Describe(id) }
