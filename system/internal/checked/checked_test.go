package checked_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/diorama/diorama/system/internal/checked"
)

func TestALongSliceIsValidatedOnce(t *testing.T) {
	var c checked.Slices[int]
	list, other, bad := make([]int, 1000), make([]int, 1000), append(make([]int, 999), -1)
	for i, step := range []struct {
		s                 []int
		validated, passes bool
	}{
		{list, true, true}, {other, true, true}, {list, false, true}, {other, false, true},
		{list[:999], true, true}, {list[:999], false, true},
		{bad, true, false}, {bad, true, false},
		{list[:3], true, true}, {list[:3], true, true}, {nil, true, true},
	} {
		validated := false
		err := c.Check(step.s, func(s []int) error {
			if validated = true; slices.Contains(s, -1) {
				return errors.New("negative")
			}
			return nil
		})
		if validated != step.validated || (err == nil) != step.passes {
			t.Errorf("step %d: validated is %v, and the error %v", i, validated, err)
		}
	}
}
