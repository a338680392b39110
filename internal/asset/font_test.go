package asset_test

import (
	"encoding/binary"
	"flag"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-text/typesetting/language"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/fonttest"
	"github.com/diorama/diorama/internal/testing/must"
)

func latin(text string) asset.Run {
	chars := []rune(text)
	return asset.Run{Text: chars, To: len(chars), Script: language.Latin}
}

func TestAFontGivesAdvancesAndKerningInEms(t *testing.T) {
	f := must.Get(asset.New(fstest.MapFS{"f.ttf": {Data: fonttest.Kerned()}}).Font("f.ttf"))
	width := func(text string) (sum float32) {
		for _, g := range must.Get(f.Shape(nil, latin(text))) {
			sum += g.Advance
		}
		return sum
	}
	if a, av, va := width("A"), width("AV"), width("VA"); a != fonttest.Advance || av != 2*a-0.25 || va != 2*a {
		t.Errorf("A advances %v, AV %v and VA %v", a, av, va)
	}
}

func TestAFontWhoseTablesAreNotAlignedLoads(t *testing.T) {
	tables := fonttest.Mono()
	tables["AAAA"] = []byte{1} // it comes first, and moves every other table by a byte
	f := must.Get(asset.New(fstest.MapFS{"f.ttf": {Data: tables.File()}}).Font("f.ttf"))
	if g := must.Get(f.Shape(nil, latin("A"))); len(g) != 1 || uint16(g[0].ID) != fonttest.Glyph('A') || g[0].Advance != fonttest.Advance {
		t.Errorf("A is shaped as %v", g)
	}
}

func TestABadFontIsAnErrorThatNamesIt(t *testing.T) {
	damaged := func(damage func(fonttest.Tables)) *fstest.MapFile {
		tables := fonttest.Mono()
		damage(tables)
		return &fstest.MapFile{Data: tables.File()}
	}
	// composite makes a character's glyph out of copies of another's.
	composite := func(tables fonttest.Tables, r, part rune, copies int) {
		const more = 0x20
		data := fonttest.Words(-1, 0, 0, 0, 0)
		for i := range copies {
			data = append(data, fonttest.Words(2|more*min(1, copies-1-i), int(fonttest.Glyph(part)), 0)...)
		}
		copy(tables.Outline(r), data)
	}
	hugeTable := slices.Clone(goregular.TTF)
	copy(hugeTable[12+12:], fonttest.Words(0xffff, 0xfff0))
	for name, c := range map[string]struct {
		file *fstest.MapFile
		want string
	}{
		"gone.ttf":     {nil, "does not exist"},
		".":            {nil, ""},
		"empty.ttf":    {&fstest.MapFile{}, "not a TrueType"},
		"web.woff2":    {&fstest.MapFile{Data: []byte("wOF2 and then some more")}, "not a TrueType"},
		"header.ttf":   {&fstest.MapFile{Data: goregular.TTF[:40]}, "directory runs past"},
		"cut.ttf":      {&fstest.MapFile{Data: goregular.TTF[:3000]}, "table runs past"},
		"huge.ttf":     {&fstest.MapFile{Data: hugeTable}, "table runs past"},
		"no-cmap.ttf":  {damaged(func(t fonttest.Tables) { delete(t, "cmap") }), "cmap"},
		"no-glyf.ttf":  {damaged(func(t fonttest.Tables) { delete(t, "glyf"); delete(t, "loca") }), "outlines"},
		"glyf.ttf":     {damaged(func(t fonttest.Tables) { t["glyf"] = t["glyf"][:5000] }), "damaged"},
		"hmtx.ttf":     {damaged(func(t fonttest.Tables) { t["hmtx"] = t["hmtx"][:10] }), "hmtx"},
		"hhea.ttf":     {damaged(func(t fonttest.Tables) { delete(t, "hhea") }), "hhea"},
		"gsub.ttf":     {damaged(func(t fonttest.Tables) { t["GSUB"] = fonttest.Words(1, 0, 10, 10, 12, 0, 3, 999) }), "GSUB"},
		"circular.ttf": {damaged(func(t fonttest.Tables) { composite(t, 'A', 'A', 1) }), "contains itself"},
		"nested.ttf": {damaged(func(t fonttest.Tables) {
			for r := 'A'; r < 'T'; r++ {
				composite(t, r, r+1, 5)
			}
		}), "other glyphs"},
	} {
		files := fstest.MapFS{}
		if c.file != nil {
			files[name] = c.file
		}
		if _, err := asset.New(files).Font(name); err == nil || !strings.Contains(err.Error(), `"`+name+`"`) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, c.want)
		}
	}
}

