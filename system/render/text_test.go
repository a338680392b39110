package render_test

import (
	"image"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/asset/fonttest"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

func (r *rig) measure(t render.Text) vec {
	r.Helper()
	box, err := r.d.Measure(t)
	r.ok(err)
	return box.Size()
}

func TestTextIsMeasuredAndBrokenIntoLines(t *testing.T) {
	r := newRig(t)
	r.files["mono.ttf"] = &fstest.MapFile{Data: fonttest.Kerned()}
	const cell = 10 * fonttest.Advance
	mono := func(value string, columns float32) render.Text {
		text := render.Text{Value: value, Font: "mono.ttf", Size: optional.Of(10)}
		if columns > 0 {
			text.Wrap = optional.Of(columns * cell)
		}
		return text
	}
	first := r.measure(mono("a", 0))[1]
	further := r.measure(mono("a\nb", 0))[1] - first
	for name, c := range map[string]struct {
		value                string
		wrap, columns, lines float32
	}{
		"empty":                       {"", 0, 0, 1},
		"the longest line":            {"a\nabc\nab", 0, 3, 3},
		"CRLF and a final break":      {"ab\r\n", 0, 2, 2},
		"kerning":                     {"AVA", 0, 3 - 0.25/fonttest.Advance, 1},
		"a combining accent":          {"e\u0301", 0, 1, 1},
		"unseen characters":           {"\ufeffa\u200db\x00", 0, 2, 1},
		"bytes that are not UTF-8":    {"a\xffb", 0, 3, 1},
		"tab stops":                   {"a\tb\t\tc", 0, 13, 1},
		"only leading spaces count":   {"  a  ", 0, 3, 1},
		"an exact fit":                {"abc def", 7, 7, 1},
		"at spaces":                   {"ab cde fgh", 5, 5, 3},
		"spaces hang past the edge":   {"abc      def", 3, 3, 2},
		"after a hyphen":              {"a bc-def g", 5, 5, 2},
		"not at a no-break space":     {"a b\u00a0c de", 4, 4, 3},
		"a long word":                 {"abcdefghij", 4, 4, 3},
		"a box narrower than letters": {"abc", 0.5, 1, 3},
	} {
		if got, want := r.measure(mono(c.value, c.wrap)), (vec{c.columns * cell, first + (c.lines-1)*further}); !near(got, want) {
			t.Errorf("%s: measures %v, want %v", name, got, want)
		}
	}
	spaced := mono("a\nb", 0)
	spaced.LineSpacing = optional.Of(2)
	if got := r.measure(spaced); further < 10 || !near(got, vec{cell, first + 2*further}) {
		t.Errorf("lines are %v apart, and two spaced ones measure %v", further, got)
	}
}

func TestTextIsAnchoredAndAligned(t *testing.T) {
	for name, c := range map[string]struct {
		text   render.Text
		centre vec // of the ink, which for these letters is near that of their boxes
	}{
		"centred by default": {render.Text{Value: "H"}, vec{32, 32}},
		"from the top left":  {render.Text{Value: "H", Anchor: vec{-0.5, 0.5}}, vec{38, 41}},
		"left in its box":    {render.Text{Value: "H", Wrap: optional.Of(60)}, vec{8, 32}},
		"centre in its box":  {render.Text{Value: "H  ", Wrap: optional.Of(60), Align: render.AlignCenter}, vec{32, 32}},
		"right in its box":   {render.Text{Value: "H", Wrap: optional.Of(60), Align: render.AlignRight}, vec{56, 32}},
		"on the second line": {render.Text{Value: "\nH"}, vec{32, 41}},
	} {
		box, _ := coveredPixels(screenshotOf(t, at(0, 0), c.text))
		if got := (vec{float32(box.Min.X + box.Max.X), float32(box.Min.Y + box.Max.Y)}).Mul(0.5); got.Sub(c.centre).Len() > 1.2 {
			t.Errorf("%s: the ink is in %v, want it round %v", name, box, c.centre)
		}
	}
}

func TestTextThatMustLookTheSameDoes(t *testing.T) {
	plain := screenshotOf(t, at(0, 0), render.Text{Value: "Zé", Size: optional.Of(40)})
	for name, got := range map[string]*image.RGBA{
		"small and zoomed":     screenshotOf(t, transform.Transform2d{Scale: transform.Scaled(8, 8)}, render.Text{Value: "Zé", Size: optional.Of(5)}),
		"large and shrunk":     screenshotOf(t, transform.Transform2d{Scale: transform.Scaled(0.125, 0.125)}, render.Text{Value: "Zé", Size: optional.Of(320)}),
		"a hair off the pixel": screenshotOf(t, at(0.02, 0.02), render.Text{Value: "Zé", Size: optional.Of(40)}),
		"a combining accent":   screenshotOf(t, at(0, 0), render.Text{Value: "Ze\u0301", Size: optional.Of(40)}),
	} {
		if differing, _ := raster.Diff(plain, got, 0); differing > 0 {
			t.Errorf("%s: %d pixels differ", name, differing)
		}
	}
}

func TestTurnedTextKeepsItsInk(t *testing.T) {
	ink := func(degrees float32) (box image.Rectangle, sum float64) {
		img := screenshotOf(t, transform.Transform2d{Rotation: transform.Degrees(degrees)}, render.Text{Value: "mmmm"})
		for _, channel := range img.Pix {
			sum += float64(channel)
		}
		box, _ = coveredPixels(img)
		return box, sum
	}
	level, want := ink(0)
	if upright, got := ink(90); math.Abs(got/want-1) > 0.02 || upright.Dy() < level.Dx()-1 || upright.Dx() > level.Dy()+2 {
		t.Errorf("%v of ink in %v became %v in %v", want, level, got, upright)
	}
}

func TestText(t *testing.T) {
	runCases(t, map[string]func(*rig){
		"a missing font is named": func(r *rig) {
			r.add(at(0, 0), render.Text{Value: "a", Font: "fonts/gone.ttf"})
			_, err := raster.Screenshot(r.Game)
			r.wantError(err, fs.ErrNotExist, "fonts/gone.ttf")
		},
		"a change shows in the next frame": func(r *rig) {
			id := r.add(at(0, 0), render.Text{Value: "a b"})
			r.wantEqual("quads", len(r.draw(0)), 2)
			entity.Get[render.Text](r.w, id).Value = "a b c"
			r.wantEqual("quads", len(r.draw(0)), 3)
		},
		"only what is near the screen is listed": func(r *rig) {
			r.d.Resize(64, 64)
			r.add(at(0, 0), render.Text{Value: strings.Repeat(strings.Repeat("m", 200)+"\n", 200)})
			if n := len(r.draw(0)); n < 16 || n > 64 {
				r.Errorf("%d quads", n)
			}
		},
		"text larger than any glyph fills the screen": func(r *rig) {
			r.add(at(0, 0), render.Text{Value: "I", Size: optional.Of(5000)})
			_, pixels := coveredPixels(r.screenshot())
			r.wantEqual("pixels", pixels, 64*64)
		},
		"a frame of text and shapes allocates no more than an empty one": func(r *rig) {
			frame := func() { r.list(0) }
			empty := testing.AllocsPerRun(5, frame)
			r.add(at(0, 0), render.Text{Value: "Score: 100"}, render.Shape{Radius: 30, Fill: translucentRed, Stroke: translucentBlue})
			frame()
			r.wantEqual("allocations", testing.AllocsPerRun(5, frame), empty)
		},
	})
}
