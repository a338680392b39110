package optional_test

import (
	"math"
	"testing"

	"github.com/diorama/diorama/system/optional"
)

func TestEveryIntMeansItself(t *testing.T) {
	for _, n := range []int{0, 1, -1, math.MaxInt, math.MinInt + 1} {
		if i := optional.OfInt(n); !i.IsSet() || i.Or(7) != n {
			t.Errorf("%d became %v", n, i)
		}
	}
	if unset := (optional.Int{}); unset.IsSet() || unset.Or(7) != 7 {
		t.Errorf("the zero value is %v", unset)
	}
	if least := optional.OfInt(math.MinInt); least.Or(7) != math.MinInt+1 {
		t.Errorf("the least int became %v", least)
	}
}
