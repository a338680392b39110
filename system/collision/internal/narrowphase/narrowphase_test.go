package narrowphase_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

type vec = spatial.Vec64

var (
	square  = narrowphase.Primitive{Size: mgl32.Vec2{2, 2}}
	circle  = narrowphase.Primitive{Radius: 1}
	capsule = narrowphase.Primitive{Points: []mgl32.Vec2{{-1, 0}, {1, 0}}, Radius: 1}
)

func poseAt(at vec) narrowphase.Pose {
	pose := narrowphase.Identity()
	pose.Origin = at
	return pose
}

func probeOf(shape narrowphase.Primitive, at vec) *narrowphase.Probe {
	var p narrowphase.Probe
	p.Set(shape, poseAt(at))
	return &p
}

func near(a, b vec) bool { return a.Sub(b).Len() < 1e-6 }

func TestPenetrationGivesTheShortestWayOut(t *testing.T) {
	for _, c := range []struct {
		name         string
		fixed, mover narrowphase.Primitive
		at, wayOut   vec // no way out means no overlap
	}{
		{"squares", square, square, vec{X: 1.5, Y: 0.25}, vec{X: 0.5}},
		{"squares that touch", square, square, vec{X: 2}, vec{}},
		{"circles", circle, circle, vec{X: 0.6, Y: 0.8}, vec{X: 0.6, Y: 0.8}},
		{"a circle off a corner", square, circle, vec{X: 1.8, Y: 1.8}, vec{}},
		{"a square under a capsule", capsule, square, vec{X: 0.5, Y: -1.75}, vec{Y: -0.25}},
	} {
		depth, normal, overlaps := probeOf(c.mover, c.at).Penetration(&probeOf(c.fixed, vec{}).Hull)
		if overlaps == c.wayOut.IsZero() || overlaps && !near(normal.Mul(depth), c.wayOut) {
			t.Errorf("%s: overlaps is %v, by %v along %v; want the way out %v", c.name, overlaps, depth, normal, c.wayOut)
		}
	}
}

func TestACastHitsWhatItEntersAndNotWhatItGrazes(t *testing.T) {
	for _, c := range []struct {
		name     string
		mover    narrowphase.Primitive
		from, by vec
		time     float64 // -1 for a miss
	}{
		{"head on", square, vec{X: -6}, vec{X: 8}, 0.5},
		{"a circle from above", circle, vec{Y: 4}, vec{Y: -8}, 0.25},
		{"too short", square, vec{X: -6}, vec{X: 3}, -1},
		{"along the top", square, vec{X: -6, Y: 2}, vec{X: 12}, -1},
		{"from inside", circle, vec{X: 1}, vec{X: 5}, 0},
	} {
		time, _, hit := probeOf(c.mover, c.from).Cast(&probeOf(square, vec{}).Hull, c.by)
		if hit != (c.time >= 0) || hit && math.Abs(time-c.time) > 1e-9 {
			t.Errorf("%s: hit is %v at %v, want %v", c.name, hit, time, c.time)
		}
	}
}

func TestTheFastPathsAgreeWithTheHulls(t *testing.T) {
	var fixed, mover narrowphase.OrientedBox
	for x := -3.0; x <= 3; x += 0.25 {
		at, origin := poseAt(vec{X: x, Y: x / 2}), poseAt(vec{})
		if _, _, want := probeOf(circle, at.Origin).Penetration(&probeOf(circle, vec{}).Hull); narrowphase.CirclesOverlap(at.Origin, 1, vec{}, 1) != want {
			t.Errorf("circles at %v: want %v", at.Origin, want)
		}
		fixed.Set(square.CoreBounds(), &origin)
		mover.Set(square.CoreBounds(), &at)
		_, _, want := probeOf(square, at.Origin).Penetration(&probeOf(square, vec{}).Hull)
		if got, sure := fixed.Overlaps(&mover); sure && got != want || sure == (math.Abs(x) == 2) {
			t.Errorf("squares at %v: got %v, sure %v; want %v, and doubt only when flush", at.Origin, got, sure, want)
		}
	}
}

func TestAPathRewindsToThePoseThatItStartedFrom(t *testing.T) {
	from, axis := poseAt(vec{X: 5}), vec{X: 1}.Rotate(1)
	to := narrowphase.Pose{X: axis, Y: axis.Perp(), Origin: vec{X: 1, Y: 3}}
	for _, orbit := range []bool{false, true} {
		path, point := narrowphase.PathBetween(from, to, orbit), vec{X: 0.5, Y: -0.5}
		if got := path.Rewind(to.Point(point), 1); got.Sub(from.Point(point)).Len() > 1e-5 {
			t.Errorf("with orbit %v, the point started at %v, want %v", orbit, got, from.Point(point))
		}
	}
}

func TestDecomposeCoversAConcavePolygonWithConvexOnes(t *testing.T) {
	ell := []vec{{}, {X: 4}, {X: 4, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: 4}, {Y: 4}}
	parts, ok := narrowphase.Decompose(ell)
	area := 0.0
	for _, part := range parts {
		area += narrowphase.DoubleArea(part) / 2
		ok = ok && narrowphase.IsConvex(part)
	}
	if !ok || area != 7 || narrowphase.IsConvex(ell) {
		t.Errorf("the parts %v have an area of %v, want convex ones with 7", parts, area)
	}
}
