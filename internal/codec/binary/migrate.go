package binary

import "reflect"

// A file has no version number for each type. So the binder chooses among the migrations that were given for a
// stored name (save.Migrate) by comparing fields: the file's against those of each migration's old Go type.

// bestMigration returns the migration whose old type matches a stored type, or nil. One that matches
// in the nested structs too is exact, and is preferred. Unless to is nil, the migration must produce that type.
func (bd *binder) bestMigration(typeIndex int, to reflect.Type) (best *Migration, exact bool) {
	for i := range bd.changes.Migrations {
		switch m := &bd.changes.Migrations[i]; {
		case m.Name != bd.types[typeIndex].Name, to != nil && m.To != to, !bd.sameFields(typeIndex, m.From, 0):
		case bd.sameFieldsDeep(typeIndex, m.From, map[bindingKey]bool{}):
			return m, true
		case best == nil:
			best = m
		}
	}
	return best, false
}

// bindMigration sets b up to read a stored type through a migration, and reports whether one applies.
func (bd *binder) bindMigration(b *binding, typeIndex int) bool {
	m, exact := bd.bestMigration(typeIndex, b.Go)
	if m == nil {
		return false
	}
	// If the stored type matches the game's current type at least as well as the old one,
	// the current game wrote the file, and migrating would convert its values a second time.
	if m.Name == b.Name && bd.sameFields(typeIndex, b.Go, 0) && (!exact || bd.sameFieldsDeep(typeIndex, b.Go, map[bindingKey]bool{})) {
		if _, err := bd.bindKey(bindingKey{typeIndex, b.Go, true}); err == nil {
			return false
		}
	}
	old, err := bd.bindKey(bindingKey{typeIndex, m.From, true})
	b.migration, b.children, b.err = m, []childBinding{{binding: old}}, err
	return true
}

// sameFields reports whether a stored type has exactly the fields of t, with the same kinds.
// It looks through containers, but not into nested structs. Callers pass 0 for depth.
func (bd *binder) sameFields(typeIndex int, t reflect.Type, depth int) bool {
	s, l := &bd.types[typeIndex], layoutOf(t)
	switch {
	case s.Kind != l.kind, s.Kind == kindArray && s.Len != t.Len():
		return false
	case depth == maxNesting: // a container that is its own element
	case s.Kind.hasElem():
		return (s.Kind != kindMap || bd.sameFields(s.Key, t.Key(), depth+1)) && bd.sameFields(s.Elem, t.Elem(), depth+1)
	case depth == 0:
		for _, stored := range s.Fields {
			if f := l.field(stored.Name); f == nil || !bd.sameFields(stored.Type, f.Type, 1) {
				return false
			}
		}
		return len(s.Fields) == len(l.saved)
	}
	return true
}

// sameFieldsDeep is sameFields for the nested structs too. seen holds the pairs already visited, which ends cycles.
// If the memory budget runs out it reports false, and the load fails at the next charge.
func (bd *binder) sameFieldsDeep(typeIndex int, t reflect.Type, seen map[bindingKey]bool) bool {
	key, s := bindingKey{typeIndex: typeIndex, goType: t}, &bd.types[typeIndex]
	if seen[key] {
		return true
	}
	if seen[key] = true; bd.Charge(1, columnCost) != nil || !bd.sameFields(typeIndex, t, 0) {
		return false
	}
	if s.Kind.hasElem() {
		return (s.Kind != kindMap || bd.sameFieldsDeep(s.Key, t.Key(), seen)) && bd.sameFieldsDeep(s.Elem, t.Elem(), seen)
	}
	for i, f := range layoutOf(t).saved { // both lists are sorted by name
		if !bd.sameFieldsDeep(s.Fields[i].Type, f.Type, seen) {
			return false
		}
	}
	return true
}
