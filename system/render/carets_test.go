package render_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/diorama/diorama/internal/asset/fonttest"
	"github.com/diorama/diorama/internal/base/grapheme"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// monoCarets measures a text in a font whose every character is one unit wide, from the top left corner of its box.
func (r *rig) monoCarets(t render.Text) *render.Carets {
	r.files["mono.ttf"] = &fstest.MapFile{Data: gomono.TTF}
	t.Font, t.Size, t.Anchor = "mono.ttf", optional.Of(1/fonttest.Advance), vec{-0.5, 0.5}
	c, err := r.d.Carets(t)
	r.ok(err)
	return c
}

func whole(x float32) int { return int(math.Round(float64(x))) }

func TestCaretsStandBetweenCharacters(t *testing.T) {
	type place struct{ column, line int }
	for name, c := range map[string]struct {
		text render.Text
		want []place // for each boundary
	}{
		"an empty text":           {render.Text{}, []place{{0, 0}}},
		"spaces at the end count": {render.Text{Value: "a  "}, []place{{0, 0}, {1, 0}, {2, 0}, {3, 0}}},
		"an accent has no place":  {render.Text{Value: "e\u0301x"}, []place{{0, 0}, {1, 0}, {2, 0}}},
		"nor a control character": {render.Text{Value: "a\x01b"}, []place{{0, 0}, {1, 0}, {1, 0}, {2, 0}}},
		"spans follow the value":  {render.Text{Value: "a", Spans: render.Spans(render.Span{Value: "é"})}, []place{{0, 0}, {1, 0}, {2, 0}}},
		"paragraphs":              {render.Text{Value: "a\n\nb\r\n"}, []place{{0, 0}, {1, 0}, {0, 1}, {0, 2}, {1, 2}, {0, 3}}},
		"wrapped and aligned":     {render.Text{Value: "ab c", Wrap: optional.Of(3), Align: render.AlignRight}, []place{{1, 0}, {2, 0}, {3, 0}, {2, 1}, {3, 1}}},
		"right to left":           {render.Text{Value: "אב "}, []place{{2, 0}, {1, 0}, {0, 0}, {-1, 0}}},
		"Hebrew within English":   {render.Text{Value: "aאבגb"}, []place{{0, 0}, {1, 0}, {3, 0}, {2, 0}, {4, 0}, {5, 0}}},
		"Hebrew after English":    {render.Text{Value: "aאב"}, []place{{0, 0}, {1, 0}, {2, 0}, {3, 0}}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			carets, text := r.monoCarets(c.text), c.text.Value
			for _, s := range c.text.Spans.All() {
				text += s.Value
			}
			var got []place
			for _, offset := range grapheme.Boundaries(text) {
				at := carets.At(offset)
				got = append(got, place{whole(at.Min.X()), whole(-at.Max.Y() / at.Size().Y())})
				if nearest := carets.Nearest(at.Min.Add(at.Max).Mul(0.5).Add(vec{0.4, 0.3})); carets.At(nearest) != at {
					t.Errorf("a click beside offset %d gives %d", offset, nearest)
				}
			}
			r.wantEqual("carets", got, c.want)
		})
	}
}

func TestASelectionOfMixedDirectionsHasSeveralRectangles(t *testing.T) {
	r := newRig(t)
	var got [][2]int
	for _, rect := range r.monoCarets(render.Text{Value: "abאבגc"}).Selection(len("abאב"), 0) {
		got = append(got, [2]int{whole(rect.Min.X()), whole(rect.Max.X())})
	}
	r.wantEqual("rectangles", got, [][2]int{{0, 2}, {3, 5}})
}

func TestACaretCanStandInsideALigature(t *testing.T) {
	r := newRig(t)
	r.install("noto.ttf", fonttest.NotoSans)
	text := render.Text{Value: "fi", Font: "noto.ttf"}
	r.add(at(0, 0), text)
	r.wantEqual("glyphs", len(r.draw(0)), 1)
	carets, err := r.d.Carets(text)
	r.ok(err)
	r.wantEqual("the caret between f and i", carets.At(1).Min.X(), float32(0))
}

func TestTheSelectionOfARandomLineCoversItsBox(t *testing.T) {
	pieces := []string{"a", "1", " ", "\t", "\u0301", "\u200d", "👩", "ש", "ب", "\x01", "\xff", "\u00ad", "\u2067", "\u2069"}
	random, r := rand.New(rand.NewPCG(3, 4)), newRig(t)
	for range 500 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		line := render.Text{Value: text.String() + "."}
		carets, err := r.d.Carets(line)
		box, measureErr := r.d.Measure(line)
		r.ok(err, measureErr)
		if rects := carets.Selection(-1, 99); len(rects) != 1 || !rects[0].Size().ApproxEqualThreshold(box.Size(), 1e-3) {
			t.Fatalf("%+q is selected as %v, and its box is %v", line.Value, rects, box)
		}
		r.monoCarets(render.Text{Value: line.Value + "\n" + text.String(), Wrap: optional.Of(2)}).Nearest(vec{})
	}
}
