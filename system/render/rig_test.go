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
	w      *entity.World
	d      *render.Display
	files  fstest.MapFS
	queued []func(*system.Context)
}

func newRig(t testing.TB) *rig {
	g := game.New(game.Seed(1), game.TickRate(10))
	r := &rig{TB: t, Game: g, w: g.World(), d: render.DisplayOf(g.World())}
	r.files = fstest.MapFS{"ruler.png": pngFile(64, 48, func(x, y int) color.NRGBA { return color.NRGBA{uint8(x), uint8(y), 0, 255} })}
	r.d.Assets = r.files
	r.d.Resize(2000, 1000)
	callbacks := system.New("callbacks", func(c *system.Context) error {
		system.On(c, func(system.Computation) {
			for _, f := range r.queued {
				f(c)
			}
			r.queued = nil
		}, system.In(system.Input))
		return nil
	})
	for _, id := range []string{"a", "b"} {
		r.ok(g.AddScene(scene.New(id)), g.AddSystem(id, callbacks), g.AddSystem(id, render.System()))
	}
	r.ok(g.ActivateScene("a"))
	return r
}

func pngFile(width, height int, colour func(x, y int) color.NRGBA) *fstest.MapFile {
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

// inNextTick has f run at the very start of the next tick.
func (r *rig) inNextTick(f func(*system.Context)) { r.queued = append(r.queued, f) }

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

// numbered returns a sprite of 10 by 10 whose tint encodes n, which drawnQuad.number reads back.
// An opacity below 1 spoils any number but 0.
func numbered(n int) render.Sprite {
	return render.Sprite{Size: optional.XY(10, 10), Tint: render.RGB(uint8(n), uint8(n>>8), 0)}
}

// drawnQuad is a quad of a list, with its texture.
type drawnQuad struct {
	render.Quad
	texture *render.Texture
}

func (m drawnQuad) number() int { return int(m.Color.R) | int(m.Color.G)<<8 }

// centre returns the quad's centre, measured from the middle of the rig's screen, with Y up.
func (m drawnQuad) centre() vec { return vec{m.X + (m.AX+m.BX)/2 - 1000, 500 - m.Y - (m.AY+m.BY)/2} }

// source returns the part of ruler.png that the quad shows. Each pixel of that image has its own X and Y as red and green.
func (m drawnQuad) source() image.Rectangle {
	c := m.texture.Image.RGBAAt(int(m.U0), int(m.V0))
	return image.Rect(0, 0, int(m.U1-m.U0), int(m.V1-m.V0)).Add(image.Pt(int(c.R), int(c.G)))
}

func quadsOf(list *render.List) (quads []drawnQuad) {
	for _, b := range list.Batches {
		for _, q := range b.Quads {
			quads = append(quads, drawnQuad{q, b.Texture})
		}
	}
	return quads
}

func (r *rig) list(elapsed time.Duration) *render.List {
	list, err := r.d.Draw(r.Game, elapsed)
	if err != nil {
		r.Fatal(err)
	}
	return list
}

func (r *rig) draw(elapsed time.Duration) []drawnQuad { return quadsOf(r.list(elapsed)) }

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

// runCases runs each case on a rig of its own.
func runCases(t *testing.T, cases map[string]func(*rig)) {
	for name, run := range cases {
		t.Run(name, func(t *testing.T) { run(newRig(t)) })
	}
}

func (r *rig) wantEqual(what string, got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// wantError checks that err wraps target, unless that is nil, and contains each of the words.
func (r *rig) wantError(err, target error, words ...string) {
	r.Helper()
	if err == nil || target != nil && !errors.Is(err, target) {
		r.Fatalf("got the error %v, want %v", err, target)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			r.Errorf("the error %q does not say %q", err, word)
		}
	}
}
