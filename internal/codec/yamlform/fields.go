package yamlform

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/diorama/diorama/system/optional"
)

// field is a struct field as a file sees it.
type field struct {
	name     string // in snake case, or as its yaml tag has it
	goName   string
	folded   string
	index    []int
	required bool
	radians  bool // an angle, which files give in degrees
}

// fieldsOf lists the exported fields of a struct. Those of an embedded struct count as its own.
func (c *Codec) fieldsOf(t reflect.Type) []field {
	fields, known := c.fields[t]
	if known {
		return fields
	}
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		if !f.IsExported() || name == "-" || behindPointer(t, f.Index) {
			continue
		}
		if name == "" {
			name = snake(f.Name)
		}
		fields = append(fields, field{name, f.Name, Fold(name), f.Index, f.Tag.Get("key") == "required", f.Tag.Get("unit") == "radians"})
	}
	if c.fields == nil {
		c.fields = map[reflect.Type][]field{}
	}
	c.fields[t] = fields
	return fields
}

// HasField reports whether t is a struct with a field that a key names.
func (c *Codec) HasField(t reflect.Type, key string) bool {
	return t.Kind() == reflect.Struct && findField(c.fieldsOf(t), key) >= 0
}

func behindPointer(t reflect.Type, index []int) bool {
	for _, i := range index[:len(index)-1] {
		if t = t.Field(i).Type; t.Kind() == reflect.Pointer {
			return true
		}
	}
	return false
}

// eachField calls visit for each entry of the mapping n, with the field of t that it names.
func (c *Codec) eachField(n Node, t reflect.Type, visit func(field, Node) error) error {
	entries, err := n.Entries()
	if err != nil {
		return err
	}
	fields := c.fieldsOf(t)
	given := make([]bool, len(fields))
	for _, e := range entries {
		i := findField(fields, e.Key.Text())
		if i < 0 {
			names := make([]string, len(fields))
			for i, f := range fields {
				names[i] = f.name
			}
			return e.Key.Unknown("key", names)
		}
		if given[i] {
			return e.Key.Errorf("duplicate key: %q is another spelling of %q", e.Key.Text(), fields[i].name)
		}
		given[i] = true
		if err := visit(fields[i], e.Value); err != nil {
			return Within(fields[i].name, err)
		}
	}
	for i, f := range fields {
		if f.required && !given[i] && !c.Partial {
			return n.Errorf("missing key %q", f.name)
		}
	}
	return nil
}

func findField(fields []field, key string) int {
	if i := slices.IndexFunc(fields, func(f field) bool { return f.name == key || f.goName == key }); i >= 0 {
		return i
	}
	key = Fold(key)
	return slices.IndexFunc(fields, func(f field) bool { return f.folded == key })
}

// Fold makes max_speed, max-speed, maxSpeed and MaxSpeed the same.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// snake turns MaxHP into max_hp and HPBar into hp_bar.
func snake(name string) string {
	var b strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

const radiansPerDegree = math.Pi / 180

// written returns the field of the struct v in the unit that files use.
func (f field) written(v reflect.Value) reflect.Value {
	return written(v.FieldByIndex(f.index), f.radians)
}

func written(v reflect.Value, radians bool) reflect.Value {
	if !radians {
		return v
	}
	degrees := reflect.New(v.Type()).Elem()
	degrees.Set(v)
	scale(degrees, 1/radiansPerDegree)
	return degrees
}

// scale multiplies a float, or an array of them.
func scale(v reflect.Value, by float64) {
	if f, ok := reflect.TypeAssert[optional.Float](v); ok && f.IsSet() {
		v.Set(reflect.ValueOf(optional.Of(float32(float64(f.Or(0)) * by))))
	} else if v.CanFloat() {
		v.SetFloat(v.Float() * by)
	} else if v.Kind() == reflect.Array {
		for i := range v.Len() {
			scale(v.Index(i), by)
		}
	}
}
