package propagate

import "github.com/diorama/diorama/internal/propagate/kernel"

const (
	// nodesPerPart is about how many nodes one core takes at a time.
	nodesPerPart = 2048
	// minPrefetchNodes is the size of a plan whose rows may no longer stay in the processor's caches.
	minPrefetchNodes = 32 << 10
	// prefetchBatch is how many trees are prefetched at a time. Prefetching runs two batches ahead of the kernel.
	prefetchBatch = 8
)

// computeTrees runs the kernel over whole trees that have the given number of nodes between them.
// If they are many, it uses all cores.
func (p *Propagator) computeTrees(trees [][]kernel.Node, nodes int) {
	parts := min(len(trees), max(1, nodes/nodesPerPart))
	p.poseJob = poseJob{&p.table, trees, parts, nodes >= minParallelRows && p.plan.nodes >= minPrefetchNodes}
	runJob(p.world.Pool(), &p.poseJob, parts, nodes)
	p.poseJob.trees = nil
}

// poseJob shares trees out among the worker pool. Each part is an equal number of whole trees,
// so no core reads a matrix that another writes.
type poseJob struct {
	table *pageTable
	trees [][]kernel.Node
	parts int
	large bool // the job and the world are large enough for prefetching to pay
}

// Do computes one part. In a large world whose trees are scattered over memory, it prefetches their rows.
func (j *poseJob) Do(part int) {
	start := func(part int) int64 { return int64(part) * int64(len(j.trees)) / int64(j.parts) }
	trees := j.trees[start(part):start(part+1)]
	if j.large && scattered(trees) {
		kernel.Prefetch(j.table.pages, trees, 2*prefetchBatch)
		for ; len(trees) > 2*prefetchBatch; trees = trees[prefetchBatch:] {
			kernel.Prefetch(j.table.pages, trees[2*prefetchBatch:], prefetchBatch)
			j.table.compute(trees[:prefetchBatch])
		}
	}
	j.table.compute(trees)
}

// scattered reports whether the trees lie in storage in another order than in the list, as they do after
// many have been removed and spawned. The processor's own prefetcher cannot follow them then.
// It samples the first few, and counts the roots that are not shortly after the previous root.
func scattered(trees [][]kernel.Node) bool {
	const sampleSize, maxJumps, maxStride = 16, 4, 4 * smallTree
	jumps, previous := 0, uint32(0)
	for _, nodes := range trees[:min(len(trees), sampleSize)] {
		if len(nodes) > 0 {
			if nodes[0].Loc-previous > maxStride { // a step backwards wraps round, and counts too
				jumps++
			}
			previous = nodes[0].Loc
		}
	}
	return jumps > maxJumps
}
