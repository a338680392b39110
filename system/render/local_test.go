package render_test

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/debug"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// disc is a component that only a game's own drawable draws.
type disc struct{ Radius float32 }

func discs() system.System {
	return system.New("discs", func(c *system.Context) error {
		render.AddDrawable(c, render.Drawable[disc]{
			Reach: func(d *disc) (float32, error) { return d.Radius, nil },
			Draw: func(pen *render.Pen, _ *render.Placement, d *disc) {
				pen.Circle(vec{}, d.Radius, render.Paint{Fill: render.RGBA(0, 255, 0, 100)})
			},
		})
		return nil
	})
}

func TestASceneLooksTheSameWhereverItsPresentationIs(t *testing.T) {
	type options = []scene.Option
	thing := scene.Entity
	wall := thing(at(15, 0), collision.Collider{Shape: collision.Box(4, 12)})
	torch := light.Light{Radius: 40, Shadows: true}
	left, right := render.Viewport{Size: optional.XY(0.5, 1), Clear: render.RGBA(0, 0, 255, 99)}, render.Viewport{At: vec{0.5, 0}, Size: optional.XY(0.5, 1)}
	for name, test := range map[string]struct {
		systems          []system.System // they draw, and may be on either side
		simulated, local options         // the entities
	}{
		"a local camera":              {local: options{thing(at(10, 5), render.Camera2d{Zoom: optional.Of(2)})}},
		"a simulated camera":          {simulated: options{thing(at(10, 5), render.Camera2d{})}, local: options{thing(at(8, 8), numbered(9))}},
		"the local camera wins":       {simulated: options{thing(at(30, 0), render.Camera2d{Priority: -1})}, local: options{thing(at(-9, 0), render.Camera2d{})}},
		"a local 3D camera":           {simulated: options{thing(transform.Transform3d{}, numbered(7))}, local: options{thing(transform.Transform3d{Position: [3]float32{3, 0, 30}}, render.Camera3d{})}},
		"a shake":                     {local: options{thing(at(0, 0), render.Camera2d{}, render.Shake{Strength: 20, Seconds: 5})}},
		"a split screen":              {local: options{thing(at(5, 0), render.Camera2d{}, left), thing(at(-5, 0), render.Camera2d{}, right), thing(at(3, 3), numbered(9))}},
		"a simulated split screen":    {simulated: options{thing(at(5, 0), render.Camera2d{}, left)}, local: options{thing(at(3, 3), numbered(9))}},
		"a render target":             {local: options{thing(at(0, 0), render.Camera2d{}, render.Viewport{Texture: "map", Width: 16, Height: 16}), thing(at(25, 15), render.Sprite{Image: "map"})}},
		"a local clip and tiling":     {local: options{thing(at(9, 9), numbered(9), render.Tiling{}, render.ClipRect{Rect: render.Rect{Max: vec{3, 3}}})}},
		"simulated lights":            {[]system.System{light.System()}, options{wall, thing(at(0, 0), torch), thing(light.Ambient{Color: render.RGB(40, 40, 90)})}, options{thing(at(8, 8), numbered(255))}},
		"a local light casts shadows": {[]system.System{light.System()}, options{wall}, options{thing(at(0, 0), torch)}},
		"particles":                   {systems: []system.System{particles.System()}, simulated: options{thing(at(0, 0), particles.Emitter{Rate: 50, Life: particles.Between(1, 1), Sizes: []float32{4}, Speed: particles.Between(20, 40)})}},
		"a game's own drawable":       {[]system.System{discs()}, options{thing(at(9, 0), disc{9})}, options{thing(at(-9, 0), disc{5})}},
		"the debug overlay":           {systems: []system.System{debug.System()}, simulated: options{wall}},
	} {
		t.Run(name, func(t *testing.T) {
			picture := func(opts ...scene.Option) *image.RGBA {
				floor := thing(at(0, 0), render.Sprite{Size: optional.XY(50, 30), Tint: render.RGB(200, 180, 90)})
				r := rigOf(t, game.Scenes(scene.New("a", slices.Concat(options{scene.Systems(collision.System()), floor}, opts)...)))
				r.d.Resize(96, 64)
				r.picture(0)
				return r.picture(3*oneTick + halfTick)
			}
			drawers := scene.Systems(append(test.systems, render.System())...)
			half := scene.Local(append(test.local, drawers)...)
			want := picture(slices.Concat(test.simulated, test.local, options{drawers})...)
			if samePicture(want, picture(drawn())) {
				t.Fatal("the case adds nothing to the picture")
			}
			if !samePicture(want, picture(append(test.simulated, half)...)) {
				t.Error("the picture differs when only the half has the systems")
			}
			if name != "the debug overlay" && !samePicture(want, picture(append(test.simulated, drawers, half)...)) {
				t.Error("the picture differs when both have the systems")
			}
		})
	}
}

