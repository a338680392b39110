package collision_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestRays(t *testing.T) {
	sparse := tiles("#")
	sparse.Set(1<<22, 0, 1)
	for name, c := range map[string]struct {
		thing                   []any
		from, to, point, normal vec
	}{
		"down a seam":          {[]any{at(-16, 0), tiles("##")}, vec{0, 9}, vec{0, -99}, vec{}, vec{0, 1}},
		"from inside":          {[]any{pose{}, solid(collision.Box(10, 10))}, vec{4, 0}, vec{-99, 0}, vec{4, 0}, vec{1, 0}},
		"on any draw layer":    {[]any{at(9, 0), transform.DrawLayer(70), solid(collision.Circle(1))}, vec{}, vec{99, 0}, vec{8, 0}, vec{-1, 0}},
		"across an empty land": {[]any{pose{}, sparse}, vec{20, -8}, vec{1e9, -8}, vec{1 << 26, -8}, vec{-1, 0}},
		"at an ellipse":        {[]any{pose{}, solid(collision.Ellipse(20, 6))}, vec{0, 9}, vec{}, vec{0, 3}, vec{0, 1}},
		"at a stretched circle": {
			[]any{pose{Scale: transform.Scaled(1, -4)}, solid(collision.Circle(1).At(0, 1))}, vec{9, -4}, vec{0, -4}, vec{1, -4}, vec{1, 0},
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			id := l.spawn(c.thing...)
			hit, ok := l.space.Raycast(c.from, c.to, collision.Filter{})
			if !ok || hit.ID != id || !near(hit.Point, c.point, 1e-5) || !near(hit.Normal, c.normal, 0.04) {
				t.Errorf("got %+v", hit)
			}
		})
	}
}

func TestAShapeCastSlidesAlongWhatItTouches(t *testing.T) {
	l := newLevel(t)
	l.spawn(pose{}, tiles("####"))
	wall := l.block(50, 0, 60, 4)
	want := collision.Hit{ID: wall, Point: vec{50, 2}, Normal: vec{-1, 0}, Distance: 34}
	if hit, _ := l.space.ShapeCast(collision.Box(16, 16), at(8, 8), vec{100, 0}, collision.Filter{}); hit != want {
		t.Errorf("got %+v, want %+v", hit, want)
	}
}

func TestSolidCellsFillEveryLayout(t *testing.T) {
	for _, layout := range []render.Layout{
		{}, {Kind: render.Isometric}, {Kind: render.Staggered}, {Kind: render.Staggered, StaggerX: true, StaggerEven: true},
		{Kind: render.Hexagonal, Side: 6}, {Kind: render.Hexagonal, Side: 10, StaggerX: true},
	} {
		t.Run(fmt.Sprint(layout), func(t *testing.T) {
			l, d, m := newLevel(t), newDice(1), tiles()
			m.Layout, m.CellSize = layout, vec{32, 16}
			for range 3000 {
				m.Set(d.Int32N(64)-32, d.Int32N(64)-32, 1)
			}
			l.spawn(pose{}, m)
			l.step(1)
			for range 5000 {
				p := vec{d.Float32() - 0.5, d.Float32()/2 - 0.25}.Mul(2200)
				if found := l.space.AtPoint(nil, p, collision.Filter{}); (len(found) > 0) != (m.At(m.CellAt(p)) != 0) {
					t.Fatalf("at %v the query gave %v", p, found)
				}
			}
		})
	}
}

func TestRaysInSpaceAgreeWithMarchingAlongThem(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		d, l := newDice(rapid.Uint64().Draw(t, "seed")), newLevel(t)
		vec3 := func(low, high float32) mgl32.Vec3 {
			return mgl32.Vec3{d.Float32(), d.Float32(), d.Float32()}.Mul(high - low).Add(mgl32.Vec3{low, low, low})
		}
		pose3 := func() transform.Transform3d {
			scale := vec3(0.5, 2)
			return transform.Transform3d{
				Position: vec3(-5, 5), Rotation: transform.AxisAngle(vec3(-1, 1), 6*d.Float32()),
				Scale: transform.Scaled3d(scale[0], scale[1], scale[2]*float32(1-2*d.IntN(2))),
			}
		}
		var ids []entity.ID
		for range 4 {
			c := collision.Collider3d{Offset: vec3(-1, 1), Size: vec3(1, 6)}
			if d.one(2) {
				c.Size, c.Radius = mgl32.Vec3{}, c.Size[0]/2
			}
			ids = append(ids, l.spawn(pose3(), c, entity.ChildOf(l.spawn(pose3()))))
		}
		l.step(d.IntN(2))
		// gauge is 1 on an entity's surface, and less inside.
		gauge := func(id entity.ID, p mgl32.Vec3) float64 {
			global, _ := transform.Global(l.World(), id)
			c := value[collision.Collider3d](l, id)
			p, _ = global.PointToLocal(p)
			if p = p.Sub(c.Offset); c.Radius > 0 {
				return float64(p.Len() / c.Radius)
			}
			return float64(2 * max(mgl32.Abs(p[0])/c.Size[0], mgl32.Abs(p[1])/c.Size[1], mgl32.Abs(p[2])/c.Size[2]))
		}
		for range 5 {
			from, to := vec3(-15, 15), vec3(-5, 5)
			hit, ok := l.space.Raycast3d(from, to, collision.Filter{Except: ids[0]})
			if ok {
				on, out := gauge(hit.ID, hit.Point), gauge(hit.ID, hit.Point.Add(hit.Normal.Mul(0.01)))
				if hit.ID == ids[0] || on > 1.001 || hit.Distance > 0 && (on < 0.999 || out <= on) || math.Abs(float64(hit.Point.Sub(from).Len()-hit.Distance)) > 1e-3 {
					t.Fatalf("%+v has the gauges %v and %v", hit, on, out)
				}
				to = hit.Point
			}
			for step := 0; step < 50 && from != to; step++ {
				p := from.Add(to.Sub(from).Mul(float32(step) / 50))
				if slices.ContainsFunc(ids[1:], func(id entity.ID) bool { return gauge(id, p) < 0.999 }) {
					t.Fatalf("the ray gave %+v, and passes through something at %v", hit, p)
				}
			}
		}
	})
}
