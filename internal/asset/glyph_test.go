package asset_test

import (
	"image"
	"image/draw"
	"slices"
	"testing"

	"golang.org/x/image/math/fixed"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/testing/must"
)

// glyphUser draws large glyphs, and watches the pages that they come on.
type glyphUser struct {
	*asset.Library
	pages []*asset.Page
}

// draw returns a W at the nth size from the largest down. Each takes about 400 KB.
func (u *glyphUser) draw(n int, shift fixed.Int26_6) asset.Glyph {
	f := must.Get(u.Font(""))
	g := must.Get(u.Glyph(f, must.Get(f.Glyph('W')), fixed.I(asset.MaxGlyphSize)-fixed.Int26_6(n), shift))
	if !slices.Contains(u.pages, g.Page) {
		u.pages = append(u.pages, g.Page)
	}
	return *g
}

// frame draws the first count sizes.
func (u *glyphUser) frame(count int, shift fixed.Int26_6) (glyphs []asset.Glyph) {
	u.NextFrame()
	for n := range count {
		glyphs = append(glyphs, u.draw(n, shift))
	}
	return glyphs
}

// held returns the bytes of the pages that have not been freed.
func (u *glyphUser) held() (bytes int) {
	for _, p := range u.pages {
		if p.Image != nil {
			bytes += len(p.Image.Pix)
		}
	}
	return bytes
}

func pixelsOf(g asset.Glyph) []byte {
	out := image.NewRGBA(g.Rect.Inset(-1))
	draw.Draw(out, out.Rect, g.Page.Image, out.Rect.Min, draw.Src)
	return out.Pix
}

func TestGlyphsThatFramesKeepUsingAreDrawnOnce(t *testing.T) {
	for name, c := range map[string]struct {
		period int
		frame  func(u *glyphUser, i int) []asset.Glyph
	}{
		"standing still":              {1, func(u *glyphUser, _ int) []asset.Glyph { return u.frame(50, 0) }},
		"moving through subpixels":    {4, func(u *glyphUser, i int) []asset.Glyph { return u.frame(12, fixed.Int26_6(i%4*16)) }},
		"blinking every other second": {120, func(u *glyphUser, i int) []asset.Glyph { return u.frame(50*(1-i/60%2), 0) }},
	} {
		t.Run(name, func(t *testing.T) {
			u := &glyphUser{Library: asset.New(nil)}
			var first [][]asset.Glyph
			for i := range c.period {
				first = append(first, c.frame(u, i))
			}
			if u.held() <= 16<<20 {
				t.Fatalf("%d bytes of glyphs are too few to test with", u.held())
			}
			for i := range 500 {
				if !slices.Equal(c.frame(u, i), first[i%c.period]) {
					t.Fatalf("frame %d drew its glyphs again", c.period+i)
				}
			}
		})
	}
}

func TestGlyphsThatComeAndGoTakeBoundedMemoryAndSpareTheRest(t *testing.T) {
	u := &glyphUser{Library: asset.New(nil)}
	first := u.draw(0, 0)
	want := pixelsOf(first)
	for n := range 100 {
		u.NextFrame()
		u.draw(1+n, 0)
		if still := u.draw(0, 0); !slices.Equal(pixelsOf(still), want) || still.Offset != first.Offset {
			t.Fatalf("in frame %d the glyph that stays has changed", n)
		}
		if u.held() > 2*asset.GlyphBytes {
			t.Fatalf("in frame %d the pages hold %d bytes", n, u.held())
		}
	}
	if first.Page.Image != nil {
		t.Error("the first page is still kept")
	}
}

func TestTheGlyphsOfABusySceneAreFreedAfterIt(t *testing.T) {
	u := &glyphUser{Library: asset.New(nil)}
	u.frame(50, 0)
	for range 300 {
		u.frame(1, 0)
	}
	if u.held() > 4<<20 {
		t.Errorf("the pages hold %d bytes for one glyph", u.held())
	}
}
