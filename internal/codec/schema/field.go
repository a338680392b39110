package schema

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// Field describes a struct field, and how each consumer treats it. Only this file reads these tags:
//
//	                   copy     hash      save            YAML
//	exported           deep     yes       Name            name in snake case
//	unexported         deep     yes       Name            hidden
//	blank (_)          deep     no        left out        hidden
//	embedded struct    deep     yes       as one field    its fields count as the outer struct's too
//	entity:"shared"    shallow  no        must be zero
//	entity:"unhashed"           no
//	save:"Old"                            Old
//	save:"-"                              left out, which only a shared field may be
//	yaml:"key"                                            key
//	yaml:"-"                                              hidden
//	key:"required"                                        may not be left out
//	unit:"radians"                                        written in degrees
//
// An empty cell means that the tag changes nothing there.
type Field struct {
	reflect.StructField

	Shared   bool // copies of the struct share whatever the field refers to
	Unhashed bool // it is tagged as unhashed; see [Field.Hashed] for the whole rule

	SavedName string // its name in saves, or empty if saves leave it out

	YAMLName   string // its key in YAML, or empty if YAML hides it
	FoldedName string // Fold(YAMLName); it is set only in [Type.YAMLFields]
	Required   bool   // a YAML mapping must give it
	Radians    bool   // it is an angle that Go holds in radians and YAML writes in degrees
}

// Blank reports whether the field is named "_", and so holds no state.
func (f Field) Blank() bool { return f.Name == "_" }

// Hashed reports whether the field counts in the hash of its struct.
func (f Field) Hashed() bool { return !f.Shared && !f.Unhashed && !f.Blank() }

// Fields lists the fields that t declares, in order. A type that is not a struct has none.
// The list is built on each call, so callers keep what they derive from it.
func Fields(t reflect.Type) (fields []Field) {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			fields = append(fields, describeField(f))
		}
	}
	return fields
}

// yamlFields computes [Type.YAMLFields].
func yamlFields(t reflect.Type) (fields []Field) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, visible := range reflect.VisibleFields(t) {
		if f := describeField(visible); f.YAMLName != "" && !behindPointer(t, f.Index) {
			f.FoldedName = Fold(f.YAMLName)
			fields = append(fields, f)
		}
	}
	return fields
}

func describeField(from reflect.StructField) Field {
	f := Field{
		StructField: from,
		Shared:      from.Tag.Get("entity") == "shared",
		Unhashed:    from.Tag.Get("entity") == "unhashed",
		Required:    from.Tag.Get("key") == "required",
		Radians:     from.Tag.Get("unit") == "radians",
	}
	if name := f.Tag.Get("save"); name != "-" && !f.Blank() {
		f.SavedName = cmp.Or(name, f.Name)
	}
	if name, _, _ := strings.Cut(f.Tag.Get("yaml"), ","); name != "-" && f.IsExported() {
		f.YAMLName = cmp.Or(name, snakeCase(f.Name))
	}
	return f
}

// behindPointer reports whether the index path to a promoted field of t passes through an embedded pointer.
func behindPointer(t reflect.Type, index []int) bool {
	for _, i := range index[:len(index)-1] {
		if t = t.Field(i).Type; t.Kind() == reflect.Pointer {
			return true
		}
	}
	return false
}

// snakeCase turns MaxHP into max_hp and HPBar into hp_bar.
func snakeCase(name string) string {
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

// Fold removes case, underscores and hyphens from a name, so that max_speed, max-speed and MaxSpeed are the same.
func Fold(name string) string { return strings.ToLower(wordSeparators.Replace(name)) }

var wordSeparators = strings.NewReplacer("_", "", "-", "")

// MayPromote reports whether t embeds a field that has a method, so that the method found on t may be the
// field's. A promoted Clone or MarshalBinary sees only the embedded field, and would lose the rest of t.
// hasMethod is asked about the type of each embedded field, and about a pointer to it.
func MayPromote(t reflect.Type, hasMethod func(receiver reflect.Type) bool) bool {
	return slices.ContainsFunc(Fields(t), func(f Field) bool {
		return f.Anonymous && (hasMethod(f.Type) || hasMethod(reflect.PointerTo(f.Type)))
	})
}
