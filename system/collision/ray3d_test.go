package collision_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/transform"
)

func TestRaysInSpaceAgreeWithMarchingAlongThem(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		gen, l := newGenerator(rapid.Uint64().Draw(t, "seed")), newLevel(t)
		vec3 := func(low, high float32) mgl32.Vec3 {
			return mgl32.Vec3{gen.Float32(), gen.Float32(), gen.Float32()}.Mul(high - low).Add(mgl32.Vec3{low, low, low})
		}
		pose3 := func() transform.Transform3d {
			scale := vec3(0.5, 2)
			return transform.Transform3d{
				Position: vec3(-5, 5), Rotation: transform.AxisAngle(vec3(-1, 1), 6*gen.Float32()),
				Scale: transform.Scaled3d(scale[0], scale[1], scale[2]*float32(1-2*gen.IntN(2))),
			}
		}
		var ids []entity.ID
		for range 4 {
			c := collision.Collider3d{Offset: vec3(-1, 1), Size: vec3(1, 6)}
			if gen.oneIn(2) {
				c.Size, c.Radius = mgl32.Vec3{}, c.Size[0]/2
			}
			ids = append(ids, l.spawn(pose3(), c, entity.ChildOf(l.spawn(pose3()))))
		}
		l.step(gen.IntN(2))
		// norm is a point's distance from a collider's centre, scaled to be 1 on its surface, and less inside.
		norm := func(id entity.ID, p mgl32.Vec3) float64 {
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
				on, out := norm(hit.ID, hit.Point), norm(hit.ID, hit.Point.Add(hit.Normal.Mul(0.01)))
				if hit.ID == ids[0] || on > 1.001 || hit.Distance > 0 && (on < 0.999 || out <= on) || math.Abs(float64(hit.Point.Sub(from).Len()-hit.Distance)) > 1e-3 {
					t.Fatalf("%+v has the norms %v and %v", hit, on, out)
				}
				to = hit.Point
			}
			for step := 0; step < 50 && from != to; step++ {
				p := from.Add(to.Sub(from).Mul(float32(step) / 50))
				if slices.ContainsFunc(ids[1:], func(id entity.ID) bool { return norm(id, p) < 0.999 }) {
					t.Fatalf("the ray gave %+v, and passes through something at %v", hit, p)
				}
			}
		}
	})
}

func TestRaysInSpaceFollowEveryChange(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		gen, l := newGenerator(rapid.Uint64().Draw(t, "seed")), newLevel(t)
		place := func() mgl32.Vec3 { return gen.vec(60).Vec3(gen.between(-60, 60)) }
		var ids []entity.ID
		add := func() entity.ID {
			return l.spawn(transform.Transform3d{Position: place()}, collision.Collider3d{Radius: 9})
		}
		for range 40 {
			ids = append(ids, add())
		}
		snapshot, err := l.Snapshot()
		first := append([]entity.ID(nil), ids...)
		l.must(err)
		for range 30 {
			switch i := gen.IntN(len(ids)); gen.IntN(9) {
			case 0, 1:
				l.must(l.RemoveEntity(ids[i]))
				ids[i] = add()
			case 2, 3:
				get[collision.Collider3d](l, ids[i]).Radius = gen.between(1, 30)
			case 4:
				l.must(l.Restore(snapshot))
				copy(ids, first)
			case 5:
				l.must(l.Leave("level", ids[i]), l.Enter("level", ids[i]))
			default:
				get[transform.Transform3d](l, ids[i]).Position = place()
			}
			l.step(1)
			from, to := place(), place()
			hit, ok := l.space.Raycast3d(from, to, collision.Filter{})
			gap := func(id entity.ID, from, to mgl32.Vec3) float32 {
				off, by := value[transform.Transform3d](l, id).Position.Sub(from), to.Sub(from)
				return off.Sub(by.Mul(mgl32.Clamp(off.Dot(by)/max(by.Dot(by), 1e-9), 0, 1))).Len() - value[collision.Collider3d](l, id).Radius
			}
			if ok {
				if to = hit.Point; gap(hit.ID, to, to) > 0.01 {
					t.Fatalf("%+v is on nothing", hit)
				}
			}
			for _, id := range ids {
				if from != to && gap(id, from, to) < -0.01 {
					t.Fatalf("the ray gave %+v, and passes through %v", hit, id)
				}
			}
		}
	})
}
