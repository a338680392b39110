//go:build !amd64 || purego

package render

func (p *projection) projectAll(quads *[stride]Quad, entries []entry, nodes []node) uint64 {
	return p.projectEach(quads, entries, nodes)
}
