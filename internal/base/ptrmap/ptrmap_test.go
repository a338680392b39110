package ptrmap_test

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/testing/proptest"
)

func TestMapAgreesWithABuiltInMap(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var m ptrmap.Map[int]
		model := map[ptrmap.Key]*int{}
		places := make([]byte, rapid.IntRange(1, 100).Draw(t, "keys"))
		for i := range rapid.IntRange(0, 300).Draw(t, "steps") {
			k := ptrmap.Key(&places[rapid.IntRange(0, len(places)-1).Draw(t, "key")])
			if rapid.Bool().Draw(t, "put") {
				model[k] = &i
			} else {
				delete(model, k)
			}
			m.Put(k, model[k])
		}
		for i := range places {
			if k := ptrmap.Key(&places[i]); m.Get(k) != model[k] {
				t.Fatalf("key %d: got %v, want %v", i, m.Get(k), model[k])
			}
		}
	})
}

func TestKeysFollowTypeIdentity(t *testing.T) {
	type health int
	for _, c := range []struct {
		name string
		a, b ptrmap.Key
		same bool
	}{
		{"by parameter and by value", ptrmap.KeyFor[health](), ptrmap.TypeKey(reflect.TypeOf(health(1))), true},
		{"built by reflection", ptrmap.KeyFor[[]health](), ptrmap.TypeKey(reflect.SliceOf(reflect.TypeFor[health]())), true},
		{"a type and its underlying type", ptrmap.KeyFor[health](), ptrmap.KeyFor[int](), false},
		{"two interfaces", ptrmap.KeyFor[any](), ptrmap.KeyFor[error](), false},
	} {
		if (c.a == c.b) != c.same {
			t.Errorf("%s: got %p and %p, want the same: %v", c.name, c.a, c.b, c.same)
		}
	}
}
