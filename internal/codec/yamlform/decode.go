package yamlform

import (
	"encoding"
	"fmt"
	"image/color"
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/schema"
)

// Codec converts between nodes and Go values, on one goroutine at a time. The zero value is ready.
//
// A struct is a mapping of its exported fields, whose names match whatever their case,
// underscores and hyphens. [schema.Field] lists the tags that apply.
type Codec struct {
	// ResolveEntity returns the entity that a name stands for. If it is nil, a value cannot name an entity.
	ResolveEntity func(name Node) (entity.ID, error)
	// EntityName returns an entity's name, or "", for Diff and Format. If it is nil, they write IDs.
	EntityName func(entity.ID) string
	// NameChecks has the string types whose values must be declared names, such as a scene's, each with its check.
	NameChecks map[reflect.Type]func(name Node) error
	// ParseColor, unless it is nil, parses the colours that are written as text, for a format that spells them differently.
	ParseColor func(text string) (color.NRGBA, error)
	// Partial makes Decode patch a value: required fields may be left out,
	// a map keeps its other keys, and a pointer's target keeps its other fields.
	Partial bool
	// CopiedEntries counts the map entries that patching has copied, so that a caller can limit that work.
	CopiedEntries int
}

// Name is a node that has passed [Node.Name]. Use it for a struct field in place of a string, to keep the name's line for errors.
type Name struct{ Node }

// Decode reads n into what the pointer out points to. Fields that n leaves out keep their values.
func (c *Codec) Decode(n Node, out any) error { return c.decode(n, reflect.ValueOf(out).Elem()) }

// New reads n into a new zero value of type t, and returns that value.
func (c *Codec) New(n Node, t reflect.Type) (any, error) {
	v := reflect.New(t).Elem()
	err := c.decode(n, v)
	return v.Interface(), err
}

// decode reads n into the settable v: by its written form, by its UnmarshalText method, or else by its kind.
func (c *Codec) decode(n Node, v reflect.Value) error {
	if handled, err := c.decodeWrittenForm(n, v); handled {
		return err
	}
	if u, ok := textUnmarshalerFor(n, v.Addr()); ok {
		v.SetZero() // or the method might write to a slice or map that v shares with another value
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
		target := reflect.New(v.Type().Elem()) // never the old target, which another value may share
		if c.Partial && !v.IsNil() {
			target.Elem().Set(v.Elem())
		}
		v.Set(target)
		return c.decode(n, v.Elem())
	}
	return n.Errorf("a %v cannot be written in a file", v.Type())
}

// textUnmarshalerFor returns pointer as a TextUnmarshaler, if it is one and n is text for it to read.
func textUnmarshalerFor(n Node, pointer reflect.Value) (encoding.TextUnmarshaler, bool) {
	u, ok := reflect.TypeAssert[encoding.TextUnmarshaler](pointer)
	return u, ok && !n.IsNull() && n.isScalar()
}

func (c *Codec) decodeStruct(n Node, v reflect.Value) error {
	return c.eachField(n, v.Type(), func(f schema.Field, value Node) error {
		target := v.FieldByIndex(f.Index)
		if c.NameChecks[target.Type()] != nil && value.IsNull() && !f.Required {
			return nil // null gives no name, which lets a mapping cancel one that it merges
		}
		err := c.decode(value, target)
		if f.Radians {
			scaleAngle(target, radiansPerDegree)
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

// decodeMap replaces v by a new map, since another value may share the old one.
func (c *Codec) decodeMap(n Node, v reflect.Value) error {
	entries, err := n.Entries()
	if err != nil {
		return err
	}
	t := v.Type()
	m := reflect.MakeMapWithSize(t, len(entries))
	if c.Partial && !n.IsNull() {
		c.CopiedEntries += v.Len()
		for key, value := range v.Seq2() {
			m.SetMapIndex(key, value)
		}
	}
	keyNodes := map[any]Node{} // by decoded key
	for _, e := range entries {
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		if err := c.decode(e.Key, key); err != nil {
			return err
		}
		// The zero ID may repeat: a script is checked before its entities exist, and then every name resolves to zero.
		if first, twice := keyNodes[key.Interface()]; twice && key.Interface() != entity.ID(0) {
			return e.Key.Errorf("duplicate key: %v is another spelling of %v", e.Key, first)
		}
		keyNodes[key.Interface()] = e.Key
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
