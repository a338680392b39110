package ecs

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math/bits"
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// Export writes all that Save copies, in the terms of a file. The world must be settled and Copyable.
// It reads the pages themselves, since a snapshot's deep copies would cost more than the writing.
func (w *World) Export(e *binary.Encoder) (manifest.World, error) {
	out := manifest.World{Seed: w.identities.seed, LastSerial: w.lastSerial}
	e.Data = slices.Grow(e.Data, w.exportSize())
	for _, t := range w.usedTables() {
		if t.n == 0 {
			continue
		}
		g, err := w.exportTable(e, t)
		if err != nil {
			return out, err
		}
		out.Groups = append(out.Groups, g)
	}
	var errs [6]error
	out.Vacant, errs[0] = binary.WriteSeries(e, w.vacant)
	out.Children, errs[1] = binary.WriteSeries(e, w.families(false))
	out.Parents, errs[2] = binary.WriteSeries(e, w.families(true))
	out.Labels, errs[3] = binary.Write(e, w.identities.exportLabels())
	out.Salts, errs[4] = binary.Write(e, w.identities.exportSalts())
	out.Resources, out.ZeroResources, errs[5] = w.resources.Export(e)
	return out, cmp.Or(errs[:]...)
}

// exportSize is about how many bytes Export writes, unless components have long strings, slices or maps.
func (w *World) exportSize() int {
	total := uint64(4<<10 + 4*len(w.records) + 2*len(w.links) + 40*len(w.identities.labels))
	for _, t := range w.usedTables() {
		for _, k := range t.components {
			if !k.derived {
				total += uint64(t.n) * uint64(k.size)
			}
		}
	}
	return int(min(total, binary.MaxBytes))
}

func (w *World) exportTable(e *binary.Encoder, t *Archetype) (g manifest.Group, err error) {
	pages := t.pages[:t.tail.index+1]
	each := func(serials bool) iter.Seq[ID] {
		return func(yield func(ID) bool) {
			for _, p := range pages {
				for _, id := range p.ids[:p.Len()] {
					if serials {
						id = ID(w.serials[entity.IndexOf(id)])
					}
					if !yield(id) {
						return
					}
				}
			}
		}
	}
	g.Membership = t.membership()
	if g.IDs, err = binary.WriteSeries(e, each(false)); err == nil && t.derived != nil {
		g.Serials, err = binary.WriteSeries(e, each(true))
	}
	if err != nil {
		return g, err
	}
	runs := make([]binary.Run, len(pages))
	for _, k := range t.components {
		if k.derived {
			continue
		}
		for i, p := range pages {
			runs[i] = binary.Run{At: k.Column(p.number), N: p.Len()}
		}
		values, err := e.Encode(k.typ.Go, runs...)
		if err = cmp.Or(err, e.Charge(pageRows(0), k.size)); err != nil {
			return g, fmt.Errorf("component %w", err)
		}
		g.Components = append(g.Components, values)
	}
	return g, nil
}

func (t *Archetype) membership() manifest.Membership {
	m := manifest.Membership{Linked: t.linked}
	for _, k := range canonical(slices.Collect(t.tags.all())) {
		switch h := k.home; k {
		case h.owned:
			m.Owner = h.name
		case h.entered:
			m.Entered = append(m.Entered, h.name)
		case k.role.registered:
			m.Registered = append(m.Registered, manifest.SceneSystem{Scene: h.name, System: k.role.name})
		default:
			m.Excluded = append(m.Excluded, manifest.SceneSystem{Scene: h.name, System: k.role.name})
		}
	}
	return m
}

// vacant yields the free records in the order of reuse, and then the retired ones.
func (w *World) vacant(yield func(ID) bool) {
	left := len(w.records) - 1 - w.count
	for i := w.free; i != 0; i, left = w.records[i].loc, left-1 {
		if !yield(w.IDAt(i)) {
			return
		}
	}
	for i := uint32(1); left > 0; i++ {
		if w.records[i].gen == retired {
			if left--; !yield(w.IDAt(i)) {
				return
			}
		}
	}
}

// families yields each entity that has a parent, with siblings in their order. If parents is set, it yields that parent instead.
func (w *World) families(parents bool) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for parent, l := range w.links {
			for child := l.first; child != 0; child = w.links[child].next {
				index := child
				if parents {
					index = uint32(parent)
				}
				if !yield(w.IDAt(index)) {
					return
				}
			}
		}
	}
}

// exportLabels lists the labels by index, except that those of one name follow the oldest.
func (s *identities) exportLabels() []manifest.Label {
	// Walking the map once is several times quicker than looking each label up.
	// A label's place in the list is the number of labelled indexes below its own.
	before := make([]int, len(s.known)+1)
	for i, word := range s.known {
		before[i+1] = before[i] + bits.OnesCount64(word)
	}
	rank := func(id ID) int {
		i := entity.IndexOf(id)
		return before[i/64] + bits.OnesCount64(s.known[i/64]&(1<<(i%64)-1))
	}
	labels, next := make([]manifest.Label, len(s.labels)), make([]ID, len(s.labels))
	for id, l := range s.labels {
		i := rank(id)
		if labels[i] = (manifest.Label{ID: uint64(id), Name: l.name, UUID: l.uuid}); l.next != id {
			next[i] = l.next
		}
	}
	if len(labels) == 0 || slices.Max(next) == 0 {
		return labels
	}
	ordered := make([]manifest.Label, 0, len(labels))
	for i, l := range labels {
		if first := ID(l.ID); next[i] == 0 || s.oldest[l.Name] == first {
			ordered = append(ordered, l)
			for id := next[i]; id != 0 && id != first; id = next[rank(id)] {
				ordered = append(ordered, labels[rank(id)])
			}
		}
	}
	return ordered
}

func (s *identities) exportSalts() (salts []manifest.Salt) {
	for _, id := range slices.Sorted(maps.Keys(s.salts)) {
		salts = append(salts, manifest.Salt{ID: uint64(id), Salt: s.salts[id]})
	}
	return salts
}
