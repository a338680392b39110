package ui_test

import (
	"image"
	"strings"
	"testing"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

// samePixels reports whether two pictures agree in a rectangle.
func samePixels(a, b *image.RGBA, within image.Rectangle) bool {
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if a.RGBAAt(x, y) != b.RGBAAt(x, y) {
				return false
			}
		}
	}
	return true
}

func TestLongTextStaysOutOfTheValueAndInsideTheWidget(t *testing.T) {
	long := strings.Repeat("Lautstärke der Musik ", 3)
	rows := func(row string) ui.Element {
		return ui.Of(ui.Widget{Kind: ui.KindVirtualList, Options: []string{row, row, row}})
	}
	// Each widget is 300 wide, at the left margin of 10. From the column clearFrom on, its middle must look as it does with a short text.
	for name, c := range map[string]struct {
		build     func(text string) ui.Element
		clearFrom int
	}{
		"a slider":          {func(s string) ui.Element { return ui.Slider(s, 0.5) }, 311},
		"a toggle":          {func(s string) ui.Element { return ui.Toggle(s, true) }, 262},
		"a choice":          {func(s string) ui.Element { return ui.Choice(s, 0, "Easy") }, 290},
		"a choice's option": {func(s string) ui.Element { return ui.Choice("Level", 0, s) }, 290},
		"a field":           {func(s string) ui.Element { return ui.TextField(s, "") }, 175},
		"a rebinding row":   {func(s string) ui.Element { return ui.Rebind(s, "pause") }, 290},
		"a row's left part": {func(s string) ui.Element { return rows(s + "\t12345") }, 245},
	} {
		t.Run(name, func(t *testing.T) {
			shot := func(text string) *image.RGBA {
				return newRig(t).start(ui.HUD(c.build(text).Width(300).Height(101).At(ui.TopLeft))).screenshot()
			}
			if !samePixels(shot("x"), shot(long), image.Rect(c.clearFrom, 54, 640, 66)) {
				t.Error("the long text is drawn over the value, or outside the widget")
			}
		})
	}
}

func TestALongCaptionMakesItsRowTallerOnANarrowScreen(t *testing.T) {
	r := newRig(t)
	render.DisplayOf(r.World()).Resolution = image.Pt(390, 844)
	r.start(ui.Menu(ui.Panel(ui.Slider("Music", 0).Named("short"), ui.Row(ui.Slider(strings.Repeat("Lautstärke der Musik ", 3), 0).Named("long")))))
	if short, long := r.find("short").Rect, r.find("long").Rect; long.Max[0] > short.Max[0]+0.5 || long.Size()[1] <= short.Size()[1] {
		t.Errorf("the long row is at %v, and the short one at %v", long, short)
	}
}
