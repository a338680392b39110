package schema_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/diorama/diorama/internal/codec/schema"
)

type (
	Embedded        struct{ Promoted int }
	EmbeddedPointer struct{ Unreachable int }
)

type everyTag struct {
	MaxHP      int
	HPBar      int `key:"required"`
	unexported int
	_          int
	Embedded
	*EmbeddedPointer `entity:"shared" save:"-" yaml:"-"`
	Handle           *int    `entity:"shared"`
	Cache            int     `entity:"unhashed"`
	Turn             float32 `save:"Angle" yaml:"heading,omitempty" unit:"radians"`
}

func TestAFieldsNameAndTagsSetItsRules(t *testing.T) {
	type rules struct {
		saved, yaml                       string
		hashed, shared, required, radians bool
	}
	want := map[string]rules{
		"MaxHP":           {saved: "MaxHP", yaml: "max_hp", hashed: true},
		"HPBar":           {saved: "HPBar", yaml: "hp_bar", hashed: true, required: true},
		"unexported":      {saved: "unexported", hashed: true},
		"_":               {},
		"Embedded":        {saved: "Embedded", yaml: "embedded", hashed: true},
		"EmbeddedPointer": {shared: true},
		"Handle":          {saved: "Handle", yaml: "handle", shared: true},
		"Cache":           {saved: "Cache", yaml: "cache"},
		"Turn":            {saved: "Angle", yaml: "heading", hashed: true, radians: true},
	}
	got := map[string]rules{}
	for _, f := range schema.Of(reflect.TypeOf(everyTag{unexported: 1})).Fields {
		got[f.Name] = rules{f.SavedName, f.YAMLName, f.Hashed(), f.Shared, f.Required, f.Radians}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestYAMLSeesExportedAndPromotedFields(t *testing.T) {
	var got []string
	for _, f := range schema.For[everyTag]().YAMLFields {
		got = append(got, f.YAMLName)
	}
	if want := []string{"max_hp", "hp_bar", "embedded", "promoted", "handle", "cache", "heading"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
