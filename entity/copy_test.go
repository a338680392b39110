package entity_test

import (
	"errors"
	"testing"

	"github.com/diorama/diorama/entity"
)

func TestCopySharesNothingAndRefusesWhatItCannotCopy(t *testing.T) {
	original := struct{ Items []int }{[]int{1, 2}}
	copied, err := entity.Copy(original)
	if original.Items[0] = 9; err != nil || copied.Items[0] != 1 {
		t.Errorf("the copy is %v, with error %v", copied, err)
	}
	if _, err := entity.Copy(struct{ Call func() }{}); !errors.Is(err, entity.ErrComponent) {
		t.Errorf("a function gave error %v", err)
	}
	type nest []nest
	loop := nest{nil}
	loop[0] = loop
	if _, err := entity.Copy(loop); !errors.Is(err, entity.ErrComponent) {
		t.Errorf("a value that holds itself gave error %v", err)
	}
}
