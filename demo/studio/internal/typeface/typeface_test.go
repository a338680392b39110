package typeface

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

func TestThereIsAGlyphForEachPrintableCharacterOfASCII(t *testing.T) {
	all := glyphs()
	for char := ' '; char <= '~'; char++ {
		if got := all[1+char-' '].char; got != char {
			t.Fatalf("%q is in the place of %q", got, char)
		}
	}
}

func TestTextIsDrawnPixelForPixel(t *testing.T) {
	for _, zoom := range []int{1, 2, 3} {
		want := image.NewRGBA(image.Rect(0, 0, 600*zoom, (ascent+descent)*zoom))
		var text []rune
		pen := 0
		for _, g := range glyphs() {
			if g.char == 0 {
				g.char = '€' // which the font lacks
			}
			for y, row := range g.rows {
				for x, mark := range row {
					if corner := image.Pt(pen+x, ascent-capHeight+y).Mul(zoom); mark == '#' {
						draw.Draw(want, image.Rect(0, 0, zoom, zoom).Add(corner), image.NewUniform(color.White), image.Point{}, draw.Src)
					}
				}
			}
			text, pen = append(text, g.char), pen+g.advance()
		}
		got := drawText(t, want.Rect.Max, render.Text{Value: string(text), Font: "font.ttf", Size: optional.Of(float32(em * zoom)), Anchor: mgl32.Vec2{-0.5, 0.5}})
		if differing, _ := raster.Diff(want, got, 0); differing > 0 {
			t.Errorf("at size %d, %d pixels differ from the drawings", em*zoom, differing)
		}
	}
}

// drawText draws a text a fraction of a pixel away from the top left corner of a screen.
func drawText(t *testing.T, size image.Point, text render.Text) *image.RGBA {
	t.Helper()
	g := game.New()
	display := render.DisplayOf(g.World())
	display.Assets = fstest.MapFS{"font.ttf": {Data: TrueType()}}
	display.Resize(size.X, size.Y)
	if err := errors.Join(g.AddScene(scene.New("s")), g.AddSystem("s", render.System()), g.ActivateScene("s")); err != nil {
		t.Fatal(err)
	}
	corner := mgl32.Vec2{0.3 - float32(size.X/2), 0.3 + float32(size.Y/2)}
	if _, err := g.Spawn("s", transform.Transform2d{Position: corner}, text); err != nil {
		t.Fatal(err)
	}
	picture, err := raster.Screenshot(g)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}
