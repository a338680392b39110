package binary

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
)

// Decoder reads columns, which are encoded lists of values of one type, from a file that it does not trust.
// game/save makes one for each block (separately compressed section) of a file.
// The world and the scenes then call it for each of their columns, on one goroutine.
type Decoder struct {
	budget                // counts the memory that a load allocates, up to MaxBytes
	types    []StoredType // the file's descriptions of its types
	data     []byte       // the encoded columns, end to end
	binder   binder       // matches the fields of the file's types with those of Go types
	resolver typeResolver // finds a column's Go type by name
}

// NewDecoder validates a file's types, and returns a decoder that knows none of the game's Go types. That is enough
// for [Decoder.Parse] and [Read]. To have columns matched with a game's types by name, go on to [Decoder.ForGameTypes].
// changes may be nil only if no value will be decoded into a Go type.
func NewDecoder(types []StoredType, data []byte, changes *TypeChanges) (*Decoder, error) {
	file := Decoder{types: types, data: data, binder: binder{changes: changes}}
	return file.ForGameTypes(nil, false), checkTypes(types)
}

// ForGameTypes returns a new decoder of the same file, with its count of allocated memory at zero, for a game that has the given types.
// A column of any other type is dropped if dropUnknown is set, and is otherwise an error.
func (d *Decoder) ForGameTypes(types []reflect.Type, dropUnknown bool) *Decoder {
	known := map[string][]reflect.Type{}
	for _, t := range types {
		if name := schema.Of(t).Name; !slices.Contains(known[name], t) {
			known[name] = append(known[name], t)
		}
	}
	out := &Decoder{types: d.types, data: d.data}
	out.binder = binder{budget: &out.budget, types: d.types, changes: d.binder.changes, bindings: map[bindingKey]*binding{}}
	out.resolver = typeResolver{binder: &out.binder, known: known, dropUnknown: dropUnknown, resolved: map[int]reflect.Type{}}
	return out
}

// section returns the bytes at an offset in the data, after checking the bounds.
func (d *Decoder) section(at, size int) ([]byte, error) {
	if at < 0 || size < 0 || at > len(d.data) || size > len(d.data)-at {
		return nil, Corrupt("a column lies outside the data")
	}
	return d.data[at:][:size], nil
}

// Name returns the name under which a column's type was saved. It also checks the column's type index and count.
func (d *Decoder) Name(c ColumnRef) (string, error) {
	if c.Type < 0 || c.Type >= len(d.types) || c.Count < 0 || c.Count > MaxBytes {
		return "", Corrupt("a column has the type %d and %d values", c.Type, c.Count)
	}
	return d.types[c.Type].Name, nil
}

// Type returns the Go type that a column is to be read as, or nil if the column is to be dropped.
func (d *Decoder) Type(c ColumnRef) (reflect.Type, error) {
	if _, err := d.Name(c); err != nil {
		return nil, err
	}
	return d.resolver.resolve(c.Type)
}

// Parse checks a column's bytes against the file's description of its type. It returns nil for a column with no rows.
func (d *Decoder) Parse(c ColumnRef) (*ParsedColumn, error) {
	data, boundsErr := d.section(c.At, c.Size)
	name, err := d.Name(c)
	if err = cmp.Or(boundsErr, err); err != nil {
		return nil, err
	}
	p := parser{budget: &d.budget, types: d.types, rest: data}
	parsed := p.parseColumn(c.Type, c.Count, 0)
	if p.err == nil && len(p.rest) > 0 {
		p.err = Corrupt("it has %d bytes after its last value", len(p.rest))
	}
	if p.err != nil {
		return nil, fmt.Errorf("%s: %w", name, p.err)
	}
	return parsed, nil
}

// Decode reads a column into the c.Count zero values of type t that start at an address.
// The caller has allocated those values, and counted them against the memory limit with Charge.
func (d *Decoder) Decode(c ColumnRef, t reflect.Type, at unsafe.Pointer) (err error) {
	parsed, err := d.Parse(c)
	if err != nil {
		return err
	}
	defer func() { // the game's UnmarshalBinary, Clone and migrations may panic on values from a damaged file
		if r := recover(); r != nil {
			err = Corrupt("reading it caused a panic: %v", r)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", d.types[c.Type].Name, err)
		}
	}()
	b, err := d.binder.bind(c.Type, t)
	if err != nil {
		return err
	}
	f, values := filler{budget: &d.budget}, contiguous(t, at, c.Count)
	if err := f.fill(b, parsed, values); err != nil || !f.mustDeepCopy {
		return err
	}
	// A load ends by restoring a snapshot, which deep-copies every value and cannot report an error.
	// So make a first deep copy here, where a value that is too deep, or a Clone that panics, still fails the load cleanly.
	for _, p := range values.all() {
		if err := schema.Of(t).TryDeepCopyInPlace(p); err != nil {
			return fmt.Errorf("%w: %w", ErrLimit, err)
		}
	}
	return nil
}

// Read returns a column's values as a slice of T, whatever name they were saved under.
func Read[T any](d *Decoder, c ColumnRef) ([]T, error) {
	_, err := d.Name(c)
	if err = cmp.Or(err, d.Charge(c.Count, reflect.TypeFor[T]().Size())); err != nil {
		return nil, err
	}
	values := make([]T, c.Count)
	return values, d.Decode(c, reflect.TypeFor[T](), unsafe.Pointer(unsafe.SliceData(values)))
}

// DecodeSingle reads a column of one value, such as a resource or an event, into new memory.
// The type is nil if the value is to be dropped.
func (d *Decoder) DecodeSingle(c ColumnRef) (reflect.Type, unsafe.Pointer, error) {
	t, err := d.Type(c)
	if t == nil {
		return nil, nil, err
	}
	if c.Count != 1 {
		return nil, nil, Corrupt("there are %d values of %s in place of one", c.Count, t)
	}
	if err := d.Charge(1, t.Size()); err != nil {
		return nil, nil, err
	}
	at := reflect.New(t).UnsafePointer()
	return t, at, d.Decode(c, t, at)
}
