package displaylist_test

import (
	"reflect"
	"testing"

	"github.com/diorama/diorama/internal/codec/typename"
	"github.com/diorama/diorama/system/render/internal/displaylist"
)

// A game's own components may have fields of these types.
func TestFilesNameThePublicTypesAsPackageRenderDoes(t *testing.T) {
	for typ, want := range map[reflect.Type]string{
		reflect.TypeFor[displaylist.Filter]():   "github.com/diorama/diorama/system/render.Filter",
		reflect.TypeFor[[]displaylist.Vertex](): "[]render.Vertex",
	} {
		if got := typename.Of(typ); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
