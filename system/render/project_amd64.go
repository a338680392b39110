//go:build !purego

package render

// projectAll is projectEach in SSE2, which every amd64 processor has.
func (p *projection) projectAll(quads []Quad, slots []uint32, nodes []node, cuts []cut) uint64 {
	return projectSSE2(p, quads, slots, nodes, cuts)
}

// projectSSE2 stops at the end of quads or slots, or at an index that nodes or cuts lacks, so it touches no
// other memory. It has the nodes of later slots fetched meanwhile.
//
//go:noescape
func projectSSE2(p *projection, quads []Quad, slots []uint32, nodes []node, cuts []cut) uint64

// The assembly takes the offsets of fields from go_asm.h, which lists only the types declared in this package.
type affineLayout Affine //nolint:unused // project_amd64.s uses it
