package render_test

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/internal/asset/fonttest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

var red, green, blue = render.RGB(255, 0, 0), render.RGB(0, 255, 0), render.RGB(0, 0, 255)

// install copies an installed font to the rig's assets.
func (r *rig) install(name, path string) {
	r.files[name] = &fstest.MapFile{Data: fonttest.Read(r, path)}
}

// colors draws a frame, and returns the colour of each quad.
func (r *rig) colors() (colors []render.Color) {
	for _, q := range r.draw(0) {
		colors = append(colors, render.ColorOf(q.Color))
	}
	return colors
}

func TestSpans(t *testing.T) {
	runCases(t, map[string]func(*rig){
		"follow the value, in their own colours or the text's": func(r *rig) {
			r.add(at(0, 0), render.Text{Value: "a", Color: blue, Spans: render.Spans(
				render.Span{Value: "b\nc", Color: red}, render.Span{Color: green}, render.Span{Value: " d"})})
			r.wantEqual("colours", r.colors(), []render.Color{blue, red, red, blue})
		},
		"show when the text's own colour is transparent, and fade with the entity": func(r *rig) {
			r.add(at(0, 0), render.Alpha(0.5), render.Text{Value: "a", Color: render.RGBA(0, 0, 0, 0), Spans: render.Spans(render.Span{Value: "b", Color: red})})
			quads := r.draw(0)
			r.wantEqual("quads", len(quads), 1)
			r.wantEqual("colour", quads[0].Color, color.RGBA{128, 0, 0, 128})
		},
		"are kerned and wrapped as one text": func(r *rig) {
			r.files["f.ttf"] = &fstest.MapFile{Data: fonttest.Kerned()}
			split := render.Text{Value: "A", Font: "f.ttf", Spans: render.Spans(render.Span{Value: "V a"}, render.Span{Value: "b"})}
			whole := render.Text{Value: "AV ab", Font: "f.ttf"}
			r.wantEqual("size", r.measure(split), r.measure(whole))
			split.Wrap, whole.Wrap = optional.Of(40), optional.Of(40)
			r.wantEqual("wrapped size", r.measure(split), r.measure(whole))
		},
		"keep whatever a player types as text": func(r *rig) {
			spans := []render.Span{{Value: "[color=#f00]<b>\x00\n", Color: red}, {Value: "a\xffb", Color: green}, {Value: "c", Color: blue}}
			list := render.Spans(spans...)
			spans[1].Value = "a\ufffdb"
			r.wantEqual("spans", list.All(), spans)
			r.add(at(0, 0), render.Text{Spans: list})
			r.wantEqual("colours", r.colors(), slices.Concat(slices.Repeat([]render.Color{red}, 15), []render.Color{green, green, green, blue}))
		},
		"are drawn by a pen": func(r *rig) {
			r.ok(r.AddSystem("a", system.New("pen", func(c *system.Context) error {
				render.OnDraw(c, 0, render.Screen, func(pen *render.Pen) {
					pen.Text(vec{}, render.Text{Spans: render.Spans(render.Span{Value: "a", Color: red}, render.Span{Value: "b", Color: green})})
				})
				return nil
			})))
			r.wantEqual("colours", r.colors(), []render.Color{red, green})
		},
	})
}

func TestStartAndEndFollowAParagraphsDirection(t *testing.T) {
	for _, c := range []struct {
		direction    render.TextDirection
		value        string
		align, asFor render.Align
	}{
		{render.DirectionAuto, "a", render.AlignStart, render.AlignLeft},
		{render.DirectionAuto, "a", render.AlignEnd, render.AlignRight},
		{render.DirectionAuto, "א", render.AlignStart, render.AlignRight},
		{render.DirectionAuto, "א", render.AlignEnd, render.AlignLeft},
		{render.DirectionRightToLeft, "a", render.AlignStart, render.AlignRight},
		{render.DirectionLeftToRight, "א", render.AlignStart, render.AlignLeft},
	} {
		got := screenshotOf(t, at(0, 0), render.Text{Value: c.value, Wrap: optional.Of(60), Align: c.align, Direction: c.direction})
		want := screenshotOf(t, at(0, 0), render.Text{Value: c.value, Wrap: optional.Of(60), Align: c.asFor})
		if differing, _ := raster.Diff(want, got, 0); differing > 0 {
			t.Errorf("%+v: %d pixels differ", c, differing)
		}
	}
}

