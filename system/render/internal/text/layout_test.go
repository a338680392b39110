package text_test

import (
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-text/typesetting/bidi"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/fonttest"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render/internal/text"
)

// strict returns a source of fonts that tolerates no error.
func strict(files fs.FS) text.Fonts {
	return text.Fonts{Library: asset.New(files), Tolerate: func(error) bool { return false }}
}

// installed returns a source in which the fonts at some paths have the names "0", "1" and so on.
func installed(t testing.TB, paths ...string) text.Fonts {
	files := fstest.MapFS{}
	for i, path := range paths {
		files[string(rune('0'+i))] = &fstest.MapFile{Data: fonttest.Read(t, path)}
	}
	return strict(files)
}

func mono() text.Fonts { return strict(fstest.MapFS{"0": {Data: fonttest.Kerned()}}) }

// layOut lays a text out in the font "0".
func layOut(fonts text.Fonts, value string, wrap float32, o text.Options) *text.Layout {
	key := text.Key{Text: value, Font: "0", Wrap: wrap}
	key.SetOptions(o)
	return must.Get(new(text.Cache).Layout(fonts, &key, false))
}

// visibleLines lays a text out with a span for each character, by which it tells
// where each glyph came from. It returns the characters of each line from left to right.
func visibleLines(fonts text.Fonts, value string, wrap float32, o text.Options) (lines []string) {
	var spans []renderdata.Span
	for _, r := range value {
		spans = append(spans, renderdata.Span{Value: string(r)})
	}
	o.Spans = renderdata.Spans(spans...)
	l := layOut(fonts, "", wrap, o)
	for _, line := range l.Lines {
		var b strings.Builder
		for _, g := range l.Glyphs[line.From:line.To] {
			b.WriteString(spans[g.Span].Value)
		}
		lines = append(lines, b.String())
	}
	return lines
}

