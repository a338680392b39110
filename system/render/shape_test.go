package render_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

var (
	translucentRed, translucentBlue = render.RGBA(255, 0, 0, 128), render.RGBA(0, 0, 255, 128)
	// What a pixel holds after exactly one blend of each.
	redOnce, blueOnce = color.RGBA{128, 0, 0, 128}, color.RGBA{0, 0, 128, 128}
)

// screenshot draws the game on a screen of 64 by 64.
func (r *rig) screenshot() *image.RGBA {
	r.Helper()
	r.d.Resize(64, 64)
	img, err := raster.Screenshot(r.Game)
	r.ok(err)
	return img
}

// screenshotOf draws one entity on a screen of 64 by 64.
func screenshotOf(t testing.TB, components ...any) *image.RGBA {
	t.Helper()
	r := newRig(t)
	r.add(components...)
	return r.screenshot()
}

// eachPixel gives the colours of such a screenshot, with the world positions of their centres.
func eachPixel(img *image.RGBA, visit func(vec, color.RGBA)) {
	for i := range 64 * 64 {
		visit(vec{float32(i%64) - 31.5, 31.5 - float32(i/64)}, img.RGBAAt(i%64, i/64))
	}
}

// coveredPixels returns the box around what a screenshot shows, and the number of pixels that are not transparent.
func coveredPixels(img *image.RGBA) (box image.Rectangle, pixels int) {
	for i := range len(img.Pix) / 4 {
		if x, y := i%img.Rect.Dx(), i/img.Rect.Dx(); img.Pix[4*i+3] > 0 {
			box, pixels = box.Union(image.Rect(x, y, x+1, y+1)), pixels+1
		}
	}
	return box, pixels
}

// segmentDistance returns how far p is from a segment. Inset is the distance along the segment
// from p's projection to the nearer end, and is negative if the projection is past that end.
func segmentDistance(p, a, b vec) (distance, inset float32) {
	length := b.Sub(a).Len()
	if length == 0 {
		return p.Sub(a).Len(), -1
	}
	along := p.Sub(a).Dot(b.Sub(a)) / length
	return p.Sub(a.Add(b.Sub(a).Mul(min(max(along/length, 0), 1)))).Len(), min(along, length-along)
}

func TestAnyPathIsFilledAndStrokedWithNoPixelTwice(t *testing.T) {
	coordinate := rapid.Map(rapid.IntRange(-160, 160), func(n int) float32 { return float32(n) / 4 })
	point := rapid.Custom(func(t *rapid.T) vec { return vec{coordinate.Draw(t, "x"), coordinate.Draw(t, "y")} })
	proptest.Check(t, func(rt *rapid.T) {
		s := render.Shape{Points: rapid.SliceOfN(point, 1, 9).Draw(rt, "points"), Open: rapid.Bool().Draw(rt, "open"), Fill: translucentRed}
		half := float32(0)
		if s.Open || rapid.Bool().Draw(rt, "stroked") {
			s.Stroke, s.Width = translucentBlue, float32(rapid.IntRange(0, 12).Draw(rt, "width"))
			half = max(s.Width, 1) / 2
		}
		const slack = 0.01
		eachPixel(screenshotOf(t, at(0, 0), s), func(p vec, got color.RGBA) {
			var turned float64
			onLine, nearLine := false, false
			for i, a := range s.Points {
				if s.Open && i == len(s.Points)-1 {
					break
				}
				b := s.Points[(i+1)%len(s.Points)]
				distance, inset := segmentDistance(p, a, b)
				onLine = onLine || distance < half-slack && inset > slack
				nearLine = nearLine || distance < half+slack || p.Sub(a).Len() < 4*half+slack
				a, b = a.Sub(p), b.Sub(p)
				turned += math.Atan2(float64(a[0]*b[1]-a[1]*b[0]), float64(a.Dot(b)))
			}
			var want color.RGBA
			switch {
			case onLine, nearLine && got == blueOnce:
				want = blueOnce
			case nearLine && half == 0 && (got == redOnce || got == want):
				return
			case !s.Open && math.Abs(turned) > math.Pi:
				want = redOnce
			}
			if got != want {
				rt.Fatalf("at %v it is %v, want %v", p, got, want)
			}
		})
	})
}

func TestShapesCoverWhatTheirNumbersSay(t *testing.T) {
	turned := transform.Transform2d{Rotation: transform.Degrees(90), Scale: transform.Scaled(2, 1)}
	for name, c := range map[string]struct {
		pose   transform.Transform2d
		shape  render.Shape
		box    image.Rectangle
		pixels int
	}{
		"a rectangle":                      {at(2, 3), render.Shape{Size: optional.XY(10, 4)}, image.Rect(29, 27, 39, 31), 40},
		"turned and scaled":                {turned, render.Shape{Size: optional.XY(10, 4)}, image.Rect(30, 22, 34, 42), 80},
		"an outline has square corners":    {at(0, 0), render.Shape{Size: optional.XY(10, 10), Stroke: translucentBlue, Width: 4}, image.Rect(25, 25, 39, 39), 14*14 - 6*6},
		"a thin outline is one pixel":      {turned, render.Shape{Size: optional.XY(10, 10), Stroke: translucentBlue}, image.Rect(26, 21, 37, 42), 11*21 - 9*19},
		"a line ends at its points":        {at(0, 0), render.Shape{Points: []vec{{-5, 0}, {5, 0}}, Open: true, Width: 2}, image.Rect(27, 31, 37, 33), 20},
		"a line that turns back is cut":    {at(0, 0), render.Shape{Points: []vec{{-5, 0}, {5, 0}, {0, 0}}, Open: true, Width: 2}, image.Rect(27, 31, 37, 33), 20},
		"an outline reaches in from afar":  {at(-40, 0), render.Shape{Size: optional.XY(2, 200), Stroke: translucentBlue, Width: 20}, image.Rect(0, 0, 3, 64), 3 * 64},
		"a vast circle covers the screen":  {at(0, 0), render.Shape{Radius: 1e9}, image.Rect(0, 0, 64, 64), 64 * 64},
		"a stretched circle is an ellipse": {turned, render.Shape{Radius: 1.2}, image.Rect(31, 30, 33, 34), 8},
		"the zero value draws nothing":     {at(0, 0), render.Shape{}, image.Rectangle{}, 0},
		"a shape off the screen is unseen": {at(90, 0), render.Shape{Radius: 20}, image.Rectangle{}, 0},
	} {
		if box, pixels := coveredPixels(screenshotOf(t, c.pose, c.shape)); box != c.box || pixels != c.pixels {
			t.Errorf("%s: %d pixels in %v, want %d in %v", name, pixels, box, c.pixels, c.box)
		}
	}
}

