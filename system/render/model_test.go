package render_test

import (
	"cmp"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// modelFrame works out a frame from nothing but the world, for a camera that is not turned.
func modelFrame(r *rig, ids []entity.ID, camera entity.ID) (want []drawnQuad) {
	type placed struct {
		drawnQuad
		layer       transform.DrawLayer
		y           float64
		group, self uint64
	}
	var all []placed
	view := render.ViewOf(r.w, camera, r.d.Size())
	for _, id := range ids {
		sprite, drawn := entity.Value[render.Sprite](r.w, id)
		pose, _ := transform.Global(r.w, id)
		p := placed{layer: pose.Layer(), y: math.Inf(1), group: intrinsic.SpawnOrder(r.w, id), self: intrinsic.SpawnOrder(r.w, id)}
		seen, anchored := view, false
		for up := id; up != 0; up = r.w.Parent(up) {
			if v, _ := entity.Value[render.Visibility](r.w, up); v.Hidden {
				drawn = false
			}
			if o, ok := entity.Value[render.Opacity](r.w, up); ok && o.Alpha() == 0 {
				drawn = false
			}
			if _, ok := entity.Value[render.YSort](r.w, up); ok && math.IsInf(p.y, 1) {
				g, _ := transform.Global(r.w, up)
				p.y, p.group = float64(g.Position2d()[1]), intrinsic.SpawnOrder(r.w, up)
			}
			if _, ok := entity.Value[render.ScreenAnchor](r.w, up); ok {
				anchored = true
			}
		}
		if anchored {
			seen = render.ViewOf(r.w, 0, r.d.Size())
		}
		size := sprite.Size.Or(vec{}).Mul(seen.Zoom)
		corner := seen.ToScreen(pose.Position2d()).Sub(size.Mul(0.5))
		p.Quad = render.Quad{X: corner[0], Y: corner[1], AX: size[0], BY: size[1], Color: color.RGBA(sprite.Tint.NRGBA())}
		if drawn && p.X < 2000 && p.X+p.AX > 0 && p.Y < 1000 && p.Y+p.BY > 0 {
			all = append(all, p)
		}
	}
	slices.SortFunc(all, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.layer, b.layer), cmp.Compare(b.y, a.y), cmp.Compare(a.group, b.group), cmp.Compare(a.self, b.self))
	})
	for _, p := range all {
		want = append(want, p.drawnQuad)
	}
	return want
}

func sameQuad(a, b drawnQuad) bool {
	return a.Color == b.Color && a.centre() == b.centre() && a.AX == b.AX
}

func toggle[T any](r *rig, id entity.ID, v T) {
	if entity.Remove[T](r.w, id) != nil {
		r.ok(entity.Set(r.w, id, v))
	}
}

func TestAFrameDependsOnTheWorldAndNotOnItsHistory(t *testing.T) {
	proptest.Check(t, func(rt *rapid.T) {
		r, random := newRig(t), rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		r.d.Exact = true
		camera := r.add(at(0, 0), render.Camera2d{})
		// Whole numbers and powers of two leave no rounding to disagree about.
		place := func() transform.Transform2d {
			return at(float32(random.IntN(6000)-3000), float32(50*(random.IntN(60)-30)))
		}
		sprite := func() render.Sprite {
			s := numbered(random.IntN(1 << 16))
			s.Size = optional.XY(float32(int(2)<<random.IntN(12)), 8)
			return s
		}
		var ids []entity.ID
		spawn := func() { ids = append(ids, r.add(place(), sprite(), transform.DrawLayer(random.IntN(3)))) }
		for range 150 {
			spawn()
		}
		var outsiders []entity.ID
		for range 3 {
			outsider, err := r.AddEntity(at(0, 0))
			r.ok(err, r.w.SetParent(ids[random.IntN(len(ids))], outsider))
			outsiders = append(outsiders, outsider)
		}
		edit := func() {
			if spawn(); random.IntN(3) > 0 {
				r.ok(r.RemoveEntity(ids[len(ids)-1]))
			}
			id := ids[random.IntN(len(ids))]
			if !r.w.Alive(id) {
				return
			}
			edits := []func(){
				func() { r.ok(entity.Set(r.w, id, place())) },
				func() { r.ok(entity.Set(r.w, id, sprite())) },
				func() { r.ok(entity.Set(r.w, id, transform.DrawLayer(random.IntN(3)))) },
				func() { r.ok(r.RemoveEntity(id)) },
				func() { _ = r.w.SetParent(id, ids[random.IntN(len(ids))]) }, // a cycle or a dead parent changes nothing
				func() { r.ok(r.w.SetParent(id, 0)) },
				func() { toggle(r, id, sprite()) },
				func() { toggle(r, id, filledMap(0, 0)) },
				func() { toggle(r, id, render.YSort{}) },
				func() { toggle(r, id, render.ScreenAnchor{}) },
				func() { toggle(r, id, render.Visibility{Hidden: true}) },
				func() { toggle(r, id, render.Alpha(float32(random.IntN(2)))) },
				func() { // it passes under, or changes, an ancestor that the scene does not have
					outsider := outsiders[random.IntN(len(outsiders))]
					[]func(){
						func() { _ = r.w.SetParent(id, outsider) },
						func() { _ = r.w.SetParent(outsider, outsiders[random.IntN(len(outsiders))]) },
						func() { toggle(r, outsider, render.YSort{}) },
						func() { toggle(r, outsider, render.ScreenAnchor{}) },
						func() { r.ok(entity.Set(r.w, outsider, render.Visibility{Hidden: random.IntN(2) == 0})) },
					}[random.IntN(5)]()
				},
				func() {
					r.ok(r.w.Insert(camera, place(), render.Camera2d{Zoom: optional.Of(float32(int(1)<<random.IntN(5)) / 4)}))
				},
			}
			edits[random.IntN(len(edits))]()
		}
		var saved *game.Snapshot
		var savedIDs []entity.ID
		for frame := range 40 {
			for range random.IntN(6) {
				if random.IntN(2) == 0 {
					edit()
				} else {
					r.inNextTick(func(*system.Context) { edit() })
				}
			}
			switch random.IntN(20) {
			case 0:
				s, err := r.Snapshot()
				r.ok(err)
				saved, savedIDs = s, slices.Clone(ids)
			case 1:
				if saved != nil {
					r.ok(r.Restore(saved))
					ids = slices.Clone(savedIDs)
				}
			}
			r.ok(r.Step(random.IntN(3)))
			before := r.Hash()
			got, want := r.draw(0), modelFrame(r, ids, camera)
			if !slices.EqualFunc(got, want, sameQuad) {
				rt.Fatalf("frame %d has\n%v, want\n%v", frame, got, want)
			}
			if r.Hash() != before {
				rt.Fatalf("frame %d changed the state", frame)
			}
		}
	})
}

