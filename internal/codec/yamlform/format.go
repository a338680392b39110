package yamlform

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/codec/valuetree"
)

// maxQuoted is how many bytes of a value a message quotes.
const maxQuoted = 240

// nullText is how messages write null, a nil pointer and the zero entity.
const nullText = "nothing"

// flowStyle is YAML's style for a value on one line.
var flowStyle = valuetree.Style{Limit: maxQuoted, Brackets: [valuetree.Pointer + 1][2]string{
	valuetree.Struct: {"{", "}"}, valuetree.Map: {"{", "}"}, valuetree.List: {"[", "]"},
}}

// Clip shortens text from a file to a length that suits a message.
func Clip(text string) string {
	if len(text) <= maxQuoted {
		return text
	}
	return strings.ToValidUTF8(text[:maxQuoted], "") + "…"
}

// Format writes a Go value for a message or the inspector: as a file would spell it, on one line, clipped.
func (c *Codec) Format(value any) string {
	return Clip(valuetree.Format(c.view(reflect.ValueOf(&value).Elem()), &flowStyle))
}

// goValue presents a Go value to package valuetree as a file would spell it:
// in its written form, with the YAML names of its fields, and with angles in degrees.
type goValue struct {
	codec    *Codec
	original reflect.Value
	written  reflect.Value  // the written form of original; not valid if that is null
	fields   []schema.Field // of a struct
	entries  []mapEntry     // of a map, sorted by keyText
}

type mapEntry struct {
	keyText    string
	key, value reflect.Value
}

// view wraps a Go value for package valuetree.
func (c *Codec) view(original reflect.Value) goValue {
	written, _ := writtenForm(original.Interface())
	v := goValue{codec: c, original: original, written: reflect.ValueOf(written)}
	switch v.written.Kind() {
	case reflect.Struct:
		v.fields = schema.Of(v.written.Type()).YAMLFields
	case reflect.Map:
		for key, value := range v.written.Seq2() {
			v.entries = append(v.entries, mapEntry{strings.Trim(c.Format(key.Interface()), `"`), key, value})
		}
		slices.SortFunc(v.entries, func(a, b mapEntry) int { return strings.Compare(a.keyText, b.keyText) })
	}
	return v
}

// treeKinds has the kinds of Go value that have members. Any other is a valuetree.Leaf.
var treeKinds = map[reflect.Kind]valuetree.Kind{
	reflect.Struct: valuetree.Struct, reflect.Map: valuetree.Map, reflect.Pointer: valuetree.Pointer,
	reflect.Slice: valuetree.List, reflect.Array: valuetree.List,
}

func (v goValue) Kind() valuetree.Kind { return treeKinds[v.written.Kind()] }

func (v goValue) Len() int {
	switch v.Kind() {
	case valuetree.Struct:
		return len(v.fields)
	case valuetree.Pointer:
		return 1
	}
	return v.written.Len()
}

func (v goValue) Label(i int) string {
	if v.Kind() == valuetree.Struct {
		return v.fields[i].YAMLName
	}
	return v.entries[i].keyText
}

func (v goValue) Member(i int) goValue {
	switch v.Kind() {
	case valuetree.Struct:
		return v.codec.view(inFileUnits(v.written.FieldByIndex(v.fields[i].Index), v.fields[i].Radians))
	case valuetree.Map:
		return v.codec.view(v.entries[i].value)
	case valuetree.Pointer:
		return v.codec.view(v.written.Elem())
	}
	return v.codec.view(v.written.Index(i))
}

func (v goValue) Text() (string, bool) {
	w := v.written
	if !w.IsValid() || w.Kind() == reflect.Pointer && w.IsNil() {
		return nullText, true
	}
	switch value := w.Interface().(type) {
	case entity.ID:
		return v.codec.entityText(value), true
	case time.Duration:
		return value.String(), true
	case encoding.TextMarshaler:
		if text, err := value.MarshalText(); err == nil {
			return string(text), true
		}
	}
	switch {
	case v.Kind() != valuetree.Leaf:
		return "", false
	case w.CanFloat():
		return strconv.FormatFloat(w.Float(), 'g', -1, w.Type().Bits()), true
	case w.Kind() == reflect.String:
		return strconv.Quote(Clip(w.String())), true
	}
	return fmt.Sprint(w.Interface()), true
}

// entityText returns an entity's name, or its ID if it has none.
func (c *Codec) entityText(id entity.ID) string {
	if id == 0 {
		return nullText
	}
	if c.EntityName != nil && c.EntityName(id) != "" {
		return c.EntityName(id)
	}
	return fmt.Sprint(id)
}