// useFont loads a font, and shapes and rasterises a text with it.
func useFont(data []byte, run asset.Run) error {
	l := asset.New(fstest.MapFS{"f.ttf": {Data: data}})
	f, err := l.Font("f.ttf")
	if err != nil {
		return err
	}
	if f, err = l.Instance(f, asset.Variations{"wght": 650}); err != nil {
		return err
	}
	glyphs, err := f.Shape(nil, run)
	for _, g := range glyphs {
		if _, err := l.Glyph(f, g.ID, fixed.I(20), 0); err != nil {
			return err
		}
	}
	return err
}

var mutations = flag.Int("mutations", 100, "the damaged copies of each font to try")

func TestRandomDamageNeverPanics(t *testing.T) {
	arabic, hindi := []rune("لا إِلَه مرحبا"), []rune("किताब क्षत्रिय")
	for name, c := range map[string]struct {
		font func(testing.TB) []byte
		run  asset.Run
	}{
		"kerned":   {func(testing.TB) []byte { return fonttest.Kerned() }, latin("AVé fi")},
		"variable": {func(t testing.TB) []byte { return fonttest.Read(t, fonttest.RobotoFlex(t)) }, latin("AVé fi")},
		"Arabic": {
			func(t testing.TB) []byte { return fonttest.Read(t, fonttest.NotoArabic) },
			asset.Run{Text: arabic, To: len(arabic), Script: language.Arabic, RightToLeft: true},
		},
		"Hindi": {
			func(t testing.TB) []byte { return fonttest.Read(t, fonttest.NotoDevanagari) },
			asset.Run{Text: hindi, To: len(hindi), Script: language.Devanagari},
		},
	} {
		t.Run(name, func(t *testing.T) {
			font, random, refused := c.font(t), rand.New(rand.NewPCG(1, 2)), 0
			must.OK(t, useFont(font, c.run))
			for range *mutations {
				data := slices.Clone(font)
				// Damage a table's directory entry, or the table itself, mostly near the start where its counts and offsets are.
				entry := data[12+16*random.IntN(int(data[5])):][:16]
				target := data[binary.BigEndian.Uint32(entry[8:]):][:binary.BigEndian.Uint32(entry[12:])]
				if random.IntN(10) == 0 {
					target = entry
				}
				for range 1 + random.IntN(8) {
					target[random.IntN(min(len(target), 16<<random.IntN(14)))] = byte(random.Uint32())
				}
				if err := useFont(data, c.run); err != nil {
					if refused++; !strings.Contains(err.Error(), `"f.ttf"`) {
						t.Errorf("the error does not name the file: %v", err)
					}
				}
			}
			if refused == 0 {
				t.Error("no damage was noticed")
			}
		})
	}
}

func TestGlyphsMatchThoseOfTheOpenTypePackage(t *testing.T) {
	l := asset.New(nil)
	f := must.Get(l.Font(""))
	face := must.Get(opentype.NewFace(must.Get(opentype.Parse(goregular.TTF)), &opentype.FaceOptions{Size: 24, DPI: 72}))
	for _, r := range "Agé@ß" {
		want := image.NewAlpha(image.Rect(-40, -40, 40, 40))
		(&font.Drawer{Dst: want, Src: image.Opaque, Face: face, Dot: fixed.Point26_6{X: 16}}).DrawString(string(r))
		g := must.Get(l.Glyph(f, must.Get(f.Glyph(r)), fixed.I(24), 16))
		got := g.Page.Image.SubImage(g.Rect).(*image.RGBA)
		for i, alpha := range want.Pix {
			p := image.Pt(i%80-40, i/80-40).Sub(g.Offset).Add(g.Rect.Min)
			// The package cuts curves more coarsely.
			if diff := int(got.RGBAAt(p.X, p.Y).A) - int(alpha); diff < -48 || diff > 48 {
				t.Fatalf("%c: pixel %d is off by %d", r, i, diff)
			}
		}
	}
}
