package render_test

import (
	"errors"
	"math"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// tile is a drawable of the tests: a square whose colour encodes Number, as that of a numbered sprite does.
type tile struct {
	Number int
	Half   float32
}

var errNegative = errors.New("a negative number")

// tiles returns a system that makes tiles drawable, and counts the calls that draw one. Each call leaves the pen in a mess.
func tiles(calls *int) system.System {
	return system.New("tiles", func(c *system.Context) error {
		render.AddDrawable(c, render.Drawable[tile]{
			Reach: func(t *tile) (float32, error) {
				if t.Number < 0 {
					return 0, errNegative
				}
				return t.Half, nil
			},
			Draw: func(pen *render.Pen, _ *render.Placement, t *tile) {
				*calls++
				pen.Rect(around(min(t.Half, 5)), render.Paint{Fill: numbered(t.Number).Tint})
				pen.SetBlend(render.BlendErase)
				pen.Transform, pen.Opacity = render.Affine{}, 0
			},
		})
		return nil
	})
}

func TestADrawableOfTheGamesOwn(t *testing.T) {
	for name, run := range map[string]func(r *rig, calls *int){
		"it is sorted among sprites": func(r *rig, _ *int) {
			r.add(at(0, 5), tile{1, 5}, render.YSort{})
			r.add(at(0, 9), numbered(2), render.YSort{})
			r.add(at(0, 0), numbered(3), tile{4, 5}, transform.DrawLayer(1))
			r.add(at(0, 0), tile{5, 5})
			r.wantOrder(0, 5, 2, 1, 3, 4)
			r.wantBlends(make([]render.Blend, 5)...)
		},
		"it is interpolated, except when new": func(r *rig, _ *int) {
			r.list(0)
			var id entity.ID
			r.inNextTick(func(c *system.Context) { id, _ = c.Spawn(at(50, 0), tile{0, 5}) })
			r.wantAt(oneTick+halfTick, vec{50, 0})
			r.inNextTick(func(*system.Context) { r.move(id, 100, 0) })
			r.wantAt(oneTick, vec{75, 0})
		},
		"it is culled by its reach, which may grow or be infinite": func(r *rig, calls *int) {
			id := r.add(at(3000, 0), tile{0, 5})
			for _, c := range []struct {
				half  float32
				calls int
			}{{5, 0}, {1999, 0}, {2001, 1}} {
				entity.Get[tile](r.w, id).Half, *calls = c.half, 0
				r.list(12 * oneTick)
				r.wantEqual("calls", *calls, c.calls)
			}
			r.add(at(1e9, 0), tile{0, float32(math.Inf(1))})
			r.list(12 * oneTick)
			r.wantEqual("calls", *calls, 3)
		},
		"it goes with its system, and comes back": func(r *rig, _ *int) {
			r.add(at(0, 0), tile{1, 5})
			r.add(at(0, 0), numbered(2))
			r.wantOrder(0, 1, 2)
			r.ok(r.EnableSystem("a", "tiles", false))
			r.wantOrder(oneTick, 2)
			r.add(at(0, 0), tile{3, 5})
			r.ok(r.EnableSystem("a", "tiles", true))
			r.wantOrder(oneTick, 1, 2, 3)
		},
		"it is right after a restore": func(r *rig, _ *int) {
			id := r.add(at(0, 0), tile{1, 5})
			snapshot, err := r.Snapshot()
			r.ok(err, r.RemoveEntity(id))
			r.add(at(0, 0), tile{2, 5})
			r.wantOrder(oneTick, 2)
			r.ok(r.Restore(snapshot))
			r.wantOrder(3*oneTick, 1)
		},
		"its error names the entity until it is put right": func(r *rig, _ *int) {
			id := r.add(at(0, 0), tile{-1, 5}, entity.Name("slab"))
			for range 2 {
				_, err := r.d.Draw(r, oneTick)
				r.wantError(err, errNegative, "slab")
			}
			*entity.Get[tile](r.w, id) = tile{1, -5}
			_, err := r.d.Draw(r, oneTick)
			r.wantError(err, render.ErrInvalid, "reach")
			entity.Get[tile](r.w, id).Half = 5
			r.wantOrder(oneTick, 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, calls := newRig(t), 0
			r.ok(r.AddSystem("a", tiles(&calls)))
			run(r, &calls)
		})
	}
}

// row is a source of numbered quads, of which every third is missing and those from 5,000 on are off the screen.
type row struct{ white render.Picture }

func (s *row) FillQuads(first int, quads []render.Quad) (written int) {
	for n := first; n < first+len(quads); n++ {
		if n%3 != 0 {
			quads[written] = render.Quad{X: float32(n) * 0.4, AX: 1, BY: 1, U0: s.white.U0, V0: s.white.V0, U1: s.white.U1, V1: s.white.V1}
			quads[written].Color.R, quads[written].Color.G = uint8(n), uint8(n>>8)
			written++
		}
	}
	return written
}

func TestQuadsFromASourceKeepTheirOrder(t *testing.T) {
	for _, items := range []int{0, 100, 5000, 30_000} {
		r := newRig(t)
		r.add(at(0, 0), numbered(60_000), transform.DrawLayer(1))
		r.ok(r.AddSystem("a", system.New("row", func(c *system.Context) error {
			white, err := r.d.SpritePicture(&render.Sprite{}, nil)
			render.OnDraw(c, 0, render.Screen, func(pen *render.Pen) { pen.Quads(white.Texture, items, &row{white}) })
			return err
		})))
		var want []int
		for n := range min(items, 5000) {
			if n%3 != 0 {
				want = append(want, n)
			}
		}
		r.wantOrder(0, append(want, 60_000)...)
	}
}
