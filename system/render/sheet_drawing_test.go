package render_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/sheettest"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

// packedFrames are the frames of atlas.json. Each is a picture of 16 by 12 that is transparent outside the rectangle kept.
var packedFrames = []struct {
	name    string
	kept    image.Rectangle
	at      image.Point // in the atlas
	rotated bool
	padding int
}{
	{name: "whole", kept: image.Rect(0, 0, 16, 12)},
	{name: "standing", kept: image.Rect(3, 1, 8, 12), at: image.Pt(16, 0)},
	{name: "shifted", kept: image.Rect(9, 0, 14, 11), at: image.Pt(16, 0)}, // it shares the rectangle of the frame before
	{name: "lying", kept: image.Rect(1, 8, 14, 12), at: image.Pt(21, 0)},
	{name: "rotated", kept: image.Rect(2, 3, 13, 8), at: image.Pt(34, 0), rotated: true},
	{name: "rotated whole", kept: image.Rect(0, 0, 16, 12), at: image.Pt(39, 0), rotated: true},
	{name: "padded", kept: image.Rect(5, 2, 11, 9), at: image.Pt(51, 0), padding: 2},
}

// packedFiles returns atlas.json and its image, and each frame as it was before packing, as in lying.png.
func packedFiles() fstest.MapFS {
	files, atlas := fstest.MapFS{}, image.NewRGBA(image.Rect(0, 0, 64, 16))
	var entries []string
	for _, f := range packedFrames {
		original, w, h := image.NewRGBA(image.Rect(0, 0, 16, 12)), f.kept.Dx(), f.kept.Dy()
		for i := range w * h {
			x, y := i%w, i/w
			c := color.RGBA{uint8(16 * x), uint8(20 * y), uint8(4 * f.at.X), 255}
			original.SetRGBA(f.kept.Min.X+x, f.kept.Min.Y+y, c)
			if f.rotated { // clockwise, so the top row becomes the right column
				x, y = h-1-y, x
			}
			atlas.SetRGBA(f.at.X+f.padding+x, f.at.Y+f.padding+y, c)
		}
		files[f.name+".png"] = sheettest.PNG(original)
		entries = append(entries, fmt.Sprintf(`{"filename": %q, "frame": {"x": %d, "y": %d, "w": %d, "h": %d}, "rotated": %v,
			"spriteSourceSize": {"x": %d, "y": %d, "w": %d, "h": %d}, "sourceSize": {"w": 16, "h": 12}}`,
			f.name, f.at.X, f.at.Y, w+2*f.padding, h+2*f.padding, f.rotated, f.kept.Min.X, f.kept.Min.Y, w, h))
	}
	files["atlas.png"] = sheettest.PNG(atlas)
	files["atlas.json"] = &fstest.MapFile{Data: []byte(`{"frames": [` + strings.Join(entries, ",") + `], "meta": {"image": "atlas.png"}}`)}
	return files
}

// drawAlone draws one entity on a screen of 96 by 96.
func drawAlone(t testing.TB, files fs.FS, components ...any) *image.RGBA {
	r := newRig(t)
	r.d.Assets = files
	r.d.Resize(96, 96)
	r.add(components...)
	return must.Get(raster.Screenshot(r.Game))
}

func wantSamePicture(t testing.TB, what string, got, want *image.RGBA) {
	t.Helper()
	if differing, _ := raster.Diff(want, got, 0); differing > 0 {
		t.Errorf("%s: %d pixels differ", what, differing)
	}
	if drawn, _ := raster.Diff(want, image.NewRGBA(want.Rect), 0); drawn == 0 {
		t.Errorf("%s: nothing is drawn", what)
	}
}

func TestAPackedFrameLooksAsItDidBeforePacking(t *testing.T) {
	files, feet := packedFiles(), vec{0, -0.5}
	pose := transform.Transform2d{Rotation: transform.Degrees(90)}
	for how, sprite := range map[string]render.Sprite{
		"plain":                   {},
		"flipped, at its feet":    {Anchor: feet, FlipX: true},
		"upside down":             {Anchor: feet, FlipY: true},
		"stretched from a corner": {Anchor: vec{0.5, 0.5}, Size: optional.XY(32, 48), FlipX: true, FlipY: true},
		"a region":                {Region: render.Crop(4, 2, 8, 8)},
	} {
		for number, f := range packedFrames {
			of := func(name string) render.Sprite { sprite.Image = name; return sprite }
			want := drawAlone(t, files, pose, of(f.name+".png"))
			wantSamePicture(t, f.name+" by name, "+how, drawAlone(t, files, pose, of("atlas.json#"+f.name)), want)
			wantSamePicture(t, f.name+" by number, "+how, drawAlone(t, files, pose, of("atlas.json"), render.SpriteSheet{Frame: number}), want)
		}
	}
}

func TestAGridCutsAFrameThatIsChosenByName(t *testing.T) {
	files, cell := packedFiles(), render.SpriteSheet{Grid: render.Grid{Width: 8, Height: 6}, Frame: 3}
	wantSamePicture(t, "the cell", drawAlone(t, files, at(0, 0), render.Sprite{Image: "atlas.json#rotated"}, cell),
		drawAlone(t, files, at(0, 0), render.Sprite{Image: "rotated.png"}, cell))
}

