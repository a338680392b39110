package schema_test

import (
	"math"
	"testing"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
)

func TestIsDeepCopySeesEveryDifference(t *testing.T) {
	type value struct {
		First  float64
		Empty  []int32
		Nil    []int32
		Rows   [][]int32
		Middle int64
		Pairs  [2][]int32
		Map    map[int]int
		Last   int64
	}
	original := value{Empty: []int32{}, Rows: [][]int32{{1}, {2, 3}}, Pairs: [2][]int32{nil, {4}}}
	for name, edit := range map[string]func(*value){
		"nothing":                  func(*value) {},
		"the sign of a zero":       func(v *value) { v.First = math.Copysign(0, -1) },
		"an empty slice to nil":    func(v *value) { v.Empty = nil },
		"a nil slice to empty":     func(v *value) { v.Nil = []int32{} },
		"a length":                 func(v *value) { v.Rows = v.Rows[:1] },
		"a nested element":         func(v *value) { v.Rows[1][1]++ },
		"a field between slices":   func(v *value) { v.Middle++ },
		"a slice inside an array":  func(v *value) { v.Pairs[1][0]++ },
		"a map":                    func(v *value) { v.Map = map[int]int{} },
		"a field after all slices": func(v *value) { v.Last++ },
	} {
		edited := schema.Copy(original)
		edit(&edited)
		typ, a, b := schema.For[value](), unsafe.Pointer(&original), unsafe.Pointer(&edited)
		if want := name == "nothing"; typ.IsDeepCopy(a, b) != want || typ.IsDeepCopy(b, a) != want {
			t.Errorf("after an edit of %s, IsDeepCopy is not %v both ways round", name, want)
		}
	}
}
