package collision_test

import (
	"fmt"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestRays(t *testing.T) {
	sparse := tiles("#")
	sparse.Set(1<<22, 0, 1)
	for name, c := range map[string]struct {
		collider                []any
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
			id := l.spawn(c.collider...)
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
			l, gen, m := newLevel(t), newGenerator(1), tiles()
			m.Layout, m.CellSize = layout, vec{32, 16}
			for range 3000 {
				m.Set(gen.Int32N(64)-32, gen.Int32N(64)-32, 1)
			}
			l.spawn(pose{}, m)
			l.step(1)
			for range 5000 {
				p := vec{gen.Float32() - 0.5, gen.Float32()/2 - 0.25}.Mul(2200)
				if found := l.space.AtPoint(nil, p, collision.Filter{}); (len(found) > 0) != (m.At(m.CellAt(p)) != 0) {
					t.Fatalf("at %v the query gave %v", p, found)
				}
			}
		})
	}
}

func TestQueriesFindCollidersThatMeetNothing(t *testing.T) {
	l := newLevel(t)
	ghost := func(x float32, layer collision.Layers) entity.ID {
		return l.spawn(at(x, 0), collision.Collider{Shape: collision.Circle(5), Layer: collision.Only(layer), Mask: collision.Only(0)})
	}
	onLayer, onNone := ghost(0, 4), ghost(6, 0)
	l.step(2)
	if hit, _ := l.space.Nearest(vec{100, 0}, 200, collision.Filter{Mask: collision.Only(4)}); hit.ID != onLayer {
		t.Errorf("the nearest is %+v", hit)
	}
	if hit, _ := l.space.Penetration(onLayer, onNone); hit.Distance != 4 {
		t.Errorf("the penetration is %+v", hit)
	}
}
