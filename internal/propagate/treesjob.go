package propagate

import "github.com/diorama/diorama/internal/propagate/kernel"

const (
	// nodesPerPart is the average number of nodes in one part of a job. A core takes one part at a time.
	nodesPerPart = 2048
	// minPrefetchNodes is the number of nodes in the plan from which their transforms may not fit in the processor's caches.
	minPrefetchNodes = 32 << 10
	// prefetchBatch is how many trees are prefetched at a time. Prefetching runs two batches ahead of the kernel.
	prefetchBatch = 8
)

// computeTrees recomputes the world matrices of whole trees. nodes is their total number of nodes:
// a large total is spread over all cores.
func (p *Propagator) computeTrees(trees [][]kernel.Node, nodes int) {
	parts := min(len(trees), max(1, nodes/nodesPerPart))
	mayPrefetch := p.plan.nodeCount >= minPrefetchNodes
	p.treesJob = treesJob{&p.table, trees, parts, mayPrefetch}
	runJob(p.world.Pool(), &p.treesJob, parts, nodes)
	p.treesJob.trees = nil // so that the job keeps no freed tree alive
}

// treesJob shares trees out among the worker pool. Each part is an equal number of whole trees,
// so no core reads a matrix that another writes.
type treesJob struct {
	table       *pageTable
	trees       [][]kernel.Node
	parts       int
	mayPrefetch bool // the world is large enough for prefetching to pay
}

// Do computes one part. In a large world whose trees are scattered over memory, it prefetches their rows.
func (j *treesJob) Do(part int) {
	start := func(part int) int64 { return int64(part) * int64(len(j.trees)) / int64(j.parts) }
	trees := j.trees[start(part):start(part+1)]
	if j.mayPrefetch && scattered(trees) {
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
// It samples the first few trees, and counts those whose first node is not stored shortly after the previous
// tree's. (That node is the root, or rarely a gap, which only counts as a jump.)
func scattered(trees [][]kernel.Node) bool {
	const sampleSize, maxJumps = 16, 4
	const maxStride = 128 // the largest distance, in rows, that still counts as sequential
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
