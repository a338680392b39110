package ui_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

func cell(name string, width, height float32) ui.Element {
	return ui.Column().Named(name).Width(width).Height(height)
}

func TestLayout(t *testing.T) {
	a, x := cell("a", 40, 20), cell("x", 30, 10)
	set := func(e ui.Element, l ui.Layout) ui.Element { return e.Set(func(w *ui.Widget) { w.Layout = l }) }
	for name, test := range map[string]struct {
		root ui.Element
		want [4]float32 // x's left, top, width and height
	}{
		"the middle":        {x, [4]float32{305, 175, 30, 10}},
		"a corner":          {x.At(ui.BottomRight), [4]float32{600, 340, 30, 10}},
		"an edge":           {x.At(ui.Top), [4]float32{305, 10, 30, 10}},
		"an offset":         {x.At(ui.Left).Set(func(w *ui.Widget) { w.Offset = mgl32.Vec2{5, -5} }), [4]float32{15, 170, 30, 10}},
		"the whole screen":  {x.At(ui.Fill), [4]float32{0, 0, 640, 360}},
		"a root's limit":    {cell("x", 9000, 10), [4]float32{10, 175, 620, 10}},
		"gap and padding":   {ui.Column(a, x).Gap(3).Padding(7, 5).At(ui.Fill), [4]float32{7, 28, 30, 10}},
		"a row centres":     {ui.Row(a, x).At(ui.TopLeft), [4]float32{56, 15, 30, 10}},
		"grow":              {ui.Row(a.Grow(1), x.Grow(3)).Gap(0).Width(110).Align(ui.End).At(ui.TopLeft), [4]float32{60, 20, 60, 10}},
		"shrink":            {ui.Row(a, x).Gap(0).Width(35).Align(ui.Start).At(ui.TopLeft), [4]float32{30, 10, 15, 10}},
		"wrap":              {ui.Row(a, x).Wrap().Width(60).At(ui.TopLeft), [4]float32{10, 36, 30, 10}},
		"justify":           {ui.Column(a, x).Justify(ui.SpaceBetween).At(ui.Fill), [4]float32{0, 350, 30, 10}},
		"a spacer":          {ui.Row(ui.Spacer(), x).At(ui.Fill), [4]float32{610, 175, 30, 10}},
		"stretch to limits": {ui.Column(set(x, ui.Layout{MaxWidth: optional.Of(90), MinHeight: optional.Of(12)})).At(ui.Fill), [4]float32{0, 0, 90, 12}},
		"a hidden sibling":  {ui.Column(a.ShowIf(func(*system.Context) bool { return false }), x).At(ui.Fill), [4]float32{0, 0, 30, 10}},
		"an image's shape":  {ui.Image("swatch.png").Named("x").Width(64).At(ui.TopLeft), [4]float32{10, 10, 64, 32}},
		"a label wraps":     {ui.Column(ui.Label("one two three").Named("x")).Width(50).At(ui.TopLeft), [4]float32{10, 10, 50, 56}},
		"at its longest word": {ui.Row(ui.Label("a WWW b").Named("x"), set(a, ui.Layout{MinWidth: optional.Of(99)})).Width(100).At(ui.TopLeft),
			[4]float32{10, 10, 46, 56}},
	} {
		r := newRig(t)
		render.DisplayOf(r.World()).Assets = swatch(t)
		rect := r.start(ui.Menu(test.root)).find("x").Rect
		gametest.Equal(t, r.Game, name, test.want, [4]float32{rect.Min[0], rect.Min[1], rect.Size()[0], rect.Size()[1]})
	}
}

