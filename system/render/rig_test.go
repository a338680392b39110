package render_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

type vec = mgl32.Vec2

// The rig ticks ten times a second.
const (
	oneTick  = 100 * time.Millisecond
	halfTick = oneTick / 2
)

// rig is a game with the scenes "a", which runs, and "b", on a screen of 2000 by 1000.
type rig struct {
	testing.TB
	*game.Game
	w       *entity.World
	d       *render.Display
	files   fstest.MapFS
	waiting []func(*system.Context)
}

func newRig(t testing.TB) *rig {
	g := game.New(game.Seed(1), game.TickRate(10))
	r := &rig{TB: t, Game: g, w: g.World(), d: render.DisplayOf(g.World())}
	r.files = fstest.MapFS{"ruler.png": picture(64, 48, func(x, y int) color.NRGBA { return color.NRGBA{uint8(x), uint8(y), 0, 255} })}
	r.d.Assets = r.files
	r.d.Resize(2000, 1000)
	errands := system.New("errands", func(c *system.Context) error {
		system.On(c, func(system.Computation) {
			for _, f := range r.waiting {
				f(c)
			}
			r.waiting = nil
		}, system.In(system.Input))
		return nil
	})
	for _, id := range []string{"a", "b"} {
		r.ok(g.AddScene(scene.New(id)), g.AddSystem(id, errands), g.AddSystem(id, render.System()))
	}
	r.ok(g.ActivateScene("a"))
	return r
}

func picture(width, height int, colour func(x, y int) color.NRGBA) *fstest.MapFile {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetNRGBA(i%width, i/width, colour(i%width, i/width))
	}
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		panic(err)
	}
	return &fstest.MapFile{Data: file.Bytes()}
}

func (r *rig) ok(errs ...error) {
	r.Helper()
	for _, err := range errs {
		if err != nil {
			r.Fatal(err)
		}
	}
}

// next has f run at the very start of the next tick.
func (r *rig) next(f func(*system.Context)) { r.waiting = append(r.waiting, f) }

func (r *rig) add(components ...any) entity.ID {
	id, err := r.Spawn("a", components...)
	if err != nil {
		r.Fatal(err)
	}
	return id
}

func (r *rig) move(id entity.ID, x, y float32) {
	entity.Get[transform.Transform2d](r.w, id).Position = vec{x, y}
}

func at(x, y float32) transform.Transform2d { return transform.Transform2d{Position: vec{x, y}} }

// dot is a square of 10 whose colour holds a number, which survives being made fainter only if it is 0.
func dot(n int) render.Sprite {
	return render.Sprite{Size: optional.XY(10, 10), Tint: render.RGB(uint8(n), uint8(n>>8), 0)}
}

// mark is a quad of a list, with its texture.
type mark struct {
	render.Quad
	texture *render.Texture
}

func (m mark) number() int { return int(m.Color.R) | int(m.Color.G)<<8 }

// centre is measured from the middle of the rig's screen, with Y up.
func (m mark) centre() vec { return vec{m.X + (m.AX+m.BX)/2 - 1000, 500 - m.Y - (m.AY+m.BY)/2} }

// source is the part of ruler.png that it shows.
func (m mark) source() image.Rectangle {
	c := m.texture.Image.RGBAAt(int(m.U0), int(m.V0))
	return image.Rect(0, 0, int(m.U1-m.U0), int(m.V1-m.V0)).Add(image.Pt(int(c.R), int(c.G)))
}

func marksOf(list *render.List) (marks []mark) {
	for _, b := range list.Batches {
		for _, q := range b.Quads {
			marks = append(marks, mark{q, b.Texture})
		}
	}
	return marks
}

func (r *rig) list(elapsed time.Duration) *render.List {
	list, err := r.d.Draw(r.Game, elapsed)
	if err != nil {
		r.Fatal(err)
	}
	return list
}

func (r *rig) draw(elapsed time.Duration) []mark { return marksOf(r.list(elapsed)) }

func (r *rig) wantOrder(elapsed time.Duration, want ...int) {
	r.Helper()
	var got []int
	for _, m := range r.draw(elapsed) {
		got = append(got, m.number())
	}
	if !slices.Equal(got, want) {
		r.Errorf("drew %v, want %v", got, want)
	}
}

func near(a, b vec) bool { return a.Sub(b).Len() < 0.02 }

func (r *rig) wantAt(elapsed time.Duration, want ...vec) {
	r.Helper()
	var got []vec
	for _, m := range r.draw(elapsed) {
		got = append(got, m.centre())
	}
	if !slices.EqualFunc(got, want, near) {
		r.Errorf("drew at %v, want %v", got, want)
	}
}

// play runs each case on a rig of its own.
func play(t *testing.T, cases map[string]func(*rig)) {
	for name, run := range cases {
		t.Run(name, func(t *testing.T) { run(newRig(t)) })
	}
}

func (r *rig) same(what string, got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// refused checks that an error is of a kind, if one is given, and has some words in it.
func (r *rig) refused(err, kind error, words ...string) {
	r.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		r.Fatalf("got the error %v, want %v", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			r.Errorf("the error %q does not say %q", err, word)
		}
	}
}
