package particles_test

import (
	"errors"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

type vec = mgl32.Vec2

// yard is a game of 50 ticks a second with one scene, on a screen of 1280 by 720 that shows each tick exactly.
type yard struct {
	testing.TB
	*game.Game
	display *render.Display
	c       *system.Context
}

func newYard(t testing.TB) *yard {
	g := game.New(game.Seed(1), game.TickRate(50))
	y := &yard{TB: t, Game: g, display: render.DisplayOf(g.World())}
	y.display.Resolution, y.display.Exact = image.Pt(1280, 720), true
	probe := system.New("probe", func(c *system.Context) error {
		y.c = c
		return nil
	})
	must.OK(t, g.AddScene(scene.New("yard", scene.Systems(probe, motion.System(), particles.System(), render.System()))), g.ActivateScene("yard"))
	return y
}

func (y *yard) add(components ...any) entity.ID { return must.Get(y.Spawn("yard", components...)) }

// frame runs a tick and draws it.
func (y *yard) frame() *render.List { return must.Get(y.display.Draw(y, 20*time.Millisecond)) }

// after runs some ticks with no frames, and returns the quads of one frame.
func (y *yard) after(ticks int) []render.Quad {
	must.OK(y, y.Step(ticks))
	return quadsOf(must.Get(y.display.Draw(y, 0)))
}

// play runs some ticks with a frame each, and returns the last frame's quads.
func (y *yard) play(ticks int) []render.Quad {
	for range ticks {
		y.frame()
	}
	return y.after(0)
}

func quadsOf(list *render.List) (quads []render.Quad) {
	for _, b := range list.Batches {
		quads = append(quads, b.Quads...)
	}
	return quads
}

func centre(q render.Quad) vec { return vec{q.X + (q.AX+q.BX)/2 - 640, 360 - q.Y - (q.AY+q.BY)/2} }

func near(a, b vec) bool { return a.Sub(b).Len() < 0.05 }

func at(x, y float32) transform.Transform2d { return transform.Transform2d{Position: vec{x, y}} }

// shot is one particle that lives for two seconds, and flies along X at 100.
func shot() particles.Emitter {
	return particles.Emitter{Burst: 1, Life: particles.Range{Min: 2}, Speed: particles.Range{Min: 100}, Spread: optional.Of(0)}
}

func TestWhereAParticleIsAfterASecond(t *testing.T) {
	turned := transform.Transform2d{Position: vec{5, 5}, Rotation: transform.Degrees(90)}
	for name, c := range map[string]struct {
		pose   transform.Transform2d
		change func(*particles.Emitter)
		want   vec
	}{
		"it flies straight":           {at(5, 5), func(*particles.Emitter) {}, vec{105, 5}},
		"it has a direction":          {at(0, 0), func(e *particles.Emitter) { e.Direction = -math.Pi / 2 }, vec{0, -100}},
		"it falls":                    {at(0, 0), func(e *particles.Emitter) { e.Gravity = vec{0, -60} }, vec{100, -30}},
		"it drags":                    {at(0, 0), func(e *particles.Emitter) { e.Drag = 3 }, vec{25, 0}},
		"it turns, and gravity not":   {turned, func(e *particles.Emitter) { e.Gravity = vec{0, -60} }, vec{5, 75}},
		"if local, gravity turns too": {turned, func(e *particles.Emitter) { e.Gravity, e.Local = vec{0, -60}, true }, vec{35, 105}},
		"it scales":                   {transform.Transform2d{Scale: transform.Scaled(2, 2)}, func(e *particles.Emitter) { e.Gravity = vec{0, -60} }, vec{200, -60}},
		"it flies in from outside":    {at(-700, 0), func(*particles.Emitter) {}, vec{-600, 0}},
	} {
		y, e := newYard(t), shot()
		c.change(&e)
		y.add(c.pose, e)
		if got := y.after(50); len(got) != 1 || !near(centre(got[0]), c.want) {
			t.Errorf("%s: got %v, want one at %v", name, got, c.want)
		}
	}
}

func TestSizeAndColourFollowTheLifeWhichEnds(t *testing.T) {
	y, e := newYard(t), shot()
	e.Sizes, e.Colors = []float32{10, 30, 0}, []render.Color{render.RGB(200, 0, 0), render.RGBA(0, 255, 0, 0)}
	y.add(at(0, 0), e, render.Alpha(0.5))
	q := y.after(50)[0]
	if want := (color.RGBA{50, 0, 0, 64}); math.Abs(float64(q.AX-30)) > 0.5 || q.BY != q.AX || q.Color != want {
		t.Errorf("halfway it is %+v", q)
	}
	if last, gone := y.after(49), y.after(1); len(last) != 1 || len(gone) != 0 {
		t.Errorf("it has %d quads on its last tick, and then %d", len(last), len(gone))
	}
}

func TestParticlesAreBornInTheirShape(t *testing.T) {
	for name, c := range map[string]struct {
		emitter particles.Emitter
		holds   func(vec) bool
		spread  float32 // the mean distance from the centre
	}{
		"a box":  {particles.Emitter{Box: vec{200, 0}}, func(p vec) bool { return p[1] == 0 && p.Len() <= 100 }, 50},
		"a disc": {particles.Emitter{Radius: 90}, func(p vec) bool { return p.Len() <= 90.01 }, 60},
		"a rim":  {particles.Emitter{Radius: 90, Rim: true}, func(p vec) bool { return math.Abs(float64(p.Len()-90)) < 0.01 }, 90},
	} {
		y, sum, distance := newYard(t), vec{}, float32(0)
		c.emitter.Burst, c.emitter.Life.Min = 4000, 1
		y.add(at(0, 0), c.emitter)
		for _, q := range y.after(1) {
			if sum, distance = sum.Add(centre(q)), distance+centre(q).Len(); !c.holds(centre(q)) {
				t.Fatalf("%s has a particle at %v", name, centre(q))
			}
		}
		if sum.Len()/4000 > 4 || math.Abs(float64(distance/4000-c.spread)) > 2 {
			t.Errorf("%s: the mean is %v, and the mean distance %v", name, sum.Mul(1.0/4000), distance/4000)
		}
	}
}

func fountain() particles.Emitter {
	return particles.Emitter{Rate: 77, Life: particles.Between(0.5, 1), Speed: particles.Between(20, 90), Spin: particles.Between(1, 2)}
}

func TestThePictureDoesNotDependOnWhichFramesWereDrawn(t *testing.T) {
	often, once, restored := newYard(t), newYard(t), newYard(t)
	for _, y := range []*yard{often, once, restored} {
		y.add(at(0, 0), fountain())
	}
	must.OK(t, restored.Step(15_003)) // past the first change of epoch
	snapshot := must.Get(restored.Snapshot())
	restored.play(20)
	must.OK(t, restored.Restore(snapshot))
	want := often.play(15_003)
	if len(want) < 50 || len(want) > 66 {
		t.Fatalf("77 a second that live for 0.75 s give %d", len(want))
	}
	for name, got := range map[string][]render.Quad{"one frame": once.after(15_003), "after a restore": restored.after(0)} {
		if !slices.EqualFunc(got, want, func(a, b render.Quad) bool { return near(centre(a), centre(b)) }) {
			t.Errorf("%s: %d particles, which are not the %d of many frames", name, len(got), len(want))
		}
	}
	if often.Hash() != once.Hash() {
		t.Error("drawing has changed the hash")
	}
}

func TestATrailStaysWhenItsEmitterLeaves(t *testing.T) {
	smoke := particles.Emitter{Rate: 100, Life: particles.Range{Min: 2}}
	for name, leave := range map[string]func(*yard, entity.ID){
		"it flies out of view": func(*yard, entity.ID) {},
		"it is removed":        func(y *yard, id entity.ID) { must.OK(y, y.RemoveEntity(id)) },
	} {
		y := newYard(t)
		id := y.add(at(0, 0), smoke, motion.Velocity{Linear: vec{1000, 0}}, render.BlendAdd)
		y.play(25)
		leave(y, id)
		trail := y.play(50)
		if len(trail) < 50 || y.frame().Batches[0].Blend != render.BlendAdd {
			t.Fatalf("%s: %d particles are left", name, len(trail))
		}
		for i := 5; i < 50; i++ { // two are born in each tick
			if gap := centre(trail[i]).Sub(centre(trail[i-1])); !near(gap, vec{10, 0}) {
				t.Fatalf("%s: particle %d is %v from the one before", name, i, gap)
			}
		}
		if left := y.play(100); len(left) != 0 {
			t.Errorf("%s: %d particles outlive their time", name, len(left))
		}
	}
}

func TestABurstIsDrawnAtItsLayerAndChangesNoState(t *testing.T) {
	y := newYard(t)
	for _, layer := range []transform.DrawLayer{1, 3} {
		y.add(at(0, 0), layer, render.Sprite{Size: optional.XY(50, 50)})
	}
	must.OK(t, y.Step(1))
	hash, e := y.Hash(), shot()
	e.Sizes = []float32{7}
	particles.Play(y.c, particles.Burst{Emitter: e, At: vec{10, 20}, Layer: 2})
	e.Sizes[0] = 9 // the burst has its own copy
	if y.Hash() != hash {
		t.Error("the hash has changed")
	}
	snapshot := must.Get(y.Snapshot())
	if got := y.after(49); len(got) != 3 || got[1].AX != 7 || !near(centre(got[1]), vec{110, 20}) {
		t.Errorf("got %v", got)
	}
	must.OK(t, y.Restore(snapshot))
	if got := y.after(1); len(got) != 2 {
		t.Errorf("after a restore there are %d quads", len(got))
	}
}

func TestParticlesStopWhileTheirSceneIsPaused(t *testing.T) {
	y := newYard(t)
	y.add(at(0, 0), fountain())
	before := y.play(40)
	must.OK(t, y.AddScene(scene.New("menu")), y.PushScene("menu"))
	if after := y.play(40); len(before) == 0 || !slices.Equal(before, after) {
		t.Errorf("%d particles became %d others", len(before), len(after))
	}
}

func TestABadEmitterIsRefused(t *testing.T) {
	for word, e := range map[string]particles.Emitter{
		"Rate":      {Rate: -1},
		"Sizes":     {Sizes: []float32{float32(math.Inf(1))}},
		"Gravity":   {Gravity: vec{float32(math.NaN()), 0}},
		"Variation": {Variation: 2},
		"limit":     {Rate: 1e9, Life: particles.Range{Min: 1}},
		"gone.png":  {Image: "gone.png"},
	} {
		y := newYard(t)
		y.add(at(0, 0), e, entity.Name("fire"))
		if _, err := y.display.Draw(y, 0); err == nil || !strings.Contains(err.Error(), word) || !strings.Contains(err.Error(), "fire") {
			t.Errorf("%s: got %v", word, err)
		}
	}
	g := game.New()
	must.OK(t, g.AddScene(scene.New("bare", scene.Systems(system.New("play", func(c *system.Context) error {
		system.On(c, func(system.Computation) { particles.Play(c, particles.Burst{}) })
		return nil
	})))), g.ActivateScene("bare"))
	if err := g.Step(1); !errors.Is(err, render.ErrInvalid) || !strings.Contains(err.Error(), `"particles"`) {
		t.Errorf("with no particle system: got %v", err)
	}
}

func TestRemovingAnEmitterDoesNotChangeHowItsParticlesLook(t *testing.T) {
	for name, effect := range map[string]any{
		"hidden": render.Visibility{Hidden: true}, "faded out": render.Alpha(0), "on an unseen layer": render.ViewLayers(2),
		"recoloured": render.MixWith(render.RGB(9, 0, 0), 1), "clipped": render.ClipRect{Rect: render.Rect{Max: vec{30, 30}}},
	} {
		y := newYard(t)
		y.add(at(0, 0), render.Camera2d{}, render.Viewport{Sees: optional.OfBits(1)})
		parent := y.add(at(0, 0))
		id := y.add(at(0, 0), fountain(), entity.ChildOf(parent))
		y.play(30)
		switch effect := effect.(type) {
		case render.Visibility:
			must.OK(t, entity.Set(y.World(), parent, effect))
		case render.Opacity:
			must.OK(t, entity.Set(y.World(), parent, effect))
		case render.ViewLayers:
			must.OK(t, entity.Set(y.World(), parent, effect))
		case render.ColorMatrix:
			must.OK(t, entity.Set(y.World(), parent, effect))
		case render.ClipRect:
			must.OK(t, entity.Set(y.World(), parent, effect))
		}
		before := must.Get(raster.Screenshot(y))
		must.OK(t, y.RemoveEntity(id))
		if differing, _ := raster.Diff(before, must.Get(raster.Screenshot(y)), 0); differing != 0 {
			t.Errorf("%s: %d pixels have changed", name, differing)
		}
	}
}

func TestATeleportLeavesNoTrail(t *testing.T) {
	y := newYard(t)
	id := y.add(at(-300, 0), particles.Emitter{Rate: 1000, Life: particles.Range{Min: 1}})
	y.play(5)
	must.OK(t, render.Teleport(y.World(), id, vec{300, 0}))
	for _, q := range y.play(5) {
		if p := centre(q); !near(p, vec{-300, 0}) && !near(p, vec{300, 0}) {
			t.Fatalf("there is a particle at %v", p)
		}
	}
}

func TestTwoViewsShowTheSameParticles(t *testing.T) {
	y := newYard(t)
	for range 2 {
		y.add(at(0, 0), render.Camera2d{}, render.Viewport{})
	}
	y.add(at(0, 0), particles.Emitter{Rate: 3000, Life: particles.Between(0, 1), Radius: 50})
	for range 100 {
		quads := quadsOf(y.frame())
		if half := len(quads) / 2; half == 0 || !slices.Equal(quads[:half], quads[half:]) {
			t.Fatalf("the views differ among their %d quads", len(quads))
		}
	}
}
