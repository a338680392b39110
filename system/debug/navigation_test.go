package debug_test

import (
	"image/color"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/debug"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

func TestItDrawsTheNavigationGridAndRoutes(t *testing.T) {
	g := game.New(game.Scenes(scene.New("yard", scene.Systems(navigation.System(), render.System(), debug.Navigation()),
		scene.Entity(at(0, 0), collision.Collider{Shape: collision.Box(16, 64)}),
		scene.Entity(at(-80, 0), navigation.Agent{Radius: 8, Goal: optional.XY(80, 0)}))))
	must.OK(t, g.Step(3))
	before := g.Hash()
	img, err := raster.Screenshot(g)
	must.OK(t, err)
	yellow, middle := color.RGBA{R: 255, G: 255, A: 255}, img.Rect.Max.Div(2)
	if wall, open := img.RGBAAt(middle.X, middle.Y), img.RGBAAt(middle.X+30, middle.Y); wall.R <= open.R {
		t.Errorf("a wall is %v, and open ground %v", wall, open)
	}
	if !shows(img, -88, 0, yellow) || !shows(img, 80, 0, yellow) || shows(img, 0, 0, yellow) || g.Hash() != before {
		t.Error("the agent or its route is not drawn as it should be, or the game has changed")
	}
}