func TestEachHalfIsDrawnOverItsSceneAndLocalScenesOverAll(t *testing.T) {
	forEachDrawer(t, func(t *testing.T, simulated scene.Option) {
		sprite := func(n int) scene.Option { return scene.Entity(at(0, 0), numbered(n), transform.DrawLayer(-n)) }
		r := rigOf(t,
			game.Local(game.Scenes(scene.New("menu", drawn(), sprite(7)))),
			game.Scenes(scene.New("a", simulated, sprite(1), scene.Local(drawn(), sprite(2))),
				scene.New("pushed", simulated, sprite(5), scene.Local(drawn(), sprite(6))),
				scene.New("b", drawn(), sprite(3)),
				scene.New("c", scene.Local(drawn(), sprite(4)))))
		r.ok(r.ActivateScene("b"), r.ActivateScene("c"))
		r.wantOrder(0, 1, 2, 3, 4, 7)
		r.ok(r.PushScene("pushed"))
		r.wantOrder(oneTick, 1, 2, 3, 4, 5, 6, 7)
		r.ok(r.PopScene(), r.RestartScene("a"), r.RemoveScene("c"))
		r.wantOrder(oneTick, 1, 2, 3, 7)
	})
}

func TestASceneThatGainsARenderSystemIsDrawnOnce(t *testing.T) {
	r := rigOf(t, game.Scenes(scene.New("a", scene.Entity(at(0, 0), numbered(1)), scene.Local(drawn()))))
	r.wantOrder(oneTick, 1)
	r.ok(r.AddSystem("a", render.System()))
	r.wantOrder(oneTick, 1)
	r.ok(r.Local().EnableSystem("a", render.Name, false))
	r.wantOrder(oneTick, 1)
}

func TestTheViewOfASceneIsThatOfItsLocalCamera(t *testing.T) {
	r := rigOf(t, game.Scenes(scene.New("a", drawn(), scene.Local(drawn(), scene.Entity(entity.Name("eye"), at(70, 0), render.Camera2d{})))),
		game.Local(game.Scenes(scene.New("map", drawn(), scene.Entity(at(0, 9), render.Camera2d{})))))
	r.draw(0)
	r.wantEqual("the scene's view", r.d.View("a"), render.ViewOf(r.Local().World(), r.named("eye"), r.d.LogicalSize()))
	r.wantEqual("its centre", r.d.View("a").Centre, vec{70, 0})
	r.wantEqual("a local scene's centre", r.d.View("map").Centre, vec{0, 9})
}

func TestACaptureHasTheLocalEntities(t *testing.T) {
	r := rigOf(t, game.Scenes(scene.New("a", scene.Entity(at(0, 0), numbered(1)), scene.Local(drawn(), scene.Entity(at(0, 0), numbered(2))))))
	var quads int
	r.d.Capture(r.EventBus(), func(list *render.List, err error) { r.ok(err); quads = len(quadsOf(list)) })
	r.ok(r.Frame(oneTick))
	r.wantEqual("the quads", quads, 2)
}