func TestCirclesAndCornersAreRoundAtAnyZoom(t *testing.T) {
	for _, c := range []struct{ zoom, straight float32 }{{1, 0}, {1000, 0}, {0.01, 0}, {1, 8}, {1000, 8}} {
		s := render.Shape{Radius: 20 / c.zoom, Fill: translucentRed, Stroke: translucentBlue, Width: 6 / c.zoom}
		if c.straight > 0 {
			s.Size = optional.XY(vec{40 + 2*c.straight, 40}.Mul(1 / c.zoom).Elem())
		}
		eachPixel(screenshotOf(t, transform.Transform2d{Scale: transform.Scaled(c.zoom, c.zoom)}, s), func(p vec, got color.RGBA) {
			d, _ := segmentDistance(p, vec{-c.straight, 0}, vec{c.straight, 0})
			if d < 16.85 && got != redOnce || d > 17.15 && d < 22.85 && got != blueOnce || d > 23.15 && got.A != 0 {
				t.Fatalf("%+v: at a distance of %v it is %v", c, d, got)
			}
		})
	}
}

func TestAPenDrawsWhatTheComponentsDo(t *testing.T) {
	corners, paint := []vec{{0, 0}, {20, 5}, {4, 4}, {5, 20}}, render.Paint{Fill: translucentRed, Stroke: translucentBlue, Width: 3}
	for name, c := range map[string]struct {
		component any
		draw      func(*render.Pen)
	}{
		"Rect":     {render.Shape{Size: optional.XY(8, 6)}, func(p *render.Pen) { p.Rect(render.Rect{Min: vec{-4, -3}, Max: vec{4, 3}}, render.Paint{}) }},
		"Circle":   {render.Shape{Radius: 9, Fill: translucentRed, Stroke: translucentBlue, Width: 3}, func(p *render.Pen) { p.Circle(vec{}, 9, paint) }},
		"Polygon":  {render.Shape{Points: corners, Fill: translucentRed, Stroke: translucentBlue, Width: 3}, func(p *render.Pen) { p.Polygon(corners, paint) }},
		"Line":     {render.Shape{Points: corners[:2], Open: true}, func(p *render.Pen) { p.Line(corners[0], corners[1], 0, render.Color{}) }},
		"Polyline": {render.Shape{Points: corners, Open: true, Stroke: translucentRed, Width: 2}, func(p *render.Pen) { p.Polyline(corners, 2, translucentRed) }},
		"Text":     {render.Text{Value: "Hi"}, func(p *render.Pen) { p.Text(vec{}, render.Text{Value: "Hi"}) }},
	} {
		r := newRig(t)
		r.ok(r.AddSystem("a", system.New("overlay", func(ctx *system.Context) error {
			render.OnDraw(ctx, 0, render.World, func(p *render.Pen) {
				p.Opacity = 0.5
				c.draw(p)
			})
			return nil
		})))
		got := r.screenshot()
		_, pixels := coveredPixels(got)
		if differing, _ := raster.Diff(screenshotOf(t, at(0, 0), c.component, render.Alpha(0.5)), got, 0); differing > 0 || pixels == 0 {
			t.Errorf("%s: %d of %d pixels differ", name, differing, pixels)
		}
	}
}

func TestABadShapeOrTextIsReported(t *testing.T) {
	nan := float32(math.NaN())
	for _, component := range []any{
		render.Shape{Radius: -1}, render.Shape{Size: optional.XY(nan, 1)}, render.Shape{Radius: 1, Width: nan},
		render.Shape{Points: []vec{{0, 0}, {nan, 1}, {2, 2}}}, render.Shape{Points: []vec{{0, 0}}, Radius: 1},
		render.Text{Size: optional.Of(-1)}, render.Text{Wrap: optional.Of(nan)}, render.Text{LineSpacing: optional.Of(-1)}, render.Text{Align: render.AlignEnd + 1},
	} {
		r := newRig(t)
		r.add(at(0, 0), component)
		_, err := raster.Screenshot(r.Game)
		r.wantError(err, render.ErrInvalid)
	}
}

func TestAShapeOrTextWithAnInfiniteSizeIsDrawnOnceThatIsCorrected(t *testing.T) {
	infinity := float32(math.Inf(1))
	for name, c := range map[string]struct{ bad, good any }{
		"a shape": {render.Shape{Radius: infinity}, render.Shape{Radius: 9}},
		"a text":  {render.Text{Value: "A", Size: optional.Of(infinity)}, render.Text{Value: "A"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			id := r.add(at(0, 0), c.bad)
			_, err := r.d.Draw(r.Game, 0)
			r.wantError(err, render.ErrInvalid)
			r.ok(r.w.Insert(id, c.good))
			r.wantEqual("drawn", len(r.draw(0)) > 0, true)
		})
	}
}