func TestBadWidgetsFailTheGameByName(t *testing.T) {
	nan := float32(math.NaN())
	for want, w := range map[string]ui.Widget{
		"Kind cannot be 99":    {Kind: 99},
		"Value is NaN":         {Value: nan},
		"Min is 2":             {Min: 2},
		"Step is -1":           {Step: -1},
		"-1 Rows":              {Rows: -1},
		"Scroll is NaN":        {Scroll: math.NaN()},
		"Width is -5":          {Layout: ui.Layout{Width: optional.Of(-5)}},
		"Gap is 1e+30":         {Layout: ui.Layout{Gap: optional.Of(1e30)}},
		"Offset's size is NaN": {Layout: ui.Layout{Offset: mgl32.Vec2{0, nan}}},
		"At Anchor(77)":        {Layout: ui.Layout{At: 77}},
		"TextSize is NaN":      {Style: ui.Style{TextSize: optional.Of(nan)}},
		"missing.png":          {Kind: ui.KindImage, Image: "missing.png"},
		"only on a button":     {Kind: ui.KindToggle, Confirm: "Sure?"},
		"only on a root":       {Flags: ui.Flags{Cancellable: true}},
		"dialog cannot be":     {Kind: ui.KindDialog},
	} {
		r := newRig(t).start(ui.Menu(ui.Column().Named("root")))
		must.Get(r.Spawn("menu", entity.Name("bad"), w, entity.ChildOf(r.find("root").ID)))
		if err := r.Step(1); err == nil || !strings.Contains(err.Error(), `"bad"`) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

func TestMisuseIsAClearError(t *testing.T) {
	nested := func(depth int) (e ui.Element) {
		for e = ui.Label("deep"); depth > 1; depth-- {
			e = ui.Column(e, ui.Label("beside"))
		}
		return e
	}
	populate := func(f func(*system.Context)) scene.Option {
		return scene.Populate(func(c *system.Context) error {
			f(c)
			return nil
		})
	}
	unlisted := ui.NewTemplate("toast", ui.Label[string])
	for want, opts := range map[string][]scene.Option{
		"":                       {ui.Menu(nested(ui.MaxDepth))},
		"nest only 64 deep":      {ui.Menu(nested(ui.MaxDepth + 3))},
		"nil pointer":            {ui.Menu(ui.Slider("Music", (*float32)(nil)))},
		"add ui.System()":        {populate(func(c *system.Context) { ui.Ask(c, "Sure?") })},
		"a Menu or a Template":   {ui.Menu(), populate(func(c *system.Context) { ui.Spawn(c, ui.Row(ui.Button("Back", ui.PopScene))) })},
		`add the template "toas`: {ui.Menu(), populate(func(c *system.Context) { unlisted.Spawn(c, "Saved") })},
		"theme: invalid widget":  {ui.Menu(nested(2)), populate(func(c *system.Context) { ui.ThemeOf(c.World()).Scale = optional.Of(0) })},
	} {
		g := game.New()
		err := errors.Join(g.AddScene(scene.New("s", opts...)), g.ActivateScene("s"), g.Step(1))
		if errors.Is(err, ui.ErrInvalid) != (want != "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAFailureToUseAWidgetSaysWhyAndListsThoseThatThereAre(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Column(ui.Label("Hello"), r.button("Same"), r.button("Same").Named("second"),
		ui.Row(r.button("Load")).EnableIf(func(*system.Context) bool { return false }))))
	const listing = `; there are: label "Hello", button "Same", button "Same" named "second", button "Load"`
	r.refuses("Nope", `no such widget: "Nope"`+listing)
	r.refuses("Same", `2 widgets are "Same", so give one a name`+listing)
	r.refuses("Load", `the button "Load" is disabled`+listing)
	r.refuses("Hello", `the label "Hello" takes no input`+listing)
	if err := r.find("second").Set(r.EventBus(), 1); !errors.Is(err, ui.ErrInvalid) {
		t.Errorf("setting a button gave %v", err)
	}
}

func TestScripts(t *testing.T) { gametest.RunScripts(t, "testdata/scripts") }

func TestSettingAWidgetToNaNFailsTheGame(t *testing.T) {
	r := newRig(t).start(ui.Menu(ui.Choice("Level", 0, "Easy")))
	must.OK(t, eventbus.Post(r.EventBus(), ui.SetValue{Widget: r.find("Level").ID, Value: float32(math.NaN())}))
	if err := r.Step(1); !errors.Is(err, ui.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
