package asset_test

import (
	"image"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/fonttest"
	"github.com/diorama/diorama/internal/testing/must"
)

func TestAFontGivesAdvancesAndKerningInEms(t *testing.T) {
	f := must.Get(asset.New(fstest.MapFS{"f.ttf": {Data: must.Get(fonttest.Kerned())}}).Font("f.ttf"))
	a, v := must.Get(f.Letter('A')), must.Get(f.Letter('V'))
	if a.Advance != fonttest.Advance || f.Kern(a, v) != -0.25 || f.Kern(v, a) != 0 {
		t.Errorf("A advances %v, AV kerns %v and VA %v", a.Advance, f.Kern(a, v), f.Kern(v, a))
	}
}

func TestABadFontIsAnErrorThatNamesIt(t *testing.T) {
	l := asset.New(fstest.MapFS{"cut.ttf": {Data: goregular.TTF[:3000]}, "empty.ttf": {}})
	for _, name := range []string{"cut.ttf", "empty.ttf", "gone.ttf", "."} {
		if _, err := l.Font(name); err == nil || !strings.Contains(err.Error(), `"`+name+`"`) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestGlyphsMatchThoseOfTheOpenTypePackage(t *testing.T) {
	l := asset.New(nil)
	f := must.Get(l.Font(""))
	face := must.Get(opentype.NewFace(must.Get(opentype.Parse(goregular.TTF)), &opentype.FaceOptions{Size: 24, DPI: 72}))
	for _, r := range "Agé@ß" {
		want := image.NewAlpha(image.Rect(-40, -40, 40, 40))
		(&font.Drawer{Dst: want, Src: image.Opaque, Face: face, Dot: fixed.Point26_6{X: 16}}).DrawString(string(r))
		g := must.Get(l.Glyph(f, must.Get(f.Letter(r)), fixed.I(24), 16))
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
