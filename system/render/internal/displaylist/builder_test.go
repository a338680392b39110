package displaylist_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/displaylist"
)

func TestPrimitivesAreGroupedIntoBatches(t *testing.T) {
	a, b := &displaylist.Texture{Version: 1}, &displaylist.Texture{Version: 2}
	quadAt := func(x float32) displaylist.Quad { return displaylist.Quad{X: x, AX: 10, BY: 10} }
	for name, c := range map[string]struct {
		add  func(*displaylist.Builder)
		want string // for each batch, the texture's version, the quads and the vertices
	}{
		"a new texture, filter or type of primitive starts a batch": {func(out *displaylist.Builder) {
			out.AddQuad(a, displaylist.Nearest, quadAt(0))
			out.AddQuad(a, displaylist.Nearest, quadAt(0))
			out.AddQuad(a, displaylist.Linear, quadAt(0))
			out.AddQuad(b, displaylist.Linear, quadAt(0))
			out.AddTriangle(b, displaylist.Linear, &displaylist.Vertex{}, &displaylist.Vertex{X: 5}, &displaylist.Vertex{Y: 5})
			out.AddQuad(b, displaylist.Linear, quadAt(0))
		}, "[[1 2 0] [1 1 0] [2 1 0] [2 0 3] [2 1 0]]"},
		"what is off the screen, not finite or without a texture is dropped": {func(out *displaylist.Builder) {
			for _, x := range []float32{-10, 100, float32(math.NaN()), 99} {
				out.AddQuad(a, displaylist.Nearest, quadAt(x))
			}
			out.AddQuad(nil, displaylist.Nearest, quadAt(0))
		}, "[[1 1 0]]"},
		"lower levels come first": {func(out *displaylist.Builder) {
			out.SetState(&displaylist.State{Level: 1})
			out.AddQuad(a, displaylist.Nearest, quadAt(0))
			out.SetState(&displaylist.State{})
			out.AddQuad(b, displaylist.Nearest, quadAt(0))
			out.SetState(&displaylist.State{Level: out.TopLevel()})
			out.AddQuads(b, displaylist.Nearest, make([]displaylist.Quad, 3))
		}, "[[2 1 0] [1 1 0] [2 3 0]]"},
		"borrowed quads that adjoin stay one batch": {func(out *displaylist.Builder) {
			quads := make([]displaylist.Quad, 3000)
			out.AddQuads(a, displaylist.Nearest, quads[:2000])
			out.AddQuads(a, displaylist.Nearest, quads[2000:2005])
			out.AddQuads(a, displaylist.Nearest, quads[2006:2008])
		}, "[[1 2005 0] [1 2 0]]"},
	} {
		out := displaylist.Builder{Clip: spatial.Rect32{Max: spatial.Vec32{X: 100, Y: 100}}}
		c.add(&out)
		var got [][3]int
		batches, _ := out.Finish()
		for _, batch := range batches {
			got = append(got, [3]int{int(batch.Texture.Version), len(batch.Quads), len(batch.Triangles)})
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
