package binary

import "reflect"

// migration returns the one whose old type best describes a shape, or nil. Unless to is nil, it must give that type.
func (d *Decoder) migration(shape int, to reflect.Type) (best *Migration, exact bool) {
	for i := range d.rules.Migrations {
		switch m := &d.rules.Migrations[i]; {
		case m.Name != d.shapes[shape].Name, to != nil && m.To != to, !d.alike(shape, m.From, 0):
		case d.alikeThroughout(shape, m.From, map[pair]bool{}):
			return m, true
		case best == nil:
			best = m
		}
	}
	return best, false
}

// migrate gives b the migration that applies. None does to a type that is saved as the game has it now.
func (d *Decoder) migrate(b *binding, shape int) bool {
	m, exact := d.migration(shape, b.Go)
	if m == nil {
		return false
	}
	// The shape fits the old type. If it fits the present one no worse, it was saved as that.
	if m.Name == b.Name && d.alike(shape, b.Go, 0) && (!exact || d.alikeThroughout(shape, b.Go, map[pair]bool{})) {
		if _, err := d.bindPair(pair{shape, b.Go, true}); err == nil {
			return false
		}
	}
	old, err := d.bindPair(pair{shape, m.From, true})
	b.migration, b.parts, b.err = m, []part{{binding: old}}, err
	return true
}

// alike reports whether a shape has just the fields of t, of the same kinds. It does not look into inner structs.
func (d *Decoder) alike(shape int, t reflect.Type, depth int) bool {
	s, l := &d.shapes[shape], layoutOf(t)
	switch {
	case s.Kind != l.kind, s.Kind == kindArray && s.Len != t.Len():
		return false
	case depth == maxNesting:
	case s.Kind == kindMap:
		return d.alike(s.Key, t.Key(), depth+1) && d.alike(s.Elem, t.Elem(), depth+1)
	case s.Kind == kindArray, s.Kind == kindSlice, s.Kind == kindPointer:
		return d.alike(s.Elem, t.Elem(), depth+1)
	case depth == 0:
		for _, saved := range s.Fields {
			if f, ok := l.field(saved.Name); !ok || !d.alike(saved.Shape, f.typ, 1) {
				return false
			}
		}
		return len(s.Fields) == len(l.fields)
	}
	return true
}

// alikeThroughout is alike for inner structs too. Past the limit on memory it reports false, and the next charge fails.
func (d *Decoder) alikeThroughout(shape int, t reflect.Type, seen map[pair]bool) bool {
	at, s := pair{shape: shape, typ: t}, &d.shapes[shape]
	if seen[at] {
		return true
	}
	if seen[at] = true; d.Charge(1, treeCost) != nil || !d.alike(shape, t, 0) {
		return false
	}
	switch s.Kind {
	case kindMap:
		return d.alikeThroughout(s.Key, t.Key(), seen) && d.alikeThroughout(s.Elem, t.Elem(), seen)
	case kindArray, kindSlice, kindPointer:
		return d.alikeThroughout(s.Elem, t.Elem(), seen)
	}
	for i, f := range layoutOf(t).fields { // both lists are sorted
		if !d.alikeThroughout(s.Fields[i].Shape, f.typ, seen) {
			return false
		}
	}
	return true
}
