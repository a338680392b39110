package binary

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/diorama/diorama/internal/base/suggest"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/codec/typename"
)

// Rules say how a game's types have changed since a file was written.
type Rules struct {
	Moves      [][2]string // old and new import paths
	Renames    map[string]reflect.Type
	Drops      map[string]bool // of types, and of "type.Field"
	Migrations []Migration
}

// Migration converts the values that were saved under a name with the fields of From.
type Migration struct {
	Name     string
	From, To reflect.Type
	Convert  func(from, to unsafe.Pointer) error
}

// Decoder reads the columns of one file, which it does not trust.
type Decoder struct {
	budget
	shapes []Shape
	data   []byte
	rules  *Rules

	known   map[string][]reflect.Type
	lenient bool
	types   map[int]reflect.Type // by shape
	binder
	cloned bool // a value with a Clone method has been filled
}

// NewDecoder checks a file's shapes.
func NewDecoder(shapes []Shape, data []byte, rules *Rules) (*Decoder, error) {
	return &Decoder{shapes: shapes, data: data, rules: rules}, checkShapes(shapes)
}

// For returns a decoder of the same file for a game that knows some types. A lenient one drops all others.
func (d *Decoder) For(types []reflect.Type, lenient bool) *Decoder {
	known := map[string][]reflect.Type{}
	for _, t := range types {
		if name := schema.Of(t).Name; !slices.Contains(known[name], t) {
			known[name] = append(known[name], t)
		}
	}
	return &Decoder{shapes: d.shapes, data: d.data, rules: d.rules, known: known, lenient: lenient, types: map[int]reflect.Type{}}
}

func (d *Decoder) slice(at, size int) ([]byte, error) {
	if at < 0 || size < 0 || at > len(d.data) || size > len(d.data)-at {
		return nil, Corrupt("a column lies outside the data")
	}
	return d.data[at:][:size], nil
}

// Name returns the name under which a column's type was saved.
func (d *Decoder) Name(v Values) (string, error) {
	if v.Shape < 0 || v.Shape >= len(d.shapes) || v.Count < 0 || v.Count > MaxBytes {
		return "", Corrupt("a column has the type %d and %d values", v.Shape, v.Count)
	}
	return d.shapes[v.Shape].Name, nil
}

// Type returns the type that a column is to be read as, or nil if it is to be dropped.
func (d *Decoder) Type(v Values) (reflect.Type, error) {
	name, err := d.Name(v)
	t, done := d.types[v.Shape]
	if err != nil || done {
		return t, err
	}
	if t, err = d.find(v.Shape, name); err != nil {
		return nil, err
	}
	if t != nil && d.rules.Drops[name] && d.unfit(v.Shape, t) {
		t = nil
	}
	if t != nil && schema.Of(t).Err != nil {
		return nil, Mismatch("%w", schema.Of(t).Err)
	}
	d.types[v.Shape] = t
	return t, nil
}

func (d *Decoder) find(shape int, name string) (reflect.Type, error) {
	if m, _ := d.migration(shape, nil); m != nil {
		return m.To, d.checkNameFree(shape, m.To, m.From)
	}
	if t := d.rules.Renames[name]; t != nil {
		return t, d.checkNameFree(shape, t, nil)
	}
	switch types := d.named(name); {
	case len(types) == 1:
		return types[0], nil
	case len(types) > 1:
		return nil, Mismatch("the game has %d types that could be %s; choose one with save.Rename", len(types), name)
	case d.lenient, d.rules.Drops[name]:
		return nil, nil
	}
	return nil, Mismatch("%w %q%s; give it to game.Types or g.AddTypes, or if it has changed, "+
		"load with save.Rename, save.Move, save.Migrate or save.Drop", ErrUnmet, name, suggest.Hint(name, slices.Collect(maps.Keys(d.known))))
}

// checkNameFree refuses a rule that leads from a saved name to another, if the game has since given the
// old name to a type of the same fields. Nothing then tells that type's values from the old ones.
func (d *Decoder) checkNameFree(shape int, to, old reflect.Type) error {
	name := d.shapes[shape].Name
	for _, t := range d.known[name] {
		if t != old && schema.Of(to).Name != name && d.alike(shape, t, 0) {
			return Mismatch("an option reads %s as %s, but the game has a new type of that name and those fields; give the new type another name", name, to)
		}
	}
	return nil
}

// named returns the known types of a name, or failing that, those that the rules could have made of it.
// Some of a package's types may have stayed, and the others gone to several places.
func (d *Decoder) named(name string) (types []reflect.Type) {
	if stayed := d.known[name]; stayed != nil {
		return stayed
	}
	names := []string{name}
	if renamed := d.withRenamedArgument(name); renamed != name {
		names, types = append(names, renamed), d.known[renamed]
	}
	for _, move := range d.rules.Moves {
		for _, before := range names {
			if now := typename.Moved(before, move[0], move[1]); !slices.Contains(names, now) {
				names, types = append(names, now), append(types, d.known[now]...)
			}
		}
	}
	return types
}

// withRenamedArgument returns the name that a generic type has now, if a rule gives its one type argument another name.
func (d *Decoder) withRenamedArgument(name string) string {
	generic, argument, _ := strings.Cut(strings.TrimSuffix(name, "]"), "[")
	now := d.rules.Renames[argument]
	if i := slices.IndexFunc(d.rules.Migrations, func(m Migration) bool { return m.Name == argument }); now == nil && i >= 0 {
		now = d.rules.Migrations[i].To
	}
	if now == nil {
		return name
	}
	return generic + "[" + schema.Of(now).Name + "]"
}

// Decode fills v.Count zero values of type t, whose memory the caller has charged for.
func (d *Decoder) Decode(v Values, t reflect.Type, at unsafe.Pointer) (err error) {
	tree, err := d.Parse(v)
	if err != nil {
		return err
	}
	defer func() { // the game's own methods and migrations meet values that it may never have made
		if r := recover(); r != nil {
			err = Corrupt("reading it caused a panic: %v", r)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", d.shapes[v.Shape].Name, err)
		}
	}()
	b, err := d.bind(v.Shape, t)
	if err != nil {
		return err
	}
	values := viewOf(t, at, v.Count)
	d.cloned = false
	if err := d.fill(b, tree, values); err != nil || !d.cloned {
		return err
	}
	for _, p := range values.all() { // a restore will, and must not fail
		if err := schema.Of(t).TryDetach(p); err != nil {
			return fmt.Errorf("%w: %w", ErrLimit, err)
		}
	}
	return nil
}

// Read returns a column's values as a slice.
func Read[T any](d *Decoder, v Values) ([]T, error) {
	_, err := d.Name(v)
	if err = cmp.Or(err, d.Charge(v.Count, reflect.TypeFor[T]().Size())); err != nil {
		return nil, err
	}
	values := make([]T, v.Count)
	return values, d.Decode(v, reflect.TypeFor[T](), unsafe.Pointer(unsafe.SliceData(values)))
}

// One reads a column of one value. The type is nil if that is to be dropped.
func (d *Decoder) One(v Values) (reflect.Type, unsafe.Pointer, error) {
	t, err := d.Type(v)
	if t == nil {
		return nil, nil, err
	}
	if v.Count != 1 {
		return nil, nil, Corrupt("there are %d values of %s in place of one", v.Count, t)
	}
	if err := d.Charge(1, t.Size()); err != nil {
		return nil, nil, err
	}
	at := reflect.New(t).UnsafePointer()
	return t, at, d.Decode(v, t, at)
}
