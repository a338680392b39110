// Package parallel splits a stage's loop over nodes into chunks, and spreads those over the cores if there are enough nodes.
// A stage is one of the steps of drawing a frame, and a node is the renderer's copy of one entity.
package parallel

const (
	// ChunkSize is the number of nodes that one core takes at a time.
	ChunkSize = 2048
	// minNodes is the number of nodes from which waking other cores saves more time than it costs.
	minNodes = 4 * ChunkSize
)

// Workers calls job with each number from 0 to jobs-1, on several cores, and returns when all have finished.
// The renderer passes system.Context.Parallel.
type Workers func(jobs int, job func(i int))

// Run calls job with each number from 0 to jobs-1. It stays on this core if the jobs cover few nodes in all.
func (w Workers) Run(jobs, nodes int, job func(i int)) {
	if nodes >= minNodes {
		w(jobs, job)
		return
	}
	for i := range jobs {
		job(i)
	}
}

// CountChunks returns the number of chunks in n elements.
func CountChunks(n int) int { return (n + ChunkSize - 1) / ChunkSize }

// Chunk returns chunk i of a slice. Its capacity runs on into the next chunk.
func Chunk[T any](s []T, i int) []T { return s[i*ChunkSize : min(len(s), (i+1)*ChunkSize)] }
