package window

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/render"
)

func TestQuadsExpandToTheirCorners(t *testing.T) {
	quads := []render.Quad{
		{},
		{X: 1, Y: 2, AX: 3, BY: 4, U1: 5, V1: 6, Color: color.RGBA{255, 255, 255, 255}},
		{X: 0.1, Y: -7.3, AX: 0.7, AY: 1.9, BX: -2.3, BY: 1e3, U0: 9, V0: 8, U1: 65535, V1: 70, Color: color.RGBA{0, 10, 20, 51}},
	}
	p, want := newGPURenderer(nil), make([]ebiten.Vertex, 12)
	for range 2 { // the second time, two quads of the buffer change their colour and one keeps it
		for i := range want {
			c := quads[i/4].Corners()[i%4]
			setPosition(&want[i], c.X, c.Y, c.U, c.V)
			setColor(want[i:i+1], c.Color)
		}
		if got := p.expandQuads(quads); !slices.Equal(got, want) || got[4].ColorA != 1 {
			t.Errorf("got %v\nwant %v", got, want)
		}
		slices.Reverse(quads)
	}
}

func TestPartOfAnImageIsUploadedWithoutGaps(t *testing.T) {
	whole := &image.RGBA{Pix: []byte("aaaabbbbccccdddd"), Stride: 8, Rect: image.Rect(0, 0, 2, 2)}
	for want, region := range map[string]image.Rectangle{"aaaacccc": image.Rect(0, 0, 1, 2), "aaaabbbb": image.Rect(0, 0, 2, 1)} {
		if got := contiguousPixels(whole.SubImage(region).(*image.RGBA)); string(got) != want {
			t.Errorf("%v gives %s, want %s", region, got, want)
		}
	}
}

func TestATextureBeyondTheGPUIsRefused(t *testing.T) {
	list := &render.List{Batches: []render.Batch{{}, {Texture: &render.Texture{Image: image.NewRGBA(image.Rect(0, 0, 2, 65))}}}}
	if within, beyond := checkTextureSizes(list, 65), checkTextureSizes(list, 64); within != nil || beyond == nil {
		t.Errorf("at the limit: %v; past it: %v", within, beyond)
	}
}

func TestTheInitialSizeIsAWholeMultiple(t *testing.T) {
	for _, c := range []struct{ resolution, monitor, want image.Point }{
		{image.Pt(320, 180), image.Pt(1920, 1080), image.Pt(1280, 720)},
		{image.Pt(180, 320), image.Pt(1920, 1080), image.Pt(360, 640)},
		{image.Pt(1920, 1080), image.Pt(1366, 768), image.Pt(1920, 1080)},
		{image.Pt(100_000, 50_000), image.Pt(1366, 768), image.Pt(6250, 3125)},
	} {
		if got := new(config).initialSize(&render.Display{Resolution: c.resolution}, c.monitor); got != c.want {
			t.Errorf("%v on %v opens at %v, want %v", c.resolution, c.monitor, got, c.want)
		}
	}
}
