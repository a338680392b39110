package render_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

var zero, invisible = optional.Of(0), render.RGB(0, 0, 0).WithAlpha(0)

// drawnBounds returns the rectangle around the pixels that a screenshot of 200 by 100 has drawn on.
func (r *rig) drawnBounds() (drawn image.Rectangle) {
	r.d.Resize(200, 100)
	img, err := raster.Screenshot(r.Game)
	r.ok(err)
	for y := range 100 {
		for x := range 200 {
			if img.RGBAAt(x, y).A > 0 {
				drawn = drawn.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return drawn
}

func backdrop(tint render.Color) render.Tilemap {
	m := render.Tilemap{CellSize: vec{64, 48}, Tint: tint,
		Layout: render.Layout{RepeatX: true, RepeatY: true}, Tilesets: []render.Tileset{{Image: "ruler.png"}}}
	m.Set(0, 0, 1)
	return m
}

func TestWhatShrinksOrFadesToZeroDrawsNothing(t *testing.T) {
	corners := []vec{{0, 0}, {30, 0}, {0, 30}}
	for name, component := range map[string]any{
		"a sprite's tint":          render.Sprite{Image: "ruler.png", Tint: invisible},
		"a sprite's size":          render.Sprite{Image: "ruler.png", Size: optional.XY(0, 0)},
		"a region":                 render.Sprite{Image: "ruler.png", Region: render.Crop(0, 0, 0, 0)},
		"a region's width":         render.Sprite{Image: "ruler.png", Region: render.Crop(0, 0, 0, 8), Size: optional.XY(9, 9)},
		"a rectangle's fill":       render.Shape{Size: optional.XY(9, 9), Fill: invisible},
		"a circle's fill":          render.Shape{Radius: 9, Fill: invisible},
		"an outline":               render.Shape{Points: corners, Stroke: invisible},
		"a line":                   render.Shape{Points: corners, Open: true, Stroke: invisible},
		"a rounded panel's size":   render.Shape{Size: optional.XY(0, 0), Radius: 9},
		"a text's colour":          render.Text{Value: "A", Color: invisible},
		"a text's size":            render.Text{Value: "A", Size: zero},
		"a text's size with wraps": render.Text{Value: "A B", Size: zero, Wrap: zero},
		"a map's tint":             backdrop(invisible),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.add(at(0, 0), component)
			r.wantEqual("drawn", r.drawnBounds(), image.Rectangle{})
		})
	}
}

func TestZeroMeansItself(t *testing.T) {
	frameAfter := func(r *rig, a render.Animation) int {
		id := r.add(at(0, 0), render.Sprite{}, render.SpriteSheet{}, a)
		r.ok(r.Step(3))
		return entity.Get[render.SpriteSheet](r.w, id).Frame
	}
	frames := []int{5, 6, 7}
	in3d := func(r *rig, camera render.Camera3d, z float32) image.Rectangle {
		r.add(transform.Transform3d{}, camera)
		r.add(transform.Transform3d{Position: mgl32.Vec3{0, 0, z}}, numbered(1))
		return r.drawnBounds()
	}
	screen := image.Rect(0, 0, 200, 100)
	runCases(t, map[string]func(*rig){
		"an animation's speed": func(r *rig) {
			r.wantEqual("frame", frameAfter(r, render.Animation{Speed: zero, Clips: []render.Clip{{Frames: frames}}}), 5)
		},
		"a clip's rate": func(r *rig) {
			r.wantEqual("frame", frameAfter(r, render.Animation{Clips: []render.Clip{{Frames: frames, FPS: zero}}}), 5)
		},
		"a text's line spacing and wrap": func(r *rig) {
			size := func(t render.Text) vec { return must.Get(r.d.Measure(t)).Size() }
			r.wantEqual("with no spacing", size(render.Text{Value: "A\nA", LineSpacing: zero}), size(render.Text{Value: "A"}))
			r.wantEqual("with no width", size(render.Text{Value: "A A", Wrap: zero}), size(render.Text{Value: "A\nA"}))
		},
		"a zoom, which leaves what is anchored to the screen": func(r *rig) {
			camera := r.add(at(0, 0), render.Camera2d{Zoom: zero})
			r.add(at(0, 0), render.Sprite{Image: "ruler.png"})
			r.add(at(0, 0), backdrop(render.Color{}))
			r.add(at(0, 0), render.Text{Value: "A"})
			r.add(at(50, 0), numbered(1), render.ScreenAnchor{})
			r.wantEqual("drawn", r.drawnBounds(), image.Rect(145, 45, 155, 55))
			r.wantEqual("quads", len(r.draw(0)), 2)
			r.wantEqual("the middle", render.ViewOf(r.w, camera, screen.Max).ToWorld(vec{100, 50}), vec{})
		},
		"a field of view": func(r *rig) { r.wantEqual("drawn", in3d(r, render.Camera3d{FieldOfView: zero}, -900), screen) },
		"a field of view of 180°": func(r *rig) {
			r.wantEqual("drawn", in3d(r, render.Camera3d{FieldOfView: optional.Of(math.Pi)}, -50), image.Rectangle{})
		},
		"an orthographic height": func(r *rig) { r.wantEqual("drawn", in3d(r, render.Camera3d{Orthographic: zero}, -900), screen) },
		"a near plane":           func(r *rig) { r.wantEqual("drawn", in3d(r, render.Camera3d{Near: zero}, -0.01), screen) },
		"a far plane":            func(r *rig) { r.wantEqual("drawn", in3d(r, render.Camera3d{Far: zero}, -50), image.Rectangle{}) },
		"a fade's colour": func(r *rig) {
			r.inNextTick(func(c *system.Context) { r.ok(render.FadeTo(c, "b", 0.4, invisible)) })
			r.ok(r.Step(2))
			r.wantEqual("drawn", r.drawnBounds(), image.Rectangle{})
		},
	})
}

func TestAColorKeepsItsChannels(t *testing.T) {
	for _, c := range []struct {
		got  render.Color
		want color.NRGBA
	}{
		{render.Color{}, color.NRGBA{255, 255, 255, 255}},
		{render.Color{}.WithAlpha(0), color.NRGBA{255, 255, 255, 0}},
		{invisible, color.NRGBA{}},
		{invisible.WithAlpha(9), color.NRGBA{A: 9}},
		{render.RGBA(200, 100, 3, 0).WithAlpha(7), color.NRGBA{200, 100, 3, 7}},
		{render.ColorOf(render.RGBA(200, 100, 3, 1)), color.NRGBA{200, 100, 3, 1}},
		{render.ColorOf(color.RGBA{51, 0, 0, 51}), color.NRGBA{255, 0, 0, 51}},
		{render.ColorOf(color.Transparent), color.NRGBA{}},
	} {
		if c.got.NRGBA() != c.want || color.RGBA64Model.Convert(c.got) != color.RGBA64Model.Convert(c.want) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestASpriteSurvivesEncodings(t *testing.T) {
	want := [...]render.Sprite{
		{},
		{Region: render.Crop(0, 0, 0, 0), Size: optional.XY(0, 0), Tint: invisible},
		{Region: render.Crop(1, 2, 3, 4), Size: optional.XY(0, 0.1), Tint: render.RGBA(9, 8, 255, 0)},
		{Size: optional.XY(-3, 0), Tint: render.RGB(255, 255, 255)},
	}
	var fromJSON, fromCBOR, fromGob [len(want)]render.Sprite
	var stream bytes.Buffer
	must.OK(t, json.Unmarshal(must.Get(json.Marshal(want)), &fromJSON), cbor.Unmarshal(must.Get(cbor.Marshal(want)), &fromCBOR),
		gob.NewEncoder(&stream).Encode(want), gob.NewDecoder(&stream).Decode(&fromGob))
	if fromJSON != want || fromCBOR != want || fromGob != want {
		t.Errorf("%v came back as %v from JSON, %v from CBOR and %v from gob", want, fromJSON, fromCBOR, fromGob)
	}
}

func TestAnEmptyRegionOfASheetDrawsNothing(t *testing.T) {
	r := newRig(t)
	r.add(at(0, 0), render.Sprite{Image: "ruler.png", Region: render.Crop(0, 0, 0, 8)}, render.SpriteSheet{Grid: render.Grid{Width: 2, Height: 2}})
	r.wantEqual("quads", len(r.draw(0)), 0)
}