func TestVariationsSetTheAxesOfAVariableFont(t *testing.T) {
	r := newRig(t)
	r.install("flex.ttf", fonttest.RobotoFlex(t))
	id := r.add(at(0, 0), render.Text{Value: "H", Font: "flex.ttf", Size: optional.Of(50)})
	ink := func(variations string) int {
		entity.Get[render.Text](r.w, id).Variations = variations
		_, pixels := coveredPixels(r.screenshot())
		return pixels
	}
	thin, regular, black := ink("wght=100"), ink(""), ink("wght=1000")
	if thin >= regular || regular >= black {
		t.Errorf("thin, regular and black cover %d, %d and %d pixels", thin, regular, black)
	}
	r.wantEqual("past the axis's end", ink(" wght = 5000 "), black)
	r.wantEqual("with an axis that it lacks", ink("NONE=3"), regular)
}

func TestAnInvalidTextIsAnErrorThatNamesTheField(t *testing.T) {
	for want, texts := range map[string][]render.Text{
		"Variations": {{Variations: "bold"}, {Variations: "weight=700"}, {Variations: "wght=NaN"}, {Variations: "wght=700 wdth=80"}},
		"Language":   {{Language: "Simplified Chinese"}},
		"Direction":  {{Direction: 3}},
		"the limit is 1048576": {
			{Value: strings.Repeat("a", 1<<20+1)},
			{Value: "a", Spans: render.Spans(render.Span{Value: strings.Repeat("a", 1<<20)})},
		},
	} {
		for _, text := range texts {
			r := newRig(t)
			_, err := r.d.Measure(text)
			r.wantError(err, render.ErrInvalid, want)
			r.wantError(text.Validate(), render.ErrInvalid, want)
		}
	}
}

func TestABadFontIsAnErrorOrElseTheBuiltInOneStandsIn(t *testing.T) {
	want := screenshotOf(t, at(0, 0), render.Text{Value: "BAD"})
	for name, c := range map[string]struct {
		data []byte
		text render.Text
	}{
		"missing":           {nil, render.Text{Value: "BAD", Font: "bad.ttf"}},
		"cut short":         {fonttest.Kerned()[:5000], render.Text{Value: "BAD", Font: "bad.ttf"}},
		"one damaged glyph": {fonttest.WithHugeGlyph(), render.Text{Value: "BAD", Font: "bad.ttf"}},
		"a fallback":        {nil, render.Text{Value: "BAD", Fallbacks: render.Fonts("bad.ttf")}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			if c.data != nil {
				r.files["bad.ttf"] = &fstest.MapFile{Data: c.data}
			}
			r.add(at(0, 0), c.text)
			if _, err := raster.Screenshot(r.Game); err == nil || !strings.Contains(err.Error(), `font "bad.ttf"`) {
				t.Errorf("with no OnAssetError, the frame's error is %v", err)
			}

			files, reports := r.files, []string(nil)
			r = newRig(t)
			r.d.Assets, r.d.OnAssetError = files, func(err error) { reports = append(reports, err.Error()) }
			r.add(at(0, 0), c.text)
			r.screenshot() // a damaged glyph is found part of the way through this frame
			for range 2 {
				differing, _ := raster.Diff(want, r.screenshot(), 0)
				r.wantEqual("differing pixels", differing, 0)
			}
			if len(reports) != 1 || !strings.Contains(reports[0], `font "bad.ttf"`) {
				t.Errorf("the reports are %q", reports)
			}
		})
	}
}

func TestASteadyFrameOfRichTextAllocatesNothing(t *testing.T) {
	r := newRig(t)
	r.files["mono.ttf"] = &fstest.MapFile{Data: fonttest.Kerned()}
	text := render.Text{
		Value: "אב 12 ", Wrap: optional.Of(40), Spans: render.Spans(slices.Repeat([]render.Span{{Value: "ab ", Color: red}}, 20)...),
		Fallbacks: render.Fonts("mono.ttf"), Variations: "wght=700", Language: "he", Direction: render.DirectionRightToLeft,
	}
	id := r.add(at(0, 0), text)
	frame := func() {
		*entity.Get[render.Text](r.w, id) = text // as a HUD does, whether or not it has changed
		r.list(0)
	}
	frame()
	r.wantEqual("allocations", testing.AllocsPerRun(20, frame), 0.0)
}

