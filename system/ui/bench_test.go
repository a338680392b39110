package ui_test

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

// onScreen returns a function that runs a tick of a scene and builds its draw list, at 1920 by 1080.
func onScreen(tb testing.TB, textSize float32, menu scene.Option) (g *game.Game, frame func() *render.List) {
	g = game.New()
	display, theme := render.DisplayOf(g.World()), ui.ThemeOf(g.World())
	display.Resolution = image.Pt(1920, 1080)
	theme.Scale, theme.TextSize, theme.Padding, theme.Gap = optional.Of(1), textSize, textSize/3, textSize/8
	must.OK(tb, g.AddScene(scene.New("s", scene.Systems(render.System()), menu)), g.ActivateScene("s"))
	frame = func() *render.List { return must.Get(display.Draw(g, time.Second/60+1)) }
	for range 3 {
		frame()
	}
	return g, frame
}

// grid returns so many widgets in rows, all on the screen: buttons, labels and bars, of which the first is given.
func grid(tb testing.TB, count int, first ui.Element) (g *game.Game, frame func() *render.List) {
	columns := int(math.Sqrt(float64(count)) * 0.8)
	var rows []ui.Element
	for made := 1; made < count; made += columns + 1 {
		var cells []ui.Element
		for i := range columns {
			text := strconv.Itoa(made + i)
			cells = append(cells, [...]ui.Element{ui.Button(text, nil), ui.Label(text), ui.Button(text, nil), ui.Bar(0.5)}[i%4].Width(1700/float32(columns)))
		}
		if rows == nil {
			cells[0] = first.Named("first")
		}
		rows = append(rows, ui.Row(cells...))
	}
	g, frame = onScreen(tb, float32(350/columns), ui.Menu(ui.Column(rows...).With(ui.Button("last", nil)).Named("grid")))
	must.Get(gametest.Widget(tb, g, "last").Reach())
	return g, frame
}

func ticks(c *system.Context) uint64 { return c.Ticks() }

func TestAFrameAtRestAllocatesNothingAndTakesFewBatches(t *testing.T) {
	_, frame := grid(t, 1000, ui.Labelf("%d", func(*system.Context) int { return 1000 }))
	if allocations := testing.AllocsPerRun(20, func() { frame() }); allocations > 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
	textures, quads := 0, 0
	var last *render.Texture
	for _, b := range frame().Batches {
		if quads += len(b.Quads); b.Texture != last {
			textures, last = textures+1, b.Texture
		}
	}
	if textures > 2 || quads < 5000 {
		t.Errorf("%d quads change texture %d times", quads, textures)
	}
}

func BenchmarkFrame(b *testing.B) {
	run := func(name string, build func(*testing.B) (*game.Game, func() *render.List), each func(*game.Game)) {
		b.Run(name, func(b *testing.B) {
			g, frame := build(b)
			b.ReportAllocs()
			for b.Loop() {
				each(g)
				frame()
			}
		})
	}
	rest, counter := func(*game.Game) {}, ui.Labelf("%d", ticks)
	run("no widgets", func(b *testing.B) (*game.Game, func() *render.List) { return onScreen(b, 14, ui.Menu()) }, rest)
	run("one changing label alone", func(b *testing.B) (*game.Game, func() *render.List) { return onScreen(b, 14, ui.Menu(ui.Row(counter))) }, rest)
	for _, count := range []int{1000, 10_000} {
		with := func(first ui.Element) func(*testing.B) (*game.Game, func() *render.List) {
			return func(b *testing.B) (*game.Game, func() *render.List) { return grid(b, count, first) }
		}
		run(fmt.Sprint(count, " at rest"), with(ui.Label("0")), rest)
		run(fmt.Sprint(count, " with one changing label"), with(counter), rest)
		run(fmt.Sprint(count, " under a moving mouse"), with(ui.Label("0")), func(g *game.Game) {
			must.OK(b, eventbus.Post(g.EventBus(), input.CursorMoved{Position: mgl32.Vec2{float32(g.Engine().Tick() * 7 % 1920), 540}}))
		})
		run(fmt.Sprint(count, " with one spawned or removed"), with(ui.Label("0")), func(g *game.Game) {
			if id, found := g.World().Named("toast"); found {
				must.OK(b, g.RemoveEntity(id))
			} else {
				must.Get(g.Spawn("s", entity.Name("toast"), ui.Widget{Kind: ui.KindLabel, Text: "Saved"}))
			}
		})
	}
	for _, count := range []int{100, 100_000} {
		names := make([]string, count)
		for i := range names {
			names[i] = fmt.Sprint("Player ", 100_000+i)
		}
		list := func(b *testing.B) (*game.Game, func() *render.List) {
			return onScreen(b, 16, ui.Menu(ui.VirtualList(count, func(_ *system.Context, i int) string { return names[i] }).Height(500).Named("list")))
		}
		run(fmt.Sprint("list of ", count, " at rest"), list, rest)
		run(fmt.Sprint("list of ", count, " scrolling"), list, func(g *game.Game) {
			id, _ := g.World().Named("list")
			entity.Get[ui.Widget](g.World(), id).Scroll = float64(count*10) + float64(g.Engine().Tick()%100*5)
		})
	}
}
