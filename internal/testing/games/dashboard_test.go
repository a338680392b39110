package games

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// dashboard is the control room of a management game: 100 panels, each with 4 texts and 20 shapes. A panel's
// reading changes on every tick, and its status and graph twice a second. Tweens move 6 of its shapes.
func dashboard(size scale) []scene.Option {
	r := controlRoom{panels: size.count(100), columns: size.length(10)}
	return []scene.Option{
		scene.Populate(r.populate),
		scene.Systems(
			system.New("readings", readings), system.New("reports", reports), system.New("tweens", restartTweens),
			motion.System(), ability.System(), render.System()),
	}
}

type (
	// A Reading belongs to the text that shows it.
	Reading struct{ Value float32 }
	Panel   struct{ Reading, Status, Graph entity.ID }

	// Dashboard is the game's resource.
	Dashboard struct{ Readings, Reports, Warnings, Tweens int }
)

func dashboardCounts(w *entity.World) map[string]int {
	d := entity.Resource[Dashboard](w)
	return map[string]int{"readings": d.Readings, "reports": d.Reports, "warnings": d.Warnings, "tweens": d.Tweens}
}

const panelWidth, panelHeight = 192, 108

var (
	grey  = render.RGB(130, 140, 160)
	green = render.RGB(80, 210, 130)
	amber = render.RGB(250, 170, 50)
	blue  = render.RGB(70, 140, 240)
)

// A controlRoom holds the settings of a dashboard game.
type controlRoom struct{ panels, columns int }

func (r controlRoom) populate(c *system.Context) error {
	for i := range r.panels {
		spawnPanel(c, i, mgl32.Vec2{float32(i % r.columns * panelWidth), float32(-i / r.columns * panelHeight)})
	}
	rows := (r.panels + r.columns - 1) / r.columns
	middle := mgl32.Vec2{float32((r.columns - 1) * panelWidth / 2), float32((1 - rows) * panelHeight / 2)}
	spawn(c, at(middle), render.Camera2d{Zoom: optional.Of(min(1, 10/float32(rows)))})
	return nil
}

func spawnPanel(c *system.Context, number int, centre mgl32.Vec2) {
	panel := spawn(c, at(centre), ability.Alarm{Ticks: 25 + number%10, Repeat: true},
		render.Shape{Size: optional.XY(panelWidth-6, panelHeight-6), Radius: 8, Fill: render.RGB(30, 36, 54), Stroke: grey, Width: 1})
	part := func(x, y float32, components ...any) entity.ID {
		return spawn(c, append(components, entity.ChildOf(panel), at(mgl32.Vec2{x, y}))...)
	}
	text := func(value string, size float32) render.Text {
		return render.Text{Value: value, Size: optional.Of(size), Anchor: mgl32.Vec2{-0.5, 0}}
	}

	part(-86, 40, text(fmt.Sprintf("Reactor %d", number+1), 13))
	part(-86, -43, text("Output in the last hour", 10))
	reading := part(-86, 20, text("", 18), Reading{Value: between(c.Rand(), 100, 900)})
	status := part(36, -43, text("Starting", 10))

	for i := range 12 { // a bar chart
		bar := part(float32(7*i-83), -14, render.Shape{Size: optional.XY(5, float32(10+c.Rand().IntN(20))), Fill: blue})
		if i%3 == 0 {
			startTween(c, bar, motion.Scale)
		}
	}

	part(66, 26, render.Shape{Radius: 18, Stroke: grey, Width: 3}) // a dial and its needle
	startTween(c, part(66, 26, render.Shape{Points: []mgl32.Vec2{{16, 0}, {-3, 3}, {-3, -3}}, Fill: amber}), motion.Rotation)
	part(20, 40, render.Shape{Radius: 4, Fill: green}) // two lamps
	part(32, 40, render.Shape{Radius: 4, Fill: amber, Stroke: grey, Width: 1})

	points := make([]mgl32.Vec2, 12)
	for i := range points {
		points[i] = mgl32.Vec2{float32(7 * i), between(c.Rand(), 0, 24)}
	}
	part(47, -18, render.Shape{Size: optional.XY(82, 30), Stroke: grey, Width: 1}) // a graph's frame, line and cursor
	graph := part(8, -30, render.Shape{Points: points, Open: true, Stroke: green, Width: 1.5})
	startTween(c, part(8, -3, render.Shape{Radius: 3}), motion.Position)

	c.Fail(entity.Set(c.World(), panel, Panel{Reading: reading, Status: status, Graph: graph}))
}

// startTween sends a bar's height, a needle's angle or a cursor's position to a random value.
func startTween(c *system.Context, id entity.ID, property motion.Property) {
	w, r := c.World(), c.Rand()
	switch ticks := 20 + r.IntN(40); property {
	case motion.Scale:
		c.Fail(entity.Set(w, id, motion.ScaleTo{To: transform.Scaled(1, between(r, 0.3, 1.4)), Ticks: ticks, Ease: motion.OutCubic}))
	case motion.Rotation:
		c.Fail(entity.Set(w, id, motion.TurnTo{To: transform.Degrees(between(r, 0, 180)), Ticks: ticks, Ease: motion.OutBack}))
	default:
		c.Fail(entity.Set(w, id, motion.MoveTo{To: mgl32.Vec2{between(r, 8, 86), -3}, Ticks: ticks, Ease: motion.InOutSine}))
	}
}

func restartTweens(c *system.Context) error {
	state := entity.Resource[Dashboard](c.World())
	system.On(c, func(e motion.TweenEnded) {
		state.Tweens++
		startTween(c, e.Entity, e.Property)
	})
	return nil
}

type meters struct {
	Reading []Reading
	Text    []render.Text
}

func readings(c *system.Context) error {
	state, cache := entity.Resource[Dashboard](c.World()), system.NewCache[meters](c)
	system.On(c, func(system.Computation) {
		for b := range cache.Batches() {
			for i := range b.Reading {
				b.Reading[i].Value = mgl32.Clamp(b.Reading[i].Value+between(c.Rand(), -5, 5), 100, 900)
				b.Text[i].Value = fmt.Sprintf("%.2f MW", b.Reading[i].Value)
				state.Readings++
			}
		}
	})
	return nil
}

func reports(c *system.Context) error {
	w, state := c.World(), entity.Resource[Dashboard](c.World())
	system.On(c, func(e ability.Rang) {
		state.Reports++
		panel, _ := entity.Value[Panel](w, e.Entity)
		reading, _ := entity.Value[Reading](w, panel.Reading)

		status := entity.Get[render.Text](w, panel.Status)
		status.Value, status.Color = "Normal", green
		if reading.Value > 600 {
			status.Value, status.Color = "Overload", amber
			state.Warnings++
		}

		points := entity.Get[render.Shape](w, panel.Graph).Points
		for i := range points[1:] {
			points[i][1] = points[i+1][1]
		}
		points[len(points)-1][1] = between(c.Rand(), 0, 24)
	})
	return nil
}
