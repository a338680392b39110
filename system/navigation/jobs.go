package navigation

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// A job runs to its end on the version of the grid that it began on, since
// a job that started again at each edit would never finish on a grid that changes on every tick.

// clear ends a job. It keeps the memory of Undo.
func (j *job) clear() { *j = job{Undo: j.Undo[:0]} }

// begin starts a job on the present version of the grid.
func (j *job) begin(owner int32, s *state, from, to mgl32.Vec2, radius, extent float32) {
	*j = job{Owner: owner, Request: request{from, to, radius, extent, s.Grid.Checksum, frameOf(&s.Grid)}, Undo: j.Undo[:0]}
}

// syncGrid makes the state's grid equal to the level's, and appends each changed cell to every job's undo log.
// A new size or place cannot be undone, so it cancels the jobs instead. It reports whether the grids differed,
// and records in added the cells that have become walls.
func (s *state) syncGrid(now *Grid, added *newWalls) (changed bool) {
	old := &s.Grid
	added.reset(now)
	if frameOf(old) != frameOf(now) {
		added.reframed, added.before = true, *old
		s.Grid, s.Checksum = clone(*now), now.Checksum
		s.eachJob((*job).clear)
		s.Queue = s.Queue[:0]
		for i := range s.Routes {
			s.Routes[i].Queued, s.Routes[i].Checksum = false, ^now.Checksum // any other checksum has the agent validate its route
		}
		return true
	}
	if old.Checksum == now.Checksum {
		return false
	}
	for i := range now.chunkCount() {
		if old.chunkChecksum(i) == now.chunkChecksum(i) {
			continue
		}
		left, bottom := now.chunkCorner(i)
		for cell, cost := range now.chunkCosts(i) {
			if before := old.chunkCosts(i)[cell]; before != cost {
				x, y := left+cell%gridChunkSide, bottom+cell/gridChunkSide
				if old.Set(x, y, cost); cost == Blocked {
					added.add(i, cell)
				}
				s.eachJob(func(j *job) { j.Undo = append(j.Undo, edit{uint16(x), uint16(y), before}) })
			}
		}
	}
	s.Checksum = old.Checksum
	return true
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
