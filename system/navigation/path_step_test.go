package navigation_test

import (
	"fmt"
	"hash/fnv"
	"image"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/navigation/internal/flow"
	"github.com/diorama/diorama/system/navigation/internal/grid"
	"github.com/diorama/diorama/system/navigation/internal/search"
)

// steppedJobs runs the resumable searches and builds that the system spreads over ticks.
type steppedJobs struct {
	grid    grid.Map
	search  search.Search
	builder flow.Builder
	field   flow.Field
}

func (j *steppedJobs) load(g *navigation.Grid) {
	j.grid.Reset(grid.Frame{Width: g.Width, Height: g.Height, CellSize: g.CellSize, Origin: g.Origin})
	row := make([]uint8, g.Width)
	for y := range g.Height {
		for x := range row {
			row[x] = g.At(x, y)
		}
		j.grid.Write(image.Rect(0, y, g.Width, y+1), row, 0)
	}
}

// steppedOutcome is all that a search and a build give, with the work that each took.
type steppedOutcome struct {
	searchWork, buildWork int
	points                []mgl32.Vec2
	result                search.Result
	direction             mgl32.Vec2
	distance              float32
}

func (j *steppedJobs) run(t *testing.T, q search.Request, grant func() int) (o steppedOutcome) {
	t.Helper()
	finish := func(step func(int) (int, bool)) (total int) {
		for {
			work := grant()
			used, done := step(work)
			if total += used; done {
				return total
			}
			if used != work {
				t.Fatalf("a job that is not done used %d of %d", used, work)
			}
		}
	}
	j.search.Begin(&j.grid, q)
	o.searchWork = finish(j.search.Step)
	o.points, o.result = j.search.AppendPath(nil)
	j.builder.Begin(&j.field, &j.grid, flow.Request{Goals: []mgl32.Vec2{q.To}, Radius: q.Radius})
	o.buildWork = finish(j.builder.Step)
	o.direction, o.distance = j.field.At(q.From)
	return o
}

func allAtOnce() int { return math.MaxInt }

func TestWorkAndResultsDependOnNeitherHistoryNorSlicing(t *testing.T) {
	var old steppedJobs
	eachRandomGrid(90, func(seed int, r *rand.Rand, g *navigation.Grid) {
		for i := range 4 {
			// Jobs are left unfinished, and go on a little after an edit.
			old.load(g)
			old.search.Begin(&old.grid, search.Request{From: randomPoint(r, g), To: randomPoint(r, g)})
			old.builder.Begin(&old.field, &old.grid, flow.Request{Goals: []mgl32.Vec2{randomPoint(r, g)}})
			old.search.Step(r.IntN(100))
			old.builder.Step(r.IntN(3000))
			randomEdit(r, g, seed%2 == 0)
			old.load(g)
			old.grid.Layer(1)
			old.search.Step(r.IntN(10000))
			old.builder.Step(r.IntN(50000))

			var fresh steppedJobs
			fresh.load(g)
			q := search.Request{From: randomPoint(r, g), To: randomPoint(r, g), Radius: float32(r.IntN(3)) / 2 * g.CellSize, Raw: i == 0, Closest: i > 1}
			if got, want := old.run(t, q, func() int { return r.IntN(30) }), fresh.run(t, q, allAtOnce); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, %+v: got %+v, want %+v", seed, q, got, want)
			}
		}
	})
}

func TestAnUnreachableGoalTakesNoSearch(t *testing.T) {
	g := mazeGrid(300)
	q := search.Request{From: g.Center(1, 1), To: g.Center(297, 297)}
	var jobs steppedJobs
	jobs.load(g)
	if o := jobs.run(t, q, allAtOnce); !o.result.Found || o.searchWork < 1000 {
		t.Fatalf("the open maze gives %+v after %d work", o.result, o.searchWork)
	}
	g.Fill(0, 290, 300, 1, navigation.Blocked)
	jobs.load(g)
	if o := jobs.run(t, q, allAtOnce); o.result.Found || o.searchWork > 20 {
		t.Errorf("the cut maze gives %+v after %d work", o.result, o.searchWork)
	}
}

// Recordings depend on these bits, so they must be the same on every platform.
func TestPathsFieldsAndWorkArePinned(t *testing.T) {
	digest, r := fnv.New64a(), rand.New(rand.NewPCG(3, 4))
	var jobs steppedJobs
	for _, g := range []*navigation.Grid{roomsGrid(90), patchyGrid(90)} {
		g.CellSize, g.Origin = 0.7, mgl32.Vec2{-3.3, 1.9}
		jobs.load(g)
		point := func() mgl32.Vec2 { return mgl32.Vec2{float32(r.IntN(6000)) / 97, float32(r.IntN(6000)) / 97} }
		for i := range 100 {
			q := search.Request{From: point(), To: point(), Radius: float32(i%7) / 7, FourWay: i%3 == 0, Raw: i%5 == 0, Closest: true}
			_, _ = fmt.Fprint(digest, jobs.run(t, q, allAtOnce))
		}
	}
	if got, want := digest.Sum64(), uint64(0x5dd985cf9d82e3a0); got != want {
		t.Errorf("the digest is %#x, want %#x", got, want)
	}
}
