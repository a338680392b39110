package spatial_test

import (
	"math"
	"testing"

	"github.com/diorama/diorama/internal/base/spatial"
)

func rect(minX, minY, maxX, maxY float32) spatial.Rect32 {
	return spatial.Rect32{Min: spatial.Vec32{X: minX, Y: minY}, Max: spatial.Vec32{X: maxX, Y: maxY}}
}

func TestRectsIncludeTheirEdgesAndExcludeNaN(t *testing.T) {
	r := rect(0, 0, 4, 2)
	for _, c := range []struct {
		name               string
		other              spatial.Rect32
		overlaps, contains bool
	}{
		{"itself", r, true, true},
		{"a corner point", rect(4, 2, 4, 2), true, true},
		{"touching", rect(4, 0, 5, 1), true, false},
		{"apart", rect(0, 3, 1, 4), false, false},
		{"NaN", rect(float32(math.NaN()), 0, 1, 1), false, false},
	} {
		if r.Overlaps(c.other) != c.overlaps || c.other.Overlaps(r) != c.overlaps || r.Contains(c.other) != c.contains {
			t.Errorf("%s: want Overlaps %v and Contains %v", c.name, c.overlaps, c.contains)
		}
	}
}

func TestRectArithmetic(t *testing.T) {
	r := rect(-5, 0, 4, 2)
	for name, c := range map[string][2]spatial.Rect32{
		"GrowXY":    {r.GrowXY(1, 2), rect(-6, -2, 5, 4)},
		"Grow":      {r.Grow(-1), rect(-4, 1, 3, 1)},
		"Union":     {r.Union(rect(0, -1, 9, 1)), rect(-5, -1, 9, 2)},
		"Translate": {r.Translate(spatial.Vec32{X: 1, Y: -1}), rect(-4, -1, 5, 1)},
		"Swept":     {r.Swept(spatial.Vec32{X: 1, Y: -1}), rect(-5, -1, 5, 2)},
		"BoundsOf":  {spatial.BoundsOf(r.AppendCorners(nil)...), r},
	} {
		if c[0] != c[1] {
			t.Errorf("%s gave %v, want %v", name, c[0], c[1])
		}
	}
	if r.MaxAbsCoordinate() != 5 {
		t.Errorf("the largest absolute coordinate is %v, want 5", r.MaxAbsCoordinate())
	}
	if fine := spatial.PointRect(spatial.Vec64{X: 0.1, Y: -1e9 - 1}); !spatial.RoundOutward(fine).Float64().Contains(fine) {
		t.Errorf("rounding %v outward gave %v", fine, spatial.RoundOutward(fine))
	}
}

func TestASweepOverlapsABoxBetweenEntryAndExit(t *testing.T) {
	s := spatial.Sweep{Box: rect(0, 0, 1, 1).Float64(), By: spatial.Vec64{X: 8}}
	if got := s.OverlapTimes(rect(3, 1, 4, 2).Float64(), 1); got != (spatial.Interval{From: 0.25, To: 0.5}) {
		t.Errorf("they overlap during %v, want 0.25 to 0.5", got)
	}
	if s.Hits(rect(3, 1, 4, 2).Float64(), 0.2) || s.Hits(rect(3, 2, 4, 3).Float64(), 1) {
		t.Error("it hit a box beyond its limit, or beside its path")
	}
}
