package text_test

import (
	"encoding/json"
	"math"
	"os/exec"
	"testing"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/fonttest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render/internal/text"
)

// hbGlyph is a glyph as hb-shape prints it, in font units.
type hbGlyph struct {
	G          asset.GlyphID
	DX, DY, AX float64
}

// hbShape shapes one run, whose script and direction hb-shape guesses.
func hbShape(t *testing.T, font, run string, o text.Options) (glyphs []hbGlyph) {
	if _, err := exec.LookPath("hb-shape"); err != nil {
		t.Skip("hb-shape, from Debian's libharfbuzz-bin, is not installed")
	}
	command := exec.Command("hb-shape", "--output-format=json", "--no-glyph-names", "--shapers=ot",
		"--variations="+o.Variations, "--text="+run, font)
	if command.Env = []string{"LC_ALL=C.UTF-8"}; o.Language != "" {
		command.Args = append(command.Args, "--language="+o.Language)
	}
	must.OK(t, json.Unmarshal(must.Get(command.Output()), &glyphs))
	return glyphs
}

func TestShapedTextAgreesWithHarfBuzz(t *testing.T) {
	const robotoFlex = "" // its path is found when it is needed
	for name, c := range map[string]struct {
		font       string
		unitsPerEm float64
		value      string
		runs       []string // from left to right, if there are several
		options    text.Options
	}{
		"Latin":            {font: fonttest.NotoSans, unitsPerEm: 1000, value: "AVATAR Toffee, fine office; q\u0323\u0307 Vie\u0323\u0302t"},
		"Russian":          {font: fonttest.NotoSans, unitsPerEm: 1000, value: "Гавань Тагил"}, // kerned only with the workaround in asset.newShaper
		"Serbian":          {font: fonttest.NotoSans, unitsPerEm: 1000, value: "бгдпт", options: text.Options{Language: "sr"}},
		"Thai":             {font: fonttest.NotoThai, unitsPerEm: 1000, value: "ที่นี่ น้ำ ปู่ ญู"},
		"Hindi":            {font: fonttest.NotoDevanagari, unitsPerEm: 1000, value: "कि हिन्दी क्षत्रिय र्कि क्\u200dष"},
		"Arabic":           {font: fonttest.NotoArabic, unitsPerEm: 1000, value: "السَّلَامُ عَلَيْكُمْ می\u200cخواهم"},
		"Arabic and 123":   {font: fonttest.NotoArabic, unitsPerEm: 1000, value: "لديك 123 نقطة", runs: []string{" نقطة", "123", "لديك "}},
		"Hebrew":           {font: fonttest.NotoHebrew, unitsPerEm: 1000, value: "שָׁלוֹם עוֹלָם"},
		"Chinese":          {font: fonttest.MicroHei, unitsPerEm: 2048, value: "一二三四五「六七八」，你好。"},
		"Chinese, Zen Hei": {font: fonttest.ZenHei, unitsPerEm: 1024, value: "游戏 AV 开始", runs: []string{"游戏 ", "AV ", "开始"}},
		"variable":         {font: robotoFlex, unitsPerEm: 2048, value: "AVATAR office $"},
		"variable, varied": {font: robotoFlex, unitsPerEm: 2048, value: "AVATAR office $", options: text.Options{Variations: "wght=850,wdth=60"}},
	} {
		t.Run(name, func(t *testing.T) {
			if c.font == robotoFlex {
				c.font = fonttest.RobotoFlex(t)
			}
			if c.runs == nil {
				c.runs = []string{c.value}
			}
			l := layOut(installed(t, c.font), c.value, 0, c.options)
			near := func(ems float32, units float64) bool { return math.Abs(float64(ems)*c.unitsPerEm-units) < 0.05 }
			space, got, x := hbShape(t, c.font, " ", c.options)[0].G, l.Glyphs, 0.0
			for _, run := range c.runs {
				for _, want := range hbShape(t, c.font, run, c.options) {
					if want.G != space {
						if want.G == 0 || len(got) == 0 || got[0].ID != want.G || !near(got[0].X, x+want.DX) || !near(got[0].Y, want.DY) {
							t.Fatalf("at %v units hb-shape has %+v, and the layout goes on with %+v", x, want, got)
						}
						got = got[1:]
					}
					x += want.AX
				}
			}
			if len(got) > 0 || !near(l.Width, x) {
				t.Errorf("the layout has %d more glyphs, and is %v ems wide for %v units", len(got), l.Width, x)
			}
		})
	}
}
