package debug

import (
	"math"

	"github.com/diorama/diorama/system/internal/half"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// NavigationName is the name of the system that [Navigation] returns.
const NavigationName = "debug-navigation"

var (
	blockedColour = render.RGBA(255, 0, 0, 96)
	costlyColour  = render.RGBA(255, 160, 0, 96)
	statusColours = [...]render.Color{navigation.Idle: sensorColour, navigation.Moving: castColour, navigation.AtGoal: solidColour, navigation.NoWay: contactColour}
)

// Navigation returns a system that draws a scene's navigation grid, agents and routes. The scene needs the navigation and
// render systems. Blocked cells are red and costly ones orange. An agent is cyan when idle, yellow on its way, green at its goal and red with no way.
func Navigation() system.System { return system.New(NavigationName, setUpNavigation) }

type drawnAgents struct {
	ID     []entity.ID
	Agent  []navigation.Agent          `cache:"read"`
	Global []transform.GlobalTransform `cache:"read"`
}

func setUpNavigation(c *system.Context) error {
	c.RefusePhase()
	c = half.SimulatedOrSelf(c)
	agents := system.NewCache[drawnAgents](c)
	var route []mgl32.Vec2
	render.OnDraw(c, math.MaxFloat32, render.World, func(pen *render.Pen) {
		pen.SetSurface(render.UnlitSurface)
		if grid := navigation.GridOf(c); grid != nil {
			drawGrid(pen, grid)
		}
		for batch := range agents.Batches() {
			for i, id := range batch.ID {
				agent, at := &batch.Agent[i], batch.Global[i].Position2d()
				colour := statusColours[int(agent.Status)%len(statusColours)]
				pen.Circle(at, agent.Radius, render.Paint{Stroke: colour})
				if route = navigation.AppendRoute(append(route[:0], at), c, id); len(route) > 1 {
					pen.Polyline(route, 0, colour)
				}
			}
		}
	})
	return nil
}

// drawGrid fills each run of visible cells that have the same cost, unless they are open.
func drawGrid(pen *render.Pen, grid *navigation.Grid) {
	view, half := pen.Visible(), mgl32.Vec2{grid.CellSize / 2, grid.CellSize / 2}
	left, bottom := grid.CellAt(view.Min)
	right, top := grid.CellAt(view.Max)
	right = min(right, grid.Width-1)
	for y := max(bottom, 0); y <= min(top, grid.Height-1); y++ {
		for x := max(left, 0); x <= right; x++ {
			first, cost := x, grid.At(x, y)
			for x < right && grid.At(x+1, y) == cost {
				x++
			}
			paint := render.Paint{Fill: costlyColour}
			if cost == navigation.Blocked {
				paint.Fill = blockedColour
			}
			if cost != navigation.Open {
				pen.Rect(render.Rect{Min: grid.Center(first, y).Sub(half), Max: grid.Center(x, y).Add(half)}, paint)
			}
		}
	}
}