func TestACrowdThatIsSharedAmongCoresIsDrawnAsTheModelSays(t *testing.T) {
	for name, c := range map[string]struct {
		spread int // of the roots, in widths of the screen
		extra  []any
	}{
		"all in view":           {spread: 1},
		"partly in view":        {spread: 2},
		"sorted by Y":           {spread: 1, extra: []any{render.YSort{}}},
		"with inherited styles": {spread: 2, extra: []any{render.Visibility{}}},
	} {
		t.Run(name, func(t *testing.T) {
			r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
			r.d.Exact = true
			camera := r.add(at(0, 0), render.Camera2d{})
			place := func() transform.Transform2d {
				return at(float32((random.IntN(1900)-950)*c.spread), float32(random.IntN(900)-450))
			}
			var ids []entity.ID
			spawnTree := func() entity.ID {
				root := r.add(append([]any{place(), numbered(len(ids)), transform.DrawLayer(random.IntN(2))}, c.extra...)...)
				ids = append(ids, root)
				for i := range 3 {
					ids = append(ids, r.add(at(float32(i), 2), numbered(len(ids)), transform.DrawLayer(random.IntN(2)), entity.ChildOf(root)))
				}
				return root
			}
			roots := make([]entity.ID, 3000)
			for i := range roots {
				roots[i] = spawnTree()
			}
			r.ok(entity.Set(r.w, roots[7], render.ScreenAnchor{}), entity.Set(r.w, roots[9], render.Visibility{Hidden: true}))
			for frame := range 4 {
				for i, root := range roots {
					if i > 9 && random.IntN(100) == 0 {
						r.ok(r.RemoveEntity(root))
						roots[i] = spawnTree()
					} else if frame != 2 {
						r.ok(entity.Set(r.w, root, place()))
					}
				}
				r.ok(r.Step(1 + 10*(frame%3/2))) // in one frame they rest for long enough to become dormant
				if got, want := r.draw(0), modelFrame(r, ids, camera); len(want) < 5000 || !slices.EqualFunc(got, want, sameQuad) {
					t.Fatalf("frame %d has %d sprites, which are not the %d that it should", frame, len(got), len(want))
				}
			}
		})
	}
}

func TestAFewActiveAmongManyDormantAreDrawnAsTheModelSays(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	r.d.Exact = true
	camera := r.add(at(0, 0), render.Camera2d{})
	ids := make([]entity.ID, 20_000)
	for i := range ids {
		ids[i] = r.add(at(float32(random.IntN(200_000)), float32(random.IntN(900)-450)), numbered(i), transform.DrawLayer(i%3))
		if i%2 == 0 {
			r.ok(entity.Set(r.w, ids[i], render.YSort{}))
		}
	}
	for frame := range 12 {
		r.move(camera, float32(5000+1500*(frame/2%3)), 0)
		for range 100 {
			r.move(ids[random.IntN(len(ids))], float32(4000+random.IntN(5000)), float32(random.IntN(900)-450))
		}
		for range 4 {
			r.list(oneTick)
		}
		if got, want := r.draw(0), modelFrame(r, ids, camera); len(want) < 100 || !slices.EqualFunc(got, want, sameQuad) {
			t.Fatalf("frame %d has %d sprites, which are not the %d that it should", frame, len(got), len(want))
		}
	}
}
