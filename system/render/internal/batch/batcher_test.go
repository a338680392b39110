package batch_test

import (
	"fmt"
	"image/color"
	"testing"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/batch"
	"github.com/diorama/diorama/system/render/internal/cull"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
)

func TestPlainSpritesAreBatchedRoundTheOtherNodes(t *testing.T) {
	store := &extract.Store{Tick: 100}
	store.Clear()
	sprites, other := new(displaylist.Texture), new(displaylist.Texture)
	store.Rects.All = append(store.Rects.All, extract.SpriteRect{Width: 1, Height: 1, Picture: displaylist.Picture{Texture: sprites}})
	var slots []uint32
	add := func(x float32, components extract.Components) {
		pose := renderdata.Affine{AX: 1, BY: 1, X: x}
		slots = append(slots, uint32(len(store.Nodes)))
		store.Nodes = append(store.Nodes, extract.Node{Pose: pose, Previous: pose, Color: color.RGBA{A: 255}, SpriteRect: 1, Components: components})
		store.Infos = append(store.Infos, extract.Info{Reach: 1})
	}
	add(10, extract.Sprite)
	add(5000, extract.Sprite) // off the screen
	add(20, extract.Sprite)
	add(30, extract.Sprite<<1) // not a sprite
	add(40, extract.Sprite)

	viewport := spatial.Rect32{}.Grow(100)
	out, culler := &displaylist.Builder{Clip: viewport}, cull.New(store, nil, func(uint32) {})
	batcher := batch.New(store, nil, culler, nil, func(slot uint32) bool {
		out.AddQuad(other, displaylist.Nearest, displaylist.Quad{X: store.Nodes[slot].Pose.X, AX: 1, BY: 1})
		return true
	})
	store.Nodes[2].Flags = extract.Active
	culler.SetViews(viewport)
	batcher.BeginFrame(len(slots))
	batcher.SetProjection(batch.Projection{View: geom.ViewTransform{Affine: renderdata.Affine{AX: 1, BY: 1}}, Viewport: viewport, Tick: 100})
	batcher.Draw(slots, out, displaylist.Nearest)

	var got [][]float32
	batches, _ := out.Finish()
	for _, b := range batches {
		var xs []float32
		for _, q := range b.Quads {
			xs = append(xs, q.X)
		}
		got = append(got, xs)
	}
	if want := "[[10 20] [30] [40]]"; fmt.Sprint(got) != want {
		t.Errorf("the batches have quads at %v, want %s", got, want)
	}
	if store.Nodes[2].Flags&extract.Active != 0 {
		t.Error("the sprite that rests far off the screen is still active")
	}
}
