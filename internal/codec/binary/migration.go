package binary

import (
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
)

// A migration is a function, given to save.Migrate, that converts an old version of a type to the current one.
// A file has no version number for each type, only a stored type: its name and fields as they were when saved. So the
// binder (bind.go) chooses among the migrations for a name by comparing the stored fields with each old Go type's.

// bestMigration returns the migration whose old type matches a stored type, or nil, and how deep it matches.
// One that matches in the nested structs too is preferred. Unless to is nil, the migration must produce that type.
func (bd *binder) bestMigration(typeIndex int, to reflect.Type) (best *Migration, matched matchDepth) {
	for i := range bd.changes.Migrations {
		switch m := &bd.changes.Migrations[i]; {
		case m.Name != bd.types[typeIndex].Name, to != nil && m.To != to, !bd.sameFields(typeIndex, m.From, shallow):
		case bd.sameFields(typeIndex, m.From, deep):
			return m, deep
		case best == nil:
			best = m
		}
	}
	return best, shallow
}

// chooseMigration returns the migration through which a stored type is to be read as a Go type, or nil for none.
func (bd *binder) chooseMigration(typeIndex int, to *layout) *Migration {
	m, matched := bd.bestMigration(typeIndex, to.Go)
	// If the stored type matches the game's current type at least as well as the old one,
	// the current game wrote the file, and migrating would convert its values a second time.
	if m != nil && m.Name == to.Name && bd.sameFields(typeIndex, to.Go, matched) {
		if _, err := bd.bindKey(bindingKey{typeIndex, to.Go, true}); err == nil {
			return nil
		}
	}
	return m
}

// matchDepth says whether [binder.sameFields] compares the fields of nested structs too.
type matchDepth bool

const shallow, deep matchDepth = false, true

// sameFields reports whether a stored type has exactly the fields of t, with the same kinds, and the same
// kinds of key and element in containers. A deep comparison can visit many pairs of types, so each pair counts against
// the load's memory limit. Past that limit sameFields reports false, and the load fails at the next call of Charge.
func (bd *binder) sameFields(typeIndex int, t reflect.Type, depth matchDepth) bool {
	seen := map[bindingKey]bool{} // ends the recursion of a type that contains itself
	var same func(typeIndex int, t reflect.Type) bool
	same = func(typeIndex int, t reflect.Type) bool {
		key, s, l := bindingKey{typeIndex: typeIndex, goType: t}, &bd.types[typeIndex], layoutOf(t)
		switch isNested := len(seen) > 0; {
		case seen[key]:
			return true
		case s.Kind != l.kind, s.Kind == kindArray && s.Len != t.Len(), depth == deep && bd.Charge(1, columnCost) != nil:
			return false
		case s.Kind == kindStruct && isNested && depth == shallow:
			return true
		}
		seen[key] = true
		if s.Kind.hasElem() {
			return (s.Kind != kindMap || same(s.Key, t.Key())) && same(s.Elem, t.Elem())
		}
		return slices.EqualFunc(s.Fields, l.saved, func(stored StoredField, f schema.Field) bool { // both are sorted by name
			return stored.Name == f.SavedName && same(stored.Type, f.Type)
		})
	}
	return same(typeIndex, t)
}
