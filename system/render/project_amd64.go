//go:build !purego

package render

// projectAll is projectEach in SSE2, which every amd64 processor has.
func (p *projection) projectAll(quads *[stride]Quad, entries []entry, nodes []node) uint64 {
	return projectSSE2(p, quads, entries, nodes)
}

// projectSSE2 stops at the end of quads, or at a slot that nodes lacks, so it touches no other memory.
//
//go:noescape
func projectSSE2(p *projection, quads *[stride]Quad, entries []entry, nodes []node) uint64