func TestAChangingScoreAllocatesOnlyItsLayout(t *testing.T) {
	r, scores := newRig(t), []string(nil)
	for i := range 1001 {
		scores = append(scores, "Score: "+strconv.Itoa(i))
	}
	id := r.add(at(0, 0), render.Text{})
	// The layout, its glyphs, its lines and its entry in the cache; and three inside the shaper.
	if n := testing.AllocsPerRun(1000, func() {
		entity.Get[render.Text](r.w, id).Value, scores = scores[0], scores[1:]
		r.list(0)
	}); n > 7 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestFilesSpellEveryFieldOfAText(t *testing.T) {
	const fields = `{value: a, align: end, direction: rtl, language: ar, variations: "wght=700", fallbacks: [b.ttf, ""],
      spans: [{value: b, color: "#ff0000"}, {value: c}]}`
	result := must.Get(script.Play("text.yaml", strings.NewReader(`
prefabs:
  sign:
    components:
      Text: `+fields+`
entities: [{name: a, prefab: sign}]
steps:
  - expect: {entity: a, components: {Text: `+fields+`}}`)))
	id, _ := result.Game.World().Named("a")
	want := render.Text{
		Value: "a", Align: render.AlignEnd, Direction: render.DirectionRightToLeft, Language: "ar", Variations: "wght=700",
		Fallbacks: render.Fonts("b.ttf", ""), Spans: render.Spans(render.Span{Value: "b", Color: red}, render.Span{Value: "c"}),
	}
	if got := *entity.Get[render.Text](result.Game.World(), id); got != want || result.Met != 1 {
		t.Errorf("got %+v, and %d expectations were met", got, result.Met)
	}
}

func TestOnAssetErrorMayMeasureAText(t *testing.T) {
	r := newRig(t)
	r.files["mono.ttf"] = &fstest.MapFile{Data: fonttest.Kerned()}
	want := r.measure(render.Text{Value: "iii", Font: "mono.ttf"})
	r.d.OnAssetError = func(err error) { r.measure(render.Text{Value: err.Error()}) }
	r.wantEqual("size", r.measure(render.Text{Value: "iii", Font: "mono.ttf", Fallbacks: render.Fonts("gone.ttf")}), want)
}

func TestTheUnhashedFieldsOfATextAreSaved(t *testing.T) {
	r, text := newRig(t), render.Text{
		Value: "a", Spans: render.Spans(render.Span{Value: "é", Color: red}, render.Span{}), Fallbacks: render.Fonts("a.ttf", ""),
		Variations: "wght=700", Language: "ar", Direction: render.DirectionRightToLeft,
	}
	id := r.add(at(0, 0), text)
	var file bytes.Buffer
	r.ok(save.Write(&file, r.Game))
	hash := r.Hash()
	*entity.Get[render.Text](r.w, id) = render.Text{Value: "a"}
	r.wantEqual("the hash without them", r.Hash(), hash)
	r.ok(save.Read(&file, r.Game))
	r.wantEqual("the loaded text", *entity.Get[render.Text](r.w, id), text)
}

// The digest was taken on amd64, which fuses nothing. Package typesetting interpolates a variable font with fused multiply-adds where it can.
func TestAVariableFontHasTheSameBitsOnEveryProcessor(t *testing.T) {
	r, digest := newRig(t), fnv.New64a()
	r.install("flex.ttf", fonttest.RobotoFlex(t))
	for weight := 100; weight <= 1000; weight += 37 {
		text := render.Text{Value: "AVATAR office, déjà vu", Font: "flex.ttf", Size: optional.Of(40), Variations: "wdth=83, wght=" + strconv.Itoa(weight)}
		r.ok(binary.Write(digest, binary.LittleEndian, r.measure(text)))
		r.add(at(0, float32(weight-550)), text)
	}
	digest.Write(must.Get(raster.Screenshot(r.Game)).Pix)
	if got := digest.Sum64(); got != 0xc76fdc4cea333596 {
		t.Errorf("the digest is %#x", got)
	}
}
