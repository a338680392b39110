package extract

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/system/render/internal/parallel"
	"github.com/diorama/diorama/transform"
)

// poseCopier copies changed transforms into the nodes of a store, on several cores. The extractor
// queues the changed batches of one cache, which hold no entity twice, and then flushes them.
//
// A node is the renderer's copy of one entity, its slot is its index in the store, and its pose is its world transform.
// A dormant node is one that culling has set aside, for being still and far from the view. If it moves, culling must look at it again.
type poseCopier struct {
	store   *Store
	workers parallel.Workers
	jobs    []poseJob
	queued  int         // the number of entities in all the jobs
	runJob  func(i int) // copyJob, bound once because a method value allocates
}

// poseJob is the work that one core takes at a time.
type poseJob struct {
	batches []poseBatch
	queued  int      // the number of entities in the batches
	slots   []uint32 // scratch: the slot of each entity
	woken   []uint32 // the result: the dormant nodes that moved
}

type poseBatch struct {
	ids     []entity.ID
	globals []transform.GlobalTransform
}

func (p *poseCopier) queue(b poseBatch) {
	if n := len(p.jobs); n == 0 || p.jobs[n-1].queued >= parallel.ChunkSize {
		p.jobs = slices.Grow(p.jobs, 1)[:n+1] // unlike append, this keeps the buffers of an earlier job
	}
	job := &p.jobs[len(p.jobs)-1]
	job.batches = append(job.batches, b)
	job.queued, p.queued = job.queued+len(b.ids), p.queued+len(b.ids)
}

// flush copies the queued transforms of the entities that have a slot, and marks dirty the dormant nodes that moved.
func (p *poseCopier) flush() {
	p.workers.Run(len(p.jobs), p.queued, p.runJob)
	for i := range p.jobs {
		job := &p.jobs[i]
		p.store.Dirty = append(p.store.Dirty, job.woken...)
		clear(job.batches)
		job.batches, job.queued, job.woken = job.batches[:0], 0, job.woken[:0]
	}
	p.jobs, p.queued = p.jobs[:0], 0
}

// copyJob looks up all of a job's slots first, so that each node can be prefetched well before it is written.
func (p *poseCopier) copyJob(i int) {
	job, nodes := &p.jobs[i], p.store.Nodes
	slots := job.findSlots(p.store.slots)
	copied, prefetched := 0, min(prefetch.Batch, len(slots))
	prefetch.Fetch(nodes, slots[:prefetched])
	for _, b := range job.batches {
		for globals := range slices.Chunk(b.globals, 64) {
			next := min(prefetched+len(globals), len(slots))
			prefetch.Fetch(nodes, slots[prefetched:next])
			job.copyPoses(p.store, slots[copied:], globals)
			copied, prefetched = copied+len(globals), next
		}
	}
}

// findSlots returns the slot of each of the job's entities, or 0 for one that has none.
func (job *poseJob) findSlots(slotByIndex []uint32) []uint32 {
	job.slots = grow.Resized(job.slots, job.queued)
	rest := job.slots
	for _, b := range job.batches {
		slots := rest[:len(b.ids)]
		for i, id := range b.ids {
			if index := uint(id.Index()); index < uint(len(slotByIndex)) {
				slots[i] = slotByIndex[index]
			} else {
				slots[i] = 0
			}
		}
		rest = rest[len(slots):]
	}
	return job.slots
}

// copyPoses gives the node slots[i] the pose globals[i]. It assigns single floats, which the compiler keeps in registers.
func (job *poseJob) copyPoses(s *Store, slots []uint32, globals []transform.GlobalTransform) {
	nodes, tick := s.Nodes, uint32(s.Tick)
	for i, slot := range slots[:len(globals)] {
		n, g := &nodes[slot], &globals[i]
		pose, prev := &n.Pose, &n.Previous
		ax, ay, bx, by, x, y := g.Matrix2d()
		switch {
		case n.Flags&Is3d != 0:
			s.motions3d[slot].move(g, n.MovedTick != tick)
		case x == pose.X && y == pose.Y && ax == pose.AX && ay == pose.AY && bx == pose.BX && by == pose.BY:
			continue
		case n.Flags&Active == 0:
			if slot == 0 { // the entity has no node yet
				continue
			}
			job.woken = append(job.woken, slot)
		}
		// Only the first move in a tick replaces the previous pose.
		if n.MovedTick != tick {
			prev.AX, prev.AY, prev.BX, prev.BY, prev.X, prev.Y = pose.AX, pose.AY, pose.BX, pose.BY, pose.X, pose.Y
			n.MovedTick = tick
		}
		pose.AX, pose.AY, pose.BX, pose.BY, pose.X, pose.Y = ax, ay, bx, by, x, y
		// Interpolating an axis that has flipped would squash the entity on the way.
		if float32(prev.AX*ax)+float32(prev.AY*ay) <= 0 || float32(prev.BX*bx)+float32(prev.BY*by) <= 0 {
			prev.AX, prev.AY, prev.BX, prev.BY = ax, ay, bx, by
		}
	}
}