func TestAFramesPivotLiesAtTheSpritesPosition(t *testing.T) {
	for _, key := range []string{"pivot", "anchor"} {
		files := packedFiles()
		files["atlas.json"].Data = []byte(strings.ReplaceAll(string(files["atlas.json"].Data), `"frame"`, `"`+key+`": {"x": 0.25, "y": 1}, "frame"`))
		for flip, anchor := range map[bool]vec{false: {-0.25, -0.5}, true: {0.25, -0.5}} {
			for _, name := range []string{"whole", "lying"} {
				wantSamePicture(t, name, drawAlone(t, files, at(0, 0), render.Sprite{Image: "atlas.json#" + name, FlipX: flip}),
					drawAlone(t, files, at(0, 0), render.Sprite{Image: name + ".png", FlipX: flip, Anchor: anchor}))
			}
		}
	}
}

func TestDrawingFromASheetFile(t *testing.T) {
	drawError := func(r *rig, components ...any) error {
		r.add(append(components, at(0, 0))...)
		_, err := r.d.Draw(r.Game, 0)
		return err
	}
	cases := map[string]func(*rig){
		"a sprite's quad covers only what trimming kept, and a Picture is the original": func(r *rig) {
			r.add(at(0, 0), render.Sprite{Image: "atlas.json#lying"})
			quad := r.draw(0)[0]
			r.wantEqual("quad", vec{quad.AX, quad.BY}, vec{13, 4})
			r.wantEqual("picture", must.Get(r.d.Picture("atlas.json#lying")).Size(), vec{16, 12})
		},
		"an unknown name is an error, even where missing files are not": func(r *rig) {
			r.d.OnAssetError = func(err error) { r.Error(err) }
			r.wantError(drawError(r, render.Sprite{Image: "atlas.json#lyign"}), render.ErrInvalid, "atlas.json", `did you mean "lying"`)
		},
		"so is a number past the end": func(r *rig) {
			r.wantError(drawError(r, render.Sprite{Image: "atlas.json"}, render.SpriteSheet{Frame: 7}), render.ErrInvalid, "atlas.json", "no frame 7")
		},
		"so is a grid over the whole file": func(r *rig) {
			grid := render.SpriteSheet{Grid: render.Grid{Width: 8, Height: 8}}
			r.wantError(drawError(r, render.Sprite{Image: "atlas.json"}, grid), render.ErrInvalid, "atlas.json", "no Grid")
		},
		"so is a region outside the frame": func(r *rig) {
			r.wantError(drawError(r, render.Sprite{Image: "atlas.json#whole", Region: render.Crop(9, 0, 8, 8)}), nil, "atlas.json", "16 by 12")
		},
		"so is an image that is too small": func(r *rig) {
			r.files["atlas.png"] = r.files["whole.png"]
			r.wantError(drawError(r, render.Sprite{Image: "atlas.json"}), nil, "atlas.json", `"standing"`, "atlas.png")
		},
	}
	for _, missing := range []string{"atlas.json", "atlas.png"} {
		cases["without "+missing+" it is an error"] = func(r *rig) {
			delete(r.files, missing)
			r.wantError(drawError(r, render.Sprite{Image: "atlas.json#whole"}), fs.ErrNotExist, "atlas.json", missing)
		}
		cases["without "+missing+" a window shows the placeholder"] = func(r *rig) {
			delete(r.files, missing)
			var reported []error
			r.d.OnAssetError = func(err error) { reported = append(reported, err) }
			r.ok(drawError(r, render.Sprite{Image: "atlas.json#whole"}), drawError(r, render.Sprite{Image: "atlas.json#lying"}))
			r.wantEqual("errors and quads", []int{len(reported), len(r.draw(0))}, []int{1, 2})
		}
	}
	for name, run := range cases {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			maps.Copy(r.files, packedFiles())
			run(r)
		})
	}
}

func TestARealExportFromAsepritePlays(t *testing.T) {
	const corpus, name = "../../../shared/corpus/aseprite", "16x16Deliveryman"
	if _, err := os.Stat(corpus); err != nil {
		t.Skip("the corpus is absent")
	}
	r := newRig(t)
	r.d.Assets = os.DirFS(corpus)
	r.d.Resize(16, 16)
	r.wantEqual("clips", must.Get(render.LoadSheetFile(r.w, name+".json")).Clips(), []string{"idle", "walk"})
	id := r.add(factories.SpriteSheet2dBundle{Sprite: render.Sprite{Image: name + ".json"}, Animation: render.Animation{Playing: "walk"}})
	file := must.Get(os.Open(corpus + "/" + name + ".png"))
	defer file.Close()
	strip, _, err := image.Decode(file)
	r.ok(err)
	for _, frame := range []int{2, 3, 4, 5, 2} {
		r.wantPlayed(id, fmt.Sprint(frame))
		want := image.NewRGBA(image.Rect(0, 0, 16, 16))
		draw.Draw(want, want.Rect, strip, image.Pt(16*frame, 0), draw.Src)
		wantSamePicture(t, fmt.Sprint("frame ", frame), must.Get(raster.Screenshot(r.Game)), want)
	}
}
