package yamlform

import (
	"encoding"
	"errors"
	"fmt"
	"image/color"
	"reflect"

	"github.com/diorama/diorama/entity"
)

// Codec converts between nodes and Go values, on one goroutine at a time.
//
// A struct is a mapping of its exported fields, whose names match whatever
// their case, underscores and hyphens. Three field tags apply: yaml:"name"
// renames a field or, as "-", hides it; key:"required" refuses a mapping
// without it; unit:"radians" marks an angle, which files give in degrees.
type Codec struct {
	// Entity gives the entity that a name stands for. If it is nil, names are refused.
	Entity func(name Node) (entity.ID, error)
	// Name is the reverse, for Diff and Format.
	Name func(entity.ID) string
	// Names holds the string types whose values are names, each with its check.
	Names map[reflect.Type]func(name Node) error
	// Partial has a mapping amend a value: it may leave out required fields, and a map keeps its other keys.
	Partial bool
	// Kept counts the entries of maps that amending has copied, so that a caller can limit that work.
	Kept int
	// Color, if it is not nil, reads the colours that are written as text.
	Color func(text string) (color.NRGBA, error)

	fields map[reflect.Type][]field
}

// Name is a node that has passed [Node.Name]. As a struct field it keeps a name's line.
type Name struct{ Node }

// Decode reads n into what the pointer out points to. Fields that n leaves out keep their values.
func (c *Codec) Decode(n Node, out any) error { return c.decode(n, reflect.ValueOf(out).Elem()) }

// New reads n as a value of type t.
func (c *Codec) New(n Node, t reflect.Type) (any, error) {
	v := reflect.New(t).Elem()
	err := c.decode(n, v)
	return v.Interface(), err
}

// Within puts the name of what was being read in front of the message of an [Error].
func Within(name string, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return &Error{e.File, e.Line, fmt.Errorf("%s: %w", name, e.Err)}
	}
	return err
}

func (c *Codec) decode(n Node, v reflect.Value) error {
	if special, err := c.decodeForm(n, v.Addr().Interface()); special {
		return err
	}
	if u, ok := textForm(n, v.Addr()); ok {
		v.SetZero() // the method might write through what it shares with another value
		if err := u.UnmarshalText([]byte(n.Text())); err != nil {
			return n.Errorf("%v is not a valid %v: %w", n, v.Type(), err)
		}
		return nil
	}
	switch kind := v.Kind(); {
	case v.CanFloat():
		return decodePlain(n, v, decodeFloat)
	case v.CanInt(), v.CanUint():
		return decodePlain(n, v, decodeInteger)
	case kind == reflect.Bool:
		return decodePlain(n, v, decodeBool)
	case kind == reflect.String:
		return c.decodeString(n, v)
	case kind == reflect.Struct:
		return c.decodeStruct(n, v)
	case kind == reflect.Array, kind == reflect.Slice:
		return c.decodeList(n, v)
	case kind == reflect.Map && v.Type().Key().Kind() != reflect.Pointer:
		return c.decodeMap(n, v)
	case kind == reflect.Pointer && n.IsNull():
		v.SetZero()
		return nil
	case kind == reflect.Pointer:
		target := reflect.New(v.Type().Elem())
		if c.Partial && !v.IsNil() {
			target.Elem().Set(v.Elem())
		}
		v.Set(target)
		return c.decode(n, v.Elem())
	}
	return n.Errorf("a %v cannot be written in a file", v.Type())
}

// textForm reports whether n is text that the type behind pointer reads for itself.
func textForm(n Node, pointer reflect.Value) (encoding.TextUnmarshaler, bool) {
	u, ok := reflect.TypeAssert[encoding.TextUnmarshaler](pointer)
	return u, ok && !n.IsNull() && n.isScalar()
}

func (c *Codec) decodeStruct(n Node, v reflect.Value) error {
	return c.eachField(n, v.Type(), func(f field, value Node) error {
		target := v.FieldByIndex(f.index)
		if c.Names[target.Type()] != nil && value.IsNull() && !f.required {
			return nil // null is no name, as when it overrides a merged one
		}
		err := c.decode(value, target)
		if f.radians {
			scale(target, radiansPerDegree)
		}
		return err
	})
}

func (c *Codec) decodeList(n Node, v reflect.Value) error {
	items, err := n.Items()
	switch {
	case v.Kind() == reflect.Array && (err != nil || len(items) != v.Len()):
		return n.want(fmt.Sprintf("a list of %d", v.Len()))
	case err != nil:
		return err
	case v.Kind() == reflect.Slice && n.IsNull():
		v.SetZero()
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	}
	for i, item := range items {
		if err := c.decode(item, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Codec) decodeMap(n Node, v reflect.Value) error {
	entries, err := n.Entries()
	if err != nil {
		return err
	}
	t := v.Type()
	m := reflect.MakeMapWithSize(t, len(entries))
	if c.Partial && !n.IsNull() {
		c.Kept += v.Len()
		for key, value := range v.Seq2() {
			m.SetMapIndex(key, value)
		}
	}
	given := map[any]Node{}
	for _, e := range entries {
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		if err := c.decode(e.Key, key); err != nil {
			return err
		}
		// While a file is only checked, all entities' names stand for zero.
		if first, twice := given[key.Interface()]; twice && key.Interface() != entity.ID(0) {
			return e.Key.Errorf("duplicate key: %v is another spelling of %v", e.Key, first)
		}
		given[key.Interface()] = e.Key
		if old := m.MapIndex(key); old.IsValid() {
			value.Set(old)
		}
		if err := c.decode(e.Value, value); err != nil {
			return Within(e.Key.String(), err)
		}
		m.SetMapIndex(key, value)
	}
	v.Set(m)
	return nil
}