func TestAFadeCoversTheScreenFromEitherGame(t *testing.T) {
	red := color.RGBA{R: 255, A: 255}
	fading := eachTick(func(c *system.Context) {
		if c.Ticks() == 1 {
			c.Fail(render.FadeTo(c, "to", 1, render.RGB(255, 0, 0)))
		}
	})
	animated := scene.Systems(render.Animate())
	for name, opts := range map[string][]game.Option{
		"local":     {game.Scenes(scene.New("a", drawn())), game.Local(game.Scenes(scene.New("from", drawn(), fading), scene.New("to", drawn())))},
		"simulated": {game.Scenes(scene.New("from", animated, fading, scene.Local(drawn())), scene.New("to", animated, scene.Local(drawn())))},
	} {
		t.Run(name, func(t *testing.T) {
			r := rigOf(t, opts...)
			r.d.Resize(4, 4)
			r.wantEqual("the middle of the fade", r.picture(5*oneTick).RGBAAt(1, 1), red)
			r.wantEqual("its end", r.picture(7*oneTick).RGBAAt(1, 1), color.RGBA{})
			r.wantEqual("the scene is entered", slices.Contains(r.Local().ActiveScenes(), "to"), true)
		})
	}
}

func TestMistakesWithALocalHalfSayWhatToAdd(t *testing.T) {
	animation := []any{at(0, 0), numbered(1), render.SpriteSheet{}, render.Animation{}}
	for name, test := range map[string]struct {
		opts []scene.Option
		want string
	}{
		"an animation":          {[]scene.Option{scene.Local(drawn()), scene.Entity(animation...)}, "add render.Animate()"},
		"a flash":               {[]scene.Option{scene.Local(drawn()), scene.Entity(render.Flash{Seconds: 1})}, "its Flash"},
		"a camera that follows": {[]scene.Option{scene.Local(drawn()), scene.Entity(at(0, 0), render.Camera2d{Follow: 1})}, "its Camera2d"},
		"both systems":          {[]scene.Option{drawn(), scene.Systems(render.Animate())}, "cannot have both"},
		"a drawable alone":      {[]scene.Option{drawn(), scene.Local(scene.Systems(discs()))}, "add it inside scene.Local"},
		"a fade from a half":    {[]scene.Option{scene.Local(drawn(), eachTick(func(c *system.Context) { c.Fail(render.FadeTo(c, "b", 1, render.Color{})) }))}, "input.Send"},
	} {
		t.Run(name, func(t *testing.T) {
			g := game.New(game.Scenes(scene.New("a", test.opts...)))
			_, err := render.DisplayOf(g.World()).Draw(g, oneTick)
			(&rig{TB: t}).wantError(err, nil, test.want)
		})
	}
}

// crowd returns a game with sprites that all move, and a camera that follows one of them. With local, only the half has the camera and the render system.
func crowd(t testing.TB, sprites int, local, moving bool) *rig {
	view := drawn()
	if local {
		view = scene.Local(view)
	}
	move := system.Each("move", func(e system.Computation, b struct {
		T []transform.Transform2d
		_ []render.Sprite
	},
	) {
		for i := range b.T {
			b.T[i].Position[0] += float32(e.Tick%2) - 0.5
		}
	})
	r := rigOf(t, game.Scenes(scene.New("a", view, scene.Systems(move))))
	r.ok(r.EnableSystem("a", "move", moving))
	hero := r.add(at(0, 0), numbered(0))
	for i := 1; i < sprites; i++ {
		r.add(at(float32(i%100*18-900), float32(i/100*9-450)), numbered(i))
	}
	if camera := []any{at(0, 0), render.Camera2d{Follow: hero, Smoothing: 0.2}}; local {
		r.addLocal(camera...)
	} else {
		r.add(camera...)
	}
	for range 20 {
		r.list(oneTick)
	}
	return r
}

func TestASteadyFrameThroughALocalCameraAllocatesNothing(t *testing.T) {
	for _, moving := range []bool{false, true} {
		must.NotAllocate(t, func() func() {
			r := crowd(t, 100, true, moving)
			return func() { r.list(oneTick) }
		})
	}
}

// BenchmarkLocalCamera times a tick and a frame of 10,000 moving sprites.
func BenchmarkLocalCamera(b *testing.B) {
	for _, side := range []string{"simulated", "local"} {
		b.Run(side, func(b *testing.B) {
			r := crowd(b, 10_000, side == "local", true)
			for b.Loop() {
				r.list(oneTick)
			}
		})
	}
}
