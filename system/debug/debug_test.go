package debug_test

import (
	"errors"
	"image"
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/debug"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

func at(x, y float32) transform.Transform2d { return transform.Transform2d{Position: mgl32.Vec2{x, y}} }

// yard has one of each thing that is drawn. A ray is cast in its first tick only.
func yard(c *system.Context) (err error) {
	for _, components := range [][]any{
		{at(0, -60), collision.Collider{Shape: collision.Box(200, 20)}},
		{at(-50, -42), collision.Collider{Shape: collision.Box(16, 16)}, collision.Body{}, motion.Velocity{}},
		{at(60, 0), collision.Collider{Shape: collision.Box(40, 8), OneWay: true}},
		{at(-60, 40), collision.Collider{Shape: collision.Circle(20), Sensor: true}},
		{at(-30, 40), collision.Collider{Shape: collision.Capsule(mgl32.Vec2{0, -20}, mgl32.Vec2{0, 20}, 15)}},
		{at(100, 60), collision.Collider{Shape: collision.Segment(mgl32.Vec2{}, mgl32.Vec2{20, 20})}},
	} {
		_, spawnErr := c.Spawn(components...)
		err = errors.Join(err, spawnErr)
	}
	system.On(c, func(system.Computation) {
		if c.Ticks() == 1 {
			collision.SpaceOf(c).Raycast(mgl32.Vec2{20, 50}, mgl32.Vec2{20, -85}, collision.Filter{})
		}
	})
	return err
}

// shows reports whether a colour is within a pixel of a place in the world.
func shows(img *image.RGBA, x, y int, c color.RGBA) bool {
	centre := img.Rect.Max.Div(2)
	for i := range 9 {
		if img.RGBAAt(centre.X+x+i%3-1, centre.Y-y+i/3-1) == c {
			return true
		}
	}
	return false
}

func TestItDrawsCollidersContactsAndCasts(t *testing.T) {
	g := game.New()
	shoot := func(errs ...error) *image.RGBA {
		before := g.Hash()
		img, err := raster.Screenshot(g)
		if err := errors.Join(append(errs, err)...); err != nil || g.Hash() != before {
			t.Fatalf("error %v; the hash was %x and is %x", err, before, g.Hash())
		}
		return img
	}
	first := shoot(g.AddScene(scene.New("yard", scene.Populate(yard))), g.AddSystem("yard", debug.System()),
		g.AddSystem("yard", collision.System()), g.AddSystem("yard", render.System()), g.ActivateScene("yard"), g.Step(1))
	second := shoot(g.Step(1))
	off := shoot(g.EnableSystem("yard", debug.Name, false))

	green, red, yellow := color.RGBA{G: 255, A: 255}, color.RGBA{R: 255, A: 255}, color.RGBA{R: 255, G: 255, A: 255}
	for _, c := range []struct {
		what   string
		img    *image.RGBA
		x, y   int
		colour color.RGBA
		want   bool
	}{
		{"a solid's edge", first, 70, -50, green, true},
		{"a solid's inside", first, 70, -60, green, false},
		{"a capsule's end", first, -30, 75, green, true},
		{"a capsule's side", first, -15, 40, green, true},
		{"a segment", first, 110, 70, green, true},
		{"a sensor", first, -80, 40, color.RGBA{G: 255, B: 255, A: 255}, true},
		{"a one-way platform", first, 60, 4, color.RGBA{R: 255, G: 160, A: 255}, true},
		{"a body", first, -50, -34, color.RGBA{R: 255, B: 255, A: 255}, true},
		{"its floor", first, -50, -50, red, true},
		{"the floor's normal", first, -50, -42, red, true},
		{"an overlap", first, -45, 40, red, true},
		{"a ray", first, 20, 0, yellow, true},
		{"the ray past its hit", first, 20, -60, yellow, false},
		{"an old ray", second, 20, 0, yellow, false},
		{"an edge, switched off", off, 70, -50, green, false},
	} {
		if got := shows(c.img, c.x, c.y, c.colour); got != c.want {
			t.Errorf("%s: drawn is %v", c.what, got)
		}
	}
}
