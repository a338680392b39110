package binary

import (
	"cmp"
	"errors"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
)

// ColumnRef locates a column in a file's data. A column is a list of values of one type, encoded
// field by field (struct of arrays). This one has Count values, in Size bytes at the offset At.
type ColumnRef struct {
	_        struct{} `cbor:",toarray"`
	Type     int      // the index of its type in the file's list of [StoredType]
	Count    int
	At, Size int
}

// Encoder collects the data of one file, and the descriptions of its types. During a save, the world and the scenes call it
// for each of their columns, and put each ColumnRef in the manifest, the file's table of contents. The zero value is ready.
type Encoder struct {
	Types []StoredType
	Data  []byte

	budget                              // counts the memory that a load allocates, up to MaxBytes
	typeIndexes map[reflect.Type]int    // where each Go type is in Types
	columnTypes map[string]reflect.Type // the types of whole columns, by the name that a load will find them by
	aliases     aliasChecker            // of the column being written
}

// Encode appends one column to e.Data. Its values have type t, and come from the given runs of memory, in order.
func (e *Encoder) Encode(t reflect.Type, runs ...Run) (ColumnRef, error) {
	all := strided{runs: runs, stride: t.Size()}
	for _, r := range runs {
		all.n += r.N
	}
	name := schema.Of(t).Name
	if other := e.columnTypes[name]; other != nil && other != t {
		return ColumnRef{}, Unsavable(name, errors.New("the game uses two types of that name"))
	}
	if err := layoutOf(t).checkTags(); err != nil {
		return ColumnRef{}, Unsavable(t, err)
	}
	c := ColumnRef{Type: e.describe(t), Count: all.n, At: len(e.Data)}
	e.columnTypes[name], e.aliases = t, aliasChecker{}
	// All three calls run, in order. If the first passes the memory limit, writeElements fails its own Charge and returns at once.
	err := cmp.Or(e.Charge(all.n, t.Size()), e.writeElements(t, all, 0), e.aliases.check())
	if err != nil && !errors.Is(err, ErrLimit) {
		return c, Unsavable(t, err)
	}
	c.Size = len(e.Data) - c.At
	return c, err
}

// EncodeZero appends a column of one zero value, for a resource or a scene state that the game has not set.
// It reports false if the type cannot be saved. That is no error, since nothing is lost.
func (e *Encoder) EncodeZero(t reflect.Type) (c ColumnRef, ok bool) {
	if schema.Of(t).Err != nil || t.Size() > maxZeroSize || layoutOf(t).checkTags() != nil {
		return c, false
	}
	c = ColumnRef{Type: e.describe(t), Count: 1, At: len(e.Data)}
	defer func() {
		if recover() != nil || !ok { // a MarshalBinary need not expect the zero value
			e.Data, ok = e.Data[:c.At], false
		}
	}()
	err := cmp.Or(e.Charge(1, t.Size()), e.writeColumn(t, contiguous(t, reflect.New(t).UnsafePointer(), 1), 0))
	c.Size = len(e.Data) - c.At
	return c, err == nil
}

// maxZeroSize is the size of the largest zero value that is written. It keeps a large unused array from slowing every save.
const maxZeroSize = 1 << 20

// describe returns the index of t in e.Types. It adds t, and the types inside it, if they are new.
// Its first call makes the Encoder's maps.
func (e *Encoder) describe(t reflect.Type) int {
	if i, known := e.typeIndexes[t]; known {
		return i
	}
	if e.typeIndexes == nil {
		e.typeIndexes, e.columnTypes = map[reflect.Type]int{}, map[string]reflect.Type{}
	}
	l, i := layoutOf(t), len(e.Types)
	e.used += columnCost                                         // for the memory that a load needs to match this type to a Go type
	e.typeIndexes[t], e.Types = i, append(e.Types, StoredType{}) // reserved first, since t may contain itself
	s := StoredType{Name: l.Name, Kind: l.kind}
	switch l.kind {
	case kindArray:
		s.Len, s.Elem = t.Len(), e.describe(t.Elem())
	case kindMap:
		s.Key, s.Elem = e.describe(t.Key()), e.describe(t.Elem())
	case kindSlice, kindPointer:
		s.Elem = e.describe(t.Elem())
	}
	for _, f := range l.saved {
		s.Fields = append(s.Fields, StoredField{Name: f.SavedName, Type: e.describe(f.Type)})
	}
	e.Types[i] = s
	return i
}

// Write is [Encoder.Encode] for a slice.
func Write[T any](e *Encoder, values []T) (ColumnRef, error) {
	return e.Encode(reflect.TypeFor[T](), Run{unsafe.Pointer(unsafe.SliceData(values)), len(values)})
}
