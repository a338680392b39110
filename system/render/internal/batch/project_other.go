//go:build !amd64 || purego

package batch

import (
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/extract"
)

// projectBlock is projectBlockPortable where there is no assembly for it.
func projectBlock(p *Projection, quads []displaylist.Quad, slots []uint32, nodes []extract.Node, rects []extract.SpriteRect) (visible uint64) {
	return projectBlockPortable(p, quads, slots, nodes, rects)
}
