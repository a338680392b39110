package ecs

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// Import fills a zero snapshot from a file, which may name only the scenes that
// exists accepts. It changes no state, and checks all that Restore, the queries
// and propagation rely on.
func (w *World) Import(s *Snapshot, in *manifest.World, d *binary.Decoder, exists func(scene string) bool) error {
	census, err := ReadEntityIndex(in, d)
	if err != nil {
		return err
	}
	*s = census.snapshot
	groups := map[*Archetype][]group{}
	for i := range in.Groups {
		g := group{ids: census.IDs[i], first: census.Describe(census.IDs[i][0])}
		t, err := w.tableFor(&g, &in.Groups[i], d, exists)
		if err != nil {
			return err
		}
		if groups[t] == nil {
			s.tables = append(s.tables, savedTable{table: t})
		}
		groups[t] = append(groups[t], g) // several, if a component was dropped
	}
	slices.SortFunc(s.tables, func(a, b savedTable) int { return a.table.compare(b.table) })
	for i := range s.tables {
		if err := s.importTable(&s.tables[i], groups[s.tables[i].table], d); err != nil {
			return err
		}
	}
	if err := s.resources.Import(in.Resources, in.ZeroResources, d); err != nil {
		return fmt.Errorf("resource: %w", err)
	}
	return nil
}

// group is a saved group whose types have been found.
type group struct {
	ids     []ID
	first   string // its first entity, for messages
	columns map[*ComponentInfo]binary.Values
}

// tableFor finds a group's types, and the table for those and its membership.
func (w *World) tableFor(g *group, in *manifest.Group, d *binary.Decoder, exists func(string) bool) (*Archetype, error) {
	var kinds []*ComponentInfo
	g.columns = map[*ComponentInfo]binary.Values{}
	for _, values := range in.Components {
		t, err := d.Type(values)
		if err != nil {
			return nil, fmt.Errorf("component: %w", err)
		}
		if t == nil {
			continue
		}
		k := w.InfoOf(t)
		_, twice := g.columns[k]
		_, excluded := g.columns[k.excludes]
		switch {
		case k.err != nil:
			return nil, binary.Mismatch("%w", k.err)
		case twice:
			return nil, binary.Mismatch("%s would have %s twice", g.first, k)
		case excluded:
			return nil, binary.Mismatch("%s: %w", g.first, k.conflict())
		case k.implies != nil:
			kinds = append(kinds, k.implies)
		}
		g.columns[k], kinds = values, append(kinds, k)
	}
	tags, err := w.tagsFor(&in.Membership, exists)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.first, err)
	}
	return w.intern(append(kinds, tags...)), nil
}

// tagsFor returns the kinds that stand for a membership.
func (w *World) tagsFor(m *manifest.Membership, exists func(string) bool) (tags []*ComponentInfo, err error) {
	has := map[*ComponentInfo]bool{}
	add := func(scene string, tag func(*Home) *ComponentInfo) {
		if !exists(scene) {
			err = binary.Corrupt("it is in %q, which is not among the scenes", scene)
			return
		}
		k := tag(w.homes[scene])
		if has[k] {
			err = binary.Corrupt("it is %s twice", k)
		} else if r := k.role; r != nil && k == r.excluded && (has[r.registered] || !has[r.home.entered]) {
			err = binary.Corrupt("it is %s, but registered or not entered there", k)
		}
		has[k], tags = true, append(tags, k)
	}
	if m.Linked {
		tags = append(tags, w.linked)
	}
	if m.Owner != "" {
		add(m.Owner, func(h *Home) *ComponentInfo { return h.owned })
	}
	for _, scene := range m.Entered {
		add(scene, func(h *Home) *ComponentInfo { return h.entered })
	}
	for _, r := range m.Registered {
		add(r.Scene, func(h *Home) *ComponentInfo { return h.Membership(r.System).registered })
	}
	for _, r := range m.Excluded {
		add(r.Scene, func(h *Home) *ComponentInfo { return h.Membership(r.System).excluded })
	}
	return tags, err
}

func (s *Snapshot) importTable(t *savedTable, groups []group, d *binary.Decoder) error {
	t.ids = slices.Clip(groups[0].ids)
	for _, g := range groups[1:] {
		t.ids = append(t.ids, g.ids...)
	}
	t.ids = slices.Clip(t.ids) // the columns are no longer than this
	// No page has the number zero, so Restore gives each record its location.
	for rows := 0; rows < len(t.ids); t.pages = append(t.pages, 0) {
		rows += pageRows(len(t.pages))
	}
	t.columns = make([]unsafe.Pointer, len(t.table.components))
	for i, k := range t.table.components {
		if k.derived {
			s.giveSerials(t.ids)
			continue
		}
		if err := d.Charge(len(t.ids)+pageRows(0), k.size); err != nil {
			return err
		}
		t.columns[i] = k.allocate(len(t.ids))
		row := 0
		for _, g := range groups {
			if err := d.Decode(g.columns[k], k.typ.Go, k.row(t.columns[i], uint32(row))); err != nil {
				return fmt.Errorf("component %w", err)
			}
			row += len(g.ids)
		}
	}
	return nil
}

// giveSerials gives a serial number to those entities that have none, since a migration gave them their transform.
func (s *Snapshot) giveSerials(ids []ID) {
	if s.serials == nil {
		s.serials = make([]uint64, len(s.records))
	}
	for _, id := range ids {
		if s.serials[entity.IndexOf(id)] == 0 {
			s.lastSerial++
			s.serials[entity.IndexOf(id)] = s.lastSerial
		}
	}
}
