package light_test

import (
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

// room is a game with one scene and a white background, so a screenshot shows the light map.
type room struct {
	testing.TB
	*game.Game
	display *render.Display
	space   *collision.Space
}

func newRoom(t testing.TB, width, height int) *room {
	g := game.New(game.Seed(1))
	r := &room{TB: t, Game: g, display: render.DisplayOf(g.World())}
	r.display.Resolution, r.display.Clear = image.Pt(width, height), render.RGB(255, 255, 255)
	probe := system.New("probe", func(c *system.Context) error {
		r.space = collision.SpaceOf(c)
		return nil
	})
	must.OK(t, g.AddScene(scene.New("room", scene.Systems(probe, collision.System(), light.System(), render.System()))), g.ActivateScene("room"))
	return r
}

func (r *room) add(components ...any) entity.ID { return must.Get(r.Spawn("room", components...)) }

// look returns a function that gives the colour at a point of the world.
func (r *room) look() func(x, y int) color.RGBA {
	must.OK(r, r.Step(1))
	img := must.Get(raster.Screenshot(r))
	return func(x, y int) color.RGBA { return img.RGBAAt(img.Rect.Dx()/2+x, img.Rect.Dy()/2-1-y) }
}

func at(x, y float32) transform.Transform2d { return transform.Transform2d{Position: mgl32.Vec2{x, y}} }

// newWalls returns an empty map whose tile 1 is solid. Its image is never read, since the tests hide the map.
func newWalls(cell float32) render.Tilemap {
	return render.Tilemap{CellSize: mgl32.Vec2{cell, cell}, Tilesets: []render.Tileset{{Tiles: []render.Tile{{Solid: true}}}}}
}

func TestWhatIsLit(t *testing.T) {
	lamp := light.Light{Radius: 100, Shadows: true}
	box := collision.Collider{Shape: collision.Box(10, 10)}
	redSprite := render.Sprite{Size: optional.XY(9, 9), Tint: render.RGB(200, 0, 0)}
	with := func(change func(*light.Light)) light.Light {
		l := lamp
		change(&l)
		return l
	}
	// Each case gives the red at (50, 0), where the plain lamp gives (1 - 0.5²)² of 255.
	const lit, dark = 141, 0
	for name, c := range map[string]struct {
		want uint8
		fill func(*room)
	}{
		"no light and no ambient is daylight": {255, func(*room) {}},
		"a hidden ambient":                    {dark, func(r *room) { r.add(light.Ambient{}, entity.ChildOf(r.add(render.Visibility{Hidden: true}))) }},
		"an intensity below 0":                {dark, func(r *room) { r.add(at(0, 0), with(func(l *light.Light) { l.Intensity = optional.Of(-0.01) })) }},
		"a lamp on the lowest layer":          {lit, func(r *room) { r.add(at(0, 0), lamp, transform.DrawLayer(math.Inf(-1))) }},
		"a light in the HUD that viewports share": {255, func(r *room) {
			r.add(light.Ambient{})
			r.add(at(-90, 90), light.Light{Radius: 9}, render.ScreenAnchor{})
			r.add(at(0, 0), render.Camera2d{}, render.Viewport{})
		}},
		"an overlapping viewport has its own light": {dark, func(r *room) {
			r.add(at(0, 0), lamp)
			r.add(at(0, 0), render.Camera2d{})
			r.add(at(3000, 0), render.Camera2d{}, render.Viewport{Clear: render.RGB(255, 255, 255)})
		}},
		"an ambient alone":                  {40, func(r *room) { r.add(light.Ambient{Color: render.RGB(40, 0, 0)}) }},
		"a lamp":                            {lit, func(r *room) { r.add(at(0, 0), lamp) }},
		"a lamp out of view leaves it dark": {dark, func(r *room) { r.add(at(5000, 0), lamp) }},
		"lights add up": {lit + 40, func(r *room) {
			r.add(at(0, 0), lamp)
			r.add(light.Ambient{Color: render.RGB(40, 0, 0)})
		}},
		"an intensity of 0":   {dark, func(r *room) { r.add(at(0, 0), with(func(l *light.Light) { l.Intensity = optional.Of(0) })) }},
		"an intensity of 1.5": {lit * 3 / 2, func(r *room) { r.add(at(0, 0), with(func(l *light.Light) { l.Intensity = optional.Of(1.5) })) }},
		"half opacity":        {lit / 2, func(r *room) { r.add(at(0, 0), lamp, render.Alpha(0.5)) }},
		"a cone of 0":         {dark, func(r *room) { r.add(at(0, 0), with(func(l *light.Light) { l.Cone = optional.Of(0) })) }},
		"a cone that faces it": {lit, func(r *room) {
			r.add(at(0, 0), with(func(l *light.Light) { l.Cone = optional.Of(1) }))
		}},
		"a cone that is mirrored away": {dark, func(r *room) {
			r.add(transform.Transform2d{Scale: transform.Scaled(-1, 1)}, with(func(l *light.Light) { l.Cone = optional.Of(6) }))
		}},
		"behind a box":        {dark, func(r *room) { r.add(at(0, 0), lamp); r.add(at(20, 0), box) }},
		"in a box's own skin": {lit, func(r *room) { r.add(at(0, 0), lamp); r.add(at(50, 0), box) }},
		"behind a box, from a mirrored lamp": {dark, func(r *room) {
			r.add(transform.Transform2d{Scale: transform.Scaled(-1, 1)}, lamp)
			r.add(at(20, 0), box)
		}},
		"behind a segment": {dark, func(r *room) {
			r.add(at(0, 0), lamp)
			r.add(at(20, 0), collision.Collider{Shape: collision.Segment(mgl32.Vec2{0, 9}, mgl32.Vec2{0, -9})})
		}},
		"behind a sensor": {lit, func(r *room) {
			r.add(at(0, 0), lamp)
			r.add(at(20, 0), collision.Collider{Shape: box.Shape, Sensor: true})
		}},
		"behind a box on another layer": {lit, func(r *room) {
			r.add(at(0, 0), with(func(l *light.Light) { l.Mask = collision.Only(2) }))
			r.add(at(20, 0), box)
		}},
		"from inside a box":            {lit, func(r *room) { r.add(at(0, 0), lamp); r.add(at(1, 1), box) }},
		"behind the lamp's own parent": {lit, func(r *room) { r.add(at(-20, 0), lamp, entity.ChildOf(r.add(at(20, 0), box))) }},
		"a parent's flash does not colour it": {lit, func(r *room) {
			r.add(at(0, 0), lamp, entity.ChildOf(r.add(at(0, 0), render.ColorMatrix{})))
		}},
		"an unlit sprite beneath a lit one": {200, func(r *room) {
			r.add(light.Ambient{Color: render.RGB(0, 0, 0)})
			r.add(at(50, 0), render.Sprite{Size: optional.XY(9, 9), Tint: render.RGB(200, 0, 0)}, render.Unlit{})
			r.add(at(50, 0), render.Sprite{Size: optional.XY(9, 9)}, transform.DrawLayer(1))
		}},
		"a sprite that has become unlit": {200, func(r *room) {
			r.add(light.Ambient{Color: render.RGB(0, 0, 0)})
			id := r.add(at(50, 0), redSprite)
			r.look()
			must.OK(r, entity.Set(r.World(), id, render.Unlit{}))
		}},
		"a sprite that is no longer unlit, after one that is": {dark, func(r *room) {
			r.add(light.Ambient{Color: render.RGB(0, 0, 0)})
			r.add(at(-50, 0), redSprite, render.Unlit{})
			id := r.add(at(50, 0), redSprite, render.Unlit{})
			r.look()
			must.OK(r, entity.Remove[render.Unlit](r.World(), id))
		}},
		"the child of an unlit entity": {200, func(r *room) {
			r.add(light.Ambient{Color: render.RGB(0, 0, 0)})
			r.add(at(50, 0), redSprite, entity.ChildOf(r.add(at(0, 0), redSprite, render.Unlit{})))
		}},
		"behind a sensor on a layer of its own that has become solid": {dark, func(r *room) {
			r.add(at(0, 0), lamp)
			r.add(at(0, 60), box)
			id := r.add(at(20, 0), collision.Collider{Shape: box.Shape, Layer: collision.Only(4), Sensor: true})
			r.look()
			entity.Get[collision.Collider](r.World(), id).Sensor = false
		}},
		"the HUD": {200, func(r *room) {
			r.add(light.Ambient{Color: render.RGB(0, 0, 0)})
			r.add(at(50, 0), render.Sprite{Size: optional.XY(9, 9), Tint: render.RGB(200, 0, 0)}, render.ScreenAnchor{})
		}},
		"a backdrop that is fixed to the screen": {dark, func(r *room) {
			r.add(light.Ambient{Color: render.RGB(0, 0, 0)})
			r.add(at(50, 0), render.Sprite{Size: optional.XY(9, 9)}, render.ScreenAnchor{}, transform.DrawLayer(-1))
		}},
		"an unlit viewport": {255, func(r *room) {
			r.add(at(0, 0), lamp)
			r.add(at(0, 0), render.Camera2d{}, render.Viewport{Unlit: true})
		}},
		"a second viewport has its own light": {lit, func(r *room) {
			r.add(at(3000, 0), lamp)
			r.add(at(3000, 20), box)
			r.add(at(0, 0), lamp)
			r.add(at(0, 0), render.Camera2d{}, render.Viewport{Size: optional.XY(0.5, 1)})
			r.add(at(3050, 0), render.Camera2d{}, render.Viewport{At: mgl32.Vec2{0.5, 0}, Size: optional.XY(0.5, 1)})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoom(t, 200, 200)
			c.fill(r)
			if got := r.look()(50, 0).R; max(got, c.want)-min(got, c.want) > 3 {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}

// The collision system's ray casts are the reference: a point outside the solids is lit exactly if a ray from the light reaches it.
func TestAPointIsLitExactlyIfARayReachesIt(t *testing.T) {
	for seed := range uint64(30) {
		r, random := newRoom(t, 160, 160), rand.New(rand.NewPCG(seed, 0))
		place := func(side float32) transform.Transform2d {
			return transform.Transform2d{
				Position: mgl32.Vec2{side * (random.Float32() - 0.5), side * (random.Float32() - 0.5)}, Rotation: transform.Degrees(360 * random.Float32()),
			}
		}
		walls := newWalls(7.3)
		for range 60 {
			walls.Set(random.Int32N(20)-10, random.Int32N(20)-10, 1)
		}
		r.add([]transform.Transform2d{place(9), at(0, 0)}[seed%2], walls, collision.Collider{}, render.Visibility{Hidden: true})
		for range 12 { // they overlap each other and the tiles
			r.add(place(160), collision.Collider{Shape: collision.Box(2+40*random.Float32(), 2+8*random.Float32())})
		}
		must.OK(t, r.Step(1))
		lamp := place(60)
		for len(r.space.AtPoint(nil, lamp.Position, collision.Filter{})) > 0 {
			lamp = place(60)
		}
		r.add(lamp, light.Light{Radius: 2000, Color: render.RGB(100, 100, 100), Shadows: true})
		colorAt := r.look()
		for i := range 160 * 160 {
			x, y := i%160-80, i/160-80
			blocked, inside := 0, false
			for _, jitter := range []mgl32.Vec2{{0, 0}, {0.05, 0}, {-0.05, 0}, {0, 0.05}, {0, -0.05}} {
				point := mgl32.Vec2{float32(x) + 0.5, float32(y) + 0.5}.Add(jitter)
				if _, hit := r.space.Raycast(lamp.Position, point, collision.Filter{}); hit {
					blocked++
					inside = inside || len(r.space.AtPoint(nil, point, collision.Filter{})) > 0
				}
			}
			// A crack between two triangles would be 0, and an overlap 200.
			if got := colorAt(x, y).R; blocked == 0 && (got < 95 || got > 100) || blocked == 5 && !inside && got != 0 {
				t.Fatalf("seed %d: (%d, %d) has a light of %d, and %d of 5 rays to it are blocked", seed, x, y, got, blocked)
			}
		}
	}
}

func TestAThickWallOfTilesIsLitThroughAndEndsTheLight(t *testing.T) {
	r, walls := newRoom(t, 200, 200), newWalls(7.3)
	for i := range int32(5 * 30) {
		walls.Set(2+i%5, i/5-15, 1)
	}
	r.add(at(0.37, 0.11), walls, collision.Collider{}, render.Visibility{Hidden: true})
	r.add(at(0, 3), light.Light{Radius: 2000, Shadows: true})
	colorAt := r.look()
	for y := -60; y < 60; y++ {
		if inside, beyond := colorAt(49, y).R, colorAt(53, y).R; inside < 250 || beyond != 0 {
			t.Fatalf("at y = %d the last tile has %d, and beyond it is %d", y, inside, beyond)
		}
	}
}

func TestABadLightFailsTheFrameAndNotTheGame(t *testing.T) {
	for word, l := range map[string]light.Light{
		"Radius":    {Radius: float32(math.NaN())},
		"Cone":      {Radius: 9, Cone: optional.Of(-1)},
		"Intensity": {Radius: 9, Intensity: optional.Of(100)},
		"collision": {Radius: 9, Shadows: true},
	} {
		g := game.New()
		must.OK(t, g.AddScene(scene.New("cave", scene.Systems(light.System(), render.System()))), g.ActivateScene("cave"))
		must.Get(g.Spawn("cave", at(0, 0), l, entity.Name("torch")))
		_, err := raster.Screenshot(g)
		if !errors.Is(err, render.ErrInvalid) || !strings.Contains(err.Error(), word) || !strings.Contains(err.Error(), "torch") {
			t.Errorf("%s: got %v", word, err)
		}
		must.OK(t, g.Step(1))
	}
}
