package navigation

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/navigation/internal/grid"
)

// A job runs to its end on the version of the grid that it began on, so a grid that changes on every tick starves none.

// clear ends a job. It keeps the memory of Undo.
func (j *job) clear() { *j = job{Undo: j.Undo[:0]} }

// begin starts a job on the present version of the grid.
func (j *job) begin(owner int32, s *state, from, to mgl32.Vec2, radius float32) {
	*j = job{Owner: owner, Request: request{from, to, radius, s.Grid.Checksum, frameOf(&s.Grid)}, Undo: j.Undo[:0]}
}

// adoptGrid makes the state's grid equal to the level's, and records in each job how to undo that. It reports whether they differed.
func (s *state) adoptGrid(now *Grid) (changed bool) {
	old := &s.Grid
	if frameOf(old) != frameOf(now) {
		s.Grid, s.Checksum = clone(*now), now.Checksum
		s.eachJob((*job).clear)
		s.Queue = s.Queue[:0]
		for i := range s.Routes {
			s.Routes[i].Queued, s.Routes[i].Checksum = false, ^now.Checksum // so that its agent checks it
		}
		return true
	}
	if old.Checksum == now.Checksum {
		return false
	}
	across := chunksAcross(now.Width)
	for i := range across * chunksAcross(now.Height) {
		if old.chunkChecksum(i) == now.chunkChecksum(i) {
			continue
		}
		for j, cost := range now.chunkCosts(i) {
			if before := old.chunkCosts(i)[j]; before != cost {
				x, y := i%across*gridChunkSide+j%gridChunkSide, i/across*gridChunkSide+j/gridChunkSide
				old.Set(x, y, cost)
				s.eachJob(func(j *job) { j.Undo = append(j.Undo, edit{uint16(x), uint16(y), before}) })
			}
		}
	}
	s.Checksum = old.Checksum
	return true
}

func (g *Grid) chunkCosts(i int) []Cost {
	if i < len(g.Chunks) {
		return g.Chunks[i].costs()
	}
	return openChunk
}

// clone returns a deep copy of a value whose type entity.Copy cannot refuse.
func clone[T Grid | []renderdata.Tileset](value T) T {
	value, _ = entity.Copy(value)
	return value
}

// eachJob visits the jobs that exist.
func (s *state) eachJob(visit func(*job)) {
	for _, j := range [...]*job{&s.Build, &s.Search} {
		if j.Owner != 0 {
			visit(j)
		}
	}
	for i := range s.Fields {
		if j := &s.Fields[i].Built; j.Owner != 0 {
			visit(j)
		}
	}
}

// runner runs one job at a time, on an index of the grid that it changes only between jobs. It is a cache:
// if it is not where a saved job says that it should be, as after a restore, it starts that job again and catches up.
type runner struct {
	index   gridIndex
	request request
	work    int64
	// begin and step are those of a search or a flow field.
	begin func(*grid.Map, request)
	step  func(work int) (used int, done bool)
}

// run goes on with a job for some work, and returns how much of that it used.
func (r *runner) run(j *job, s *state, work int) (used int, done bool, err error) {
	if r.request != j.Request || r.work != j.Work {
		version := &s.Grid
		if len(j.Undo) > 0 {
			past := clone(s.Grid)
			for _, e := range slices.Backward(j.Undo) {
				past.Set(int(e.X), int(e.Y), e.Cost)
			}
			version = &past
		}
		if _, err := r.index.sync(version); err != nil {
			return 0, false, err
		}
		if err := r.index.checkRadius(j.Request.Radius); err != nil {
			return 0, false, err
		}
		r.begin(&r.index.Map, j.Request)
		for left := j.Work; left > 0 && !done; left -= math.MaxInt32 {
			_, done = r.step(int(min(left, math.MaxInt32)))
		}
	}
	used, done = r.step(work)
	j.Work += int64(used)
	if r.request, r.work = j.Request, j.Work; done {
		r.request = request{} // the same request again must start from the beginning
	}
	return used, done, nil
}