// Go Mono lacks most of these scripts. Their characters get .notdef, which is one column wide too.
func TestLinesBreakWhereUnicodeAllows(t *testing.T) {
	for name, c := range map[string]struct {
		value   string
		columns float32
		want    []string
	}{
		"an opening bracket goes down":     {"一二三四五「六七八」", 6, []string{"一二三四五", "「六七八」"}},
		"a full stop does not start one":   {"一二三。四", 3, []string{"一二", "三。四"}},
		"at a zero-width space":            {"alphabet\u200bgamma", 10, []string{"alphabet", "gamma"}},
		"a zero-width space takes no room": {"alphabet\u200bgamma", 13, []string{"alphabetgamma"}},
		"at a soft hyphen":                 {"alpha\u00adbet", 6, []string{"alpha\u00ad", "bet"}},
		"an unused soft hyphen":            {"al\u00adpha\u00adbet", 8, []string{"alphabet"}},
		"a hyphen needs room":              {"al\u00adpha\u00adbet", 5, []string{"al\u00ad", "pha\u00ad", "bet"}},
		"a soft hyphen before a space":     {"ab\u00ad cd", 3, []string{"ab", "cd"}},
		"a soft hyphen at the end":         {"ab cd\u00ad", 3, []string{"ab", "cd"}},
		"not at a word joiner":             {"一二\u2060三", 2, []string{"一", "二三"}},
		"not inside a number":              {"a -1.5%", 5, []string{"a", "-1.5%"}},
		"line and paragraph separators":    {"a\u2028b\u2029c\u0085d", 0, []string{"a", "b", "c", "d"}},
		"a tab counts up to its stop":      {"a\tb c\td", 7, []string{"abc", "d"}},
		"leading spaces stay":              {"  abc", 3, []string{"a", "bc"}},
	} {
		if got := visibleLines(mono(), c.value, c.columns*fonttest.Advance, text.Options{}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestASoftHyphenAtABreakIsDrawnAsAHyphen(t *testing.T) {
	got, want := layOut(mono(), "alpha\u00adbet", 6*fonttest.Advance, text.Options{}), layOut(mono(), "alpha-\nbet", 0, text.Options{})
	if !slices.EqualFunc(got.Glyphs, want.Glyphs, samePlace) || !slices.Equal(got.Lines, want.Lines) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func samePlace(a, b text.Glyph) bool { return a.ID == b.ID && a.X == b.X && a.Y == b.Y }

func TestMixedDirectionsAreInVisualOrder(t *testing.T) {
	// Capitals stand for Hebrew letters, so that the source reads from left to right.
	hebrew := func(s string) string {
		return strings.Map(func(r rune) rune {
			if 'A' <= r && r <= 'Z' {
				return r - 'A' + 'א'
			}
			return r
		}, s)
	}
	for name, c := range map[string]struct {
		value     string
		direction bidi.Direction
		columns   float32
		want      string // without the spaces
	}{
		"right to left":                   {value: "ABC DE!", want: "!EDCBA"},
		"a number inside":                 {value: "AB 123 CD", want: "DC123BA"},
		"inside English":                  {value: "ab CD EF gh", want: "abFEDCgh"},
		"a number ends the inner phrase":  {value: "ab CD 12 gh", want: "ab12DCgh"},
		"a number inside an inner phrase": {value: "ab CD 12 EF gh", want: "abFE12DCgh"},
		"forced to the right":             {value: "ab CD!", direction: bidi.RightToLeft, want: "!DCab"},
		"forced to the left":              {value: "AB cd!", direction: bidi.LeftToRight, want: "BAcd!"},
		"an isolated name":                {value: "\u2068AB\u2069: 12", want: "BA:12"},
		"English inside an isolate":       {value: "x \u2067AB cd EF\u2069 y", want: "xFEcdBAy"},
		"each paragraph by itself":        {value: "AB!\ncd!", want: "!BA\ncd!"},
		"broken in the order of reading":  {value: "AB CD ef gh IJ", columns: 8, want: "efDCBA\nJIgh"},
	} {
		got := visibleLines(mono(), hebrew(c.value), c.columns*fonttest.Advance, text.Options{Direction: c.direction})
		if got := strings.Join(got, "\n"); got != hebrew(c.want) {
			t.Errorf("%s: got %+q, want %+q", name, got, hebrew(c.want))
		}
	}
}

func TestWrappedLinesAreShapedAsIfTheyStoodAlone(t *testing.T) {
	fonts := installed(t, fonttest.NotoArabic)
	const word = "سسسسسسسس" // one joined word, whose letters are wider at its end
	wrapped := layOut(fonts, word, 3, text.Options{})
	if len(wrapped.Lines) < 3 {
		t.Fatalf("there are %d lines", len(wrapped.Lines))
	}
	for i, line := range wrapped.Lines {
		got := wrapped.Glyphs[line.From:line.To]
		if alone := layOut(fonts, strings.Repeat("س", len(got)), 0, text.Options{}); !slices.EqualFunc(got, alone.Glyphs, samePlace) || line.Width > 3 {
			t.Errorf("line %d is %v wide, and has %v; alone it has %v", i, line.Width, got, alone.Glyphs)
		}
	}
}

func TestAWordTooLongForALineIsSplitBetweenSyllables(t *testing.T) {
	fonts := installed(t, fonttest.NotoThai)
	got, want := layOut(fonts, "ที่นี่ที่", 0.1, text.Options{}), layOut(fonts, "ที่\nนี่\nที่", 0, text.Options{})
	if !slices.Equal(got.Glyphs, want.Glyphs) || !slices.Equal(got.Lines, want.Lines) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachGraphemeTakesTheFirstFontThatHasIt(t *testing.T) {
	fonts := strict(fstest.MapFS{
		"0": {Data: fonttest.Kerned()}, "1": {Data: fonttest.Read(t, fonttest.NotoThai)}, "2": {Data: fonttest.Read(t, fonttest.NotoSans)},
	})
	names := map[*asset.Font]string{}
	for _, name := range []string{"0", "1", "2"} {
		names[must.Get(fonts.Library.Font(name))] = name
	}
	for value, want := range map[string]string{
		"aก1":     "010",
		"e\u0301": "0",  // Go Mono has the composed letter
		"x\u0301": "22", // and not the accent by itself
		"a一":      "00", // no font has it
	} {
		got := ""
		for _, g := range layOut(fonts, value, 0, text.Options{Fallbacks: renderdata.Fonts("1", "2")}).Glyphs {
			got += names[g.Font]
		}
		if got != want {
			t.Errorf("%q has the fonts %s, want %s", value, got, want)
		}
	}
	own, thai := must.Get(fonts.Library.Font("0")), must.Get(fonts.Library.Font("1"))
	for value, want := range map[string]float32{"a": own.LineHeight, "aก": thai.LineHeight} {
		if got := layOut(fonts, value, 0, text.Options{Fallbacks: renderdata.Fonts("1")}).LineHeight; got != want || own.LineHeight == thai.LineHeight {
			t.Errorf("the lines of %q are %v high, want %v", value, got, want)
		}
	}
}

func TestAVariableFontIsKerned(t *testing.T) {
	fonts := installed(t, fonttest.RobotoFlex(t))
	width := func(value string) float64 { return 200 * float64(layOut(fonts, value, 0, text.Options{}).Width) }
	if kern := width("AV") - width("A") - width("V"); math.Abs(kern+8.5) > 0.05 {
		t.Errorf("AV is kerned by %v at size 200, want -8.5", kern)
	}
}

func TestALongTextIsShapedABoundedNumberOfTimes(t *testing.T) {
	for name, unit := range map[string]string{
		"words": "lorem ipsum ", "one word": "m", "soft hyphens": "ab\u00ad", "Hebrew and digits": "אב 12 ", "tabs": "a\t", "accents": "\u0301",
	} {
		value := strings.Repeat(unit, 20000/len([]rune(unit)))
		// Once as a paragraph, once as lines, and again, with some overlap, where a hyphen makes a line too wide.
		if shaped := must.Get(text.ShapedChars(mono(), text.Key{Text: value, Font: "0", Wrap: 20 * fonttest.Advance})); shaped < 19000 || shaped > 4*20000 {
			t.Errorf("%s: %d characters were shaped for 20,000", name, shaped)
		}
	}
}

func TestAParagraphKeepsItsDirectionHoweverLongItIs(t *testing.T) {
	l := layOut(mono(), "א"+strings.Repeat(" abc", 3000)+"!", 0, text.Options{})
	if first := l.Glyphs[0]; len(l.Glyphs) != 9002 || !l.Lines[0].RightToLeft || uint16(first.ID) != fonttest.Glyph('!') {
		t.Errorf("there are %d glyphs, and the leftmost is %v", len(l.Glyphs), first)
	}
}

func TestOnlyTheColoursOfSpansMayChangeWithoutANewLayout(t *testing.T) {
	fonts, cache := mono(), new(text.Cache)
	layout := func(value string, c renderdata.Color) *text.Layout {
		key := text.Key{Font: "0"}
		key.SetOptions(text.Options{Spans: renderdata.Spans(renderdata.Span{Value: value, Color: c})})
		return must.Get(cache.Layout(fonts, &key, true))
	}
	if first := layout("a", renderdata.RGB(1, 2, 3)); layout("a", renderdata.RGB(4, 5, 6)) != first || layout("b", renderdata.RGB(1, 2, 3)) == first {
		t.Error("a new colour must reuse the layout, and a new value must not")
	}
}
