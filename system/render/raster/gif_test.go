package raster_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/system/render/raster"
)

// squareAt returns a frame with 200 colours in its background, and a white square at x.
func squareAt(x int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 200, 40))
	for i := range 200 * 40 {
		img.SetRGBA(i%200, i/200, color.RGBA{uint8(i % 200), 90, 30, 255})
	}
	draw.Draw(img, image.Rect(x, 10, x+8, 18), image.White, image.Point{}, draw.Src)
	return img
}

func recorded(t *testing.T, each time.Duration, frames ...*image.RGBA) *gif.GIF {
	t.Helper()
	var g raster.GIF
	for _, frame := range frames {
		if err := g.Add(frame, each); err != nil {
			t.Fatal(err)
		}
	}
	var file bytes.Buffer
	if err := g.Encode(&file); err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestAGIFOfFewColoursIsExactAndHoldsOnlyChanges(t *testing.T) {
	g := recorded(t, 50*time.Millisecond, squareAt(0), squareAt(3), squareAt(6))
	shown := image.NewRGBA(g.Image[0].Rect)
	for i, frame := range g.Image {
		draw.Draw(shown, frame.Rect, frame, frame.Rect.Min, draw.Over)
		if diff, _ := largestDifference(shown, squareAt(3*i)); diff != 0 || i > 0 && frame.Rect.Size() != image.Pt(11, 8) {
			t.Errorf("frame %d covers %v and is off by %d", i, frame.Rect, diff)
		}
	}
}

func TestAGIFOfManyColoursIsClose(t *testing.T) {
	img := image.NewRGBA(image.Rect(0, 0, 128, 128))
	for i := range 128 * 128 {
		img.SetRGBA(i%128, i/128, color.RGBA{uint8(i % 128), uint8(i / 128), 200, 255})
	}
	shown := image.NewRGBA(img.Rect)
	draw.Draw(shown, shown.Rect, recorded(t, time.Second, img).Image[0], image.Point{}, draw.Src)
	if diff, _ := largestDifference(shown, img); diff > 8 { // 255 colours cover the square in cells of 8 by 8, and one of 8 by 16
		t.Errorf("off by %d", diff)
	}
}

func TestAGIFKeepsTime(t *testing.T) {
	for name, c := range map[string]struct {
		each   time.Duration
		places []int
		want   []int
	}{
		"rounding does not add up":  {time.Second / 30, []int{0, 1, 2}, []int{3, 4, 3}},
		"equal frames are one":      {time.Second / 10, []int{0, 0, 0, 1}, []int{30, 10}},
		"fast frames are dropped":   {time.Second / 100, []int{0, 1, 2, 3, 4, 5}, []int{2, 2, 2}},
		"a long still is continued": {10 * time.Minute, []int{0, 0}, []int{60000, 60000}},
	} {
		var frames []*image.RGBA
		for _, x := range c.places {
			frames = append(frames, squareAt(x))
		}
		if got := recorded(t, c.each, frames...).Delay; !slices.Equal(got, c.want) {
			t.Errorf("%s: delays %v, want %v", name, got, c.want)
		}
	}
}

func TestAGIFRefusesWhatItCannotHold(t *testing.T) {
	var g raster.GIF
	if g.Encode(io.Discard) == nil || g.Add(&image.RGBA{}, time.Second) == nil || g.Add(squareAt(0), 0) == nil {
		t.Error("no frames, an empty frame or no duration was accepted")
	}
	if err := g.Add(squareAt(0), time.Second); err != nil || g.Add(noise(4).Image, time.Second) == nil {
		t.Errorf("the first frame gave %v, or one of another size was accepted", err)
	}
}
