package binary

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/diorama/diorama/internal/base/suggest"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/codec/typename"
)

// TypeChanges says how a game's types have changed since a file was written. The options save.Move,
// save.Rename, save.Drop and save.Migrate fill it in. A stored name is a type's name in the file, such as "main.Health".
type TypeChanges struct {
	Moves      [][2]string             // old and new import paths
	Renames    map[string]reflect.Type // by stored name
	Drops      map[string]bool         // the stored names of types, and of fields as "type.Field", that may be left out
	Migrations []Migration
}

// Migration converts the values that were saved under Name, with the fields of From, into values of To.
type Migration struct {
	Name     string
	From, To reflect.Type
	Convert  func(from, to unsafe.Pointer) error
}

// typeResolver finds the Go type that a column (a saved list of values of one type) is loaded as, from its stored name.
// Only a column's own type is found by name. The binder (bind.go) matches the types inside it by their fields.
type typeResolver struct {
	*binder
	known       map[string][]reflect.Type // the game's types by name; types declared in functions can share one
	dropUnknown bool                      // a name that the game lacks is not an error
	resolved    map[int]reflect.Type      // the results so far, by index in the file's list of types
}

// resolve returns the Go type for the file's type at typeIndex, or nil if its values are to be dropped.
// A type that was given to save.Drop is dropped only if the game lacks it, or cannot read it.
func (r *typeResolver) resolve(typeIndex int) (reflect.Type, error) {
	if t, done := r.resolved[typeIndex]; done {
		return t, nil
	}
	name := r.types[typeIndex].Name
	t, err := r.find(typeIndex, name)
	switch {
	case err != nil:
		return nil, err
	case t == nil, r.changes.Drops[name] && r.mismatches(typeIndex, t):
		t = nil
	case schema.Of(t).Err != nil:
		return nil, Mismatch("%w", schema.Of(t).Err)
	}
	r.resolved[typeIndex] = t
	return t, nil
}

// find tries a migration first, then a rename, and then the game's types by name.
func (r *typeResolver) find(typeIndex int, name string) (reflect.Type, error) {
	if m, _ := r.bestMigration(typeIndex, nil); m != nil {
		return m.To, r.checkNameNotReused(typeIndex, m.To, m.From)
	}
	if t := r.changes.Renames[name]; t != nil {
		return t, r.checkNameNotReused(typeIndex, t, nil)
	}
	switch types := r.candidates(name); {
	case len(types) == 1:
		return types[0], nil
	case len(types) > 1:
		return nil, Mismatch("the game has %d types that could be %s; choose one with save.Rename", len(types), name)
	case r.dropUnknown, r.changes.Drops[name]:
		return nil, nil
	}
	return nil, Mismatch("%w %q%s; give it to game.Types or g.AddTypes, or if it has changed, "+
		"load with save.Rename, save.Move, save.Migrate or save.Drop", ErrUnknownType, name, suggest.Hint(name, slices.Collect(maps.Keys(r.known))))
}

// checkNameNotReused refuses to read the file's type at typeIndex as target, if the game has since given the stored name to
// a new type with the same fields. Saves of the new type would then be renamed or migrated by mistake.
// A migration's old type, migratedFrom, is allowed to have that name.
func (r *typeResolver) checkNameNotReused(typeIndex int, target, migratedFrom reflect.Type) error {
	name := r.types[typeIndex].Name
	for _, t := range r.known[name] {
		if t != migratedFrom && schema.Of(target).Name != name && r.sameFields(typeIndex, t, shallow) {
			return Mismatch("an option reads %s as %s, but the game has a new type of that name and those fields; give the new type another name", name, target)
		}
	}
	return nil
}

// candidates returns the game's types that have a stored name. If there are none, it returns those that have a
// name which the moves and renames could have made of it. Every move is tried, since a package may have been split.
func (r *typeResolver) candidates(name string) (types []reflect.Type) {
	if unmoved := r.known[name]; unmoved != nil {
		return unmoved
	}
	names := []string{name}
	if renamed := r.changes.renameTypeArgument(name); renamed != name {
		names, types = append(names, renamed), r.known[renamed]
	}
	for _, move := range r.changes.Moves {
		for _, before := range names {
			if moved := typename.Moved(before, move[0], move[1]); !slices.Contains(names, moved) {
				names, types = append(names, moved), append(types, r.known[moved]...)
			}
		}
	}
	return types
}

// renameTypeArgument turns "Box[Old]" into "Box[New]" if a rename or a migration leads from Old to New.
func (c *TypeChanges) renameTypeArgument(name string) string {
	generic, argument, _ := strings.Cut(strings.TrimSuffix(name, "]"), "[")
	target := c.Renames[argument]
	if i := slices.IndexFunc(c.Migrations, func(m Migration) bool { return m.Name == argument }); target == nil && i >= 0 {
		target = c.Migrations[i].To
	}
	if target == nil {
		return name
	}
	return generic + "[" + schema.Of(target).Name + "]"
}
