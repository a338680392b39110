//go:build !amd64 || purego

package batch

import (
	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/extract"
)

// projectBlock is projectBlockPortable where there is no assembly for it. Like the assembly, it prefetches the nodes of later slots.
func projectBlock(p *Projection, quads []displaylist.Quad, slots []uint32, nodes []extract.Node, rects []extract.SpriteRect) uint64 {
	ahead := slots[min(len(slots), prefetch.Batch):]
	prefetch.Fetch(nodes, ahead[:min(len(ahead), len(quads))])
	return projectBlockPortable(p, quads, slots, nodes, rects)
}
