//go:build !purego

package batch

import (
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// projectBlock is projectBlockPortable in SSE2, which every amd64 processor has. It stops early at the end of slots, after
// blockSize quads, or at an index that nodes or rects lacks, so it touches no other memory. It also prefetches the nodes of later slots.
//
//go:noescape
func projectBlock(p *Projection, quads []displaylist.Quad, slots []uint32, nodes []extract.Node, rects []extract.SpriteRect) uint64

// The assembly takes sizes and field offsets from go_asm.h, in which the compiler lists only this package's own types.
//
//nolint:unused // only the assembly uses them
type (
	asmAffine  renderdata.Affine
	asmView    geom.ViewTransform
	asmQuad    displaylist.Quad
	asmNode    extract.Node
	asmRect    extract.SpriteRect
	asmPicture displaylist.Picture
)
