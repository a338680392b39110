package ecs

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/diorama/diorama/internal/base/ptrmap"
)

// Archetype holds the entities that have one set of components and tags.
type Archetype struct {
	tail    *Page // the page of the last row; noPage before the first
	n       int
	hidden  int    // the last rows, appended by the running handler
	grownIn uint64 // the last spawnRound in which it got hidden rows
	arrived uint64 // the latest of its pages'
	hooks   int    // the number of matching queries that have hooks; one more if it is wide, since it may not know them
	linked  bool
	fussy   bool // it is tracked, or has a column that is not quick
	tracked bool // its pages keep Marks
	dropped bool // the world has forgotten it
	pages   []*Page
	fresh   []Page                // allocated, and not yet used
	spare   sync.Pool             // of pages
	edges   ptrmap.Map[Archetype] // where each structural change leads

	kinds      []*ComponentInfo // its components and the linked tag, in canonical order
	tags       *tagSet          // the tags of scenes
	components []*ComponentInfo
	derived    *ComponentInfo
	restored   uint64 // the latest restore that had rows for it
	key        uint64

	precedents []weak.Pointer[precedent] // by component
	hooked     []*Query                  // the result of hookedQueries, or nil

	listing
}

// compare is the canonical order of tables. It rests on names alone, so the
// order of iteration does not depend on when each table was made.
func (t *Archetype) compare(o *Archetype) int {
	if t.key != o.key || t == o {
		return cmp.Compare(t.key, o.key)
	}
	return cmp.Or(slices.CompareFunc(t.kinds, o.kinds, (*ComponentInfo).compare), t.tags.compare(o.tags))
}

// wide reports whether the table has so many tags that queries find it lazily: see listing.go.
func (t *Archetype) wide() bool { return t.tags != nil && t.tags.count > wideTags }

// has reports whether the table has a component.
func (t *Archetype) has(k *ComponentInfo) bool {
	lo, hi := 0, len(t.kinds)
	for lo < hi {
		if mid := int(uint(lo+hi) / 2); t.kinds[mid].key < k.key {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	for ; lo < len(t.kinds) && t.kinds[lo].key == k.key; lo++ {
		if t.kinds[lo] == k {
			return true
		}
	}
	return false
}

// intern returns the table for a set of components and tags. It keeps the slice.
func (w *World) intern(kinds []*ComponentInfo) *Archetype {
	var tags *tagSet
	for _, k := range kinds {
		if k.home != nil {
			tags = tags.with(k)
		}
	}
	return w.tableWith(canonical(slices.DeleteFunc(kinds, func(k *ComponentInfo) bool { return k.home != nil })), tags)
}

// canonical sorts kinds in place, and drops repeats.
func canonical(kinds []*ComponentInfo) []*ComponentInfo {
	slices.SortFunc(kinds, (*ComponentInfo).compare)
	return slices.Compact(kinds)
}

// tableWith finds or makes the table with these kinds and tags.
func (w *World) tableWith(kinds []*ComponentInfo, tags *tagSet) *Archetype {
	key := tags.totals().key
	for _, k := range kinds {
		key += k.key
	}
	bucket := key + tags.totals().seq // the key alone would be shared by each removed scene of the same name
	for _, t := range w.tables[bucket] {
		if slices.Equal(t.kinds, kinds) && t.tags.compare(tags) == 0 {
			return t
		}
	}
	t := &Archetype{tail: &noPage, kinds: kinds, tags: tags, key: key}
	if t.wide() {
		t.hooks = 1
	} else {
		for tag := range tags.all() {
			tag.tables = append(tag.tables, t)
		}
	}
	for _, k := range kinds {
		if k == w.linked {
			t.linked = true
			continue
		}
		t.components = append(t.components, k)
		t.fussy = t.fussy || k.size > 0 && !k.quick
		if k.derived {
			t.derived = k
		}
	}
	t.tracked = t.linked || t.derived != nil
	t.fussy = t.fussy || t.tracked
	w.tables[bucket] = append(w.tables[bucket], t)
	w.weight += t.weight()
	w.hub.RequestFlush() // so that collect runs
	return t
}

// edited returns the table that has t's tags and kinds, less those that drop accepts, plus add.
func (w *World) edited(t *Archetype, drop func(*ComponentInfo) bool, add ...*ComponentInfo) *Archetype {
	kinds := slices.Clone(t.kinds)
	if drop != nil {
		kinds = slices.DeleteFunc(kinds, drop)
	}
	return w.tableWith(canonical(append(kinds, add...)), t.tags)
}

// retagged returns the table that has t's kinds, and other tags.
func (w *World) retagged(t *Archetype, tags *tagSet) *Archetype { return w.tableWith(t.kinds, tags) }

// edge remembers where a change leads from t. Any address that is particular to the change names it.
func edge[T any](t *Archetype, change *T, find func() *Archetype) *Archetype {
	key := ptrmap.Key(unsafe.Pointer(change))
	to := t.edges.Get(key)
	if to == nil {
		if to = find(); to != nil {
			t.edges.Put(key, to)
		}
	}
	return to
}

// with returns the table that also has k, or nil if k excludes one of t's kinds.
func (w *World) with(t *Archetype, k *ComponentInfo) *Archetype {
	return edge(t, k, func() *Archetype {
		switch {
		case k.implies == nil:
			return w.edited(t, nil, k)
		case t.has(k.excludes):
			return nil
		}
		return w.edited(t, nil, k, k.implies)
	})
}

func (k *ComponentInfo) conflict() error {
	return fmt.Errorf("%w: one entity cannot have both %s and %s", ErrComponent, k.excludes.name, k.name)
}
