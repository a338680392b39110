package linked_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/diorama/diorama/game/rollback/internal/linked"
	"github.com/diorama/diorama/internal/codec/typename"
)

type (
	plain          struct{ N int }
	tag            struct{}
	number         int
	generic[T any] struct{ Value T }
)

func TestATypeThatIsOnlyPassedByValueIsFound(t *testing.T) {
	for _, v := range []any{plain{}, tag{}, number(0), generic[plain]{}} {
		want := reflect.TypeOf(v)
		got := linked.Types(func(name string) bool { return name == typename.Of(want) })
		if !slices.Equal(got, []reflect.Type{want}) {
			t.Errorf("the name of %v finds %v", want, got)
		}
	}
}
