package batch

import (
	"math/bits"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// Projection is what it takes to turn a sprite's node into a quad on the screen, in one frame.
// A node is the renderer's copy of one entity, and its slot is its index in the slice of nodes.
type Projection struct {
	View     geom.ViewTransform
	Viewport spatial.Rect32 // in screen pixels
	Lag      float32        // how far the frame is behind the latest tick, from 0 to 1 tick
	Tick     uint32         // the latest; only the nodes that moved in it are interpolated
}

// blockSize is the most sprites that one call of projectBlock takes, since it returns a bit for each.
const blockSize = 64

// projectBlockPortable writes the sprite of the node slots[i] to quads[i], for up to blockSize quads, and sets bit i
// of the result if that quad is visible. This is most of a frame's arithmetic, so project_amd64.s has it in SSE2 too.
//
// The main loop makes no calls, and uses scalar variables, which stay in registers.
// Each float32() around a product forbids a fused multiply-add, so that every processor gives the same bits.
func projectBlockPortable(p *Projection, quads []displaylist.Quad, slots []uint32, nodes []extract.Node, rects []extract.SpriteRect) (visible uint64) {
	view, inner := p.View, p.Viewport.Grow(-1)
	var unsure uint64 // a bit for each quad that needs the full test
	for i, slot := range slots[:len(quads)] {
		n, q := &nodes[slot], &quads[i]
		r := &rects[n.SpriteRect]
		displaylist.SetPicture(q, &r.Picture, n.Color)
		ax, ay, bx, by, x, y := n.Pose.AX, n.Pose.AY, n.Pose.BX, n.Pose.BY, n.Pose.X, n.Pose.Y
		if prev, lag := &n.Previous, p.Lag; n.MovedTick == p.Tick && lag != 0 {
			ax, ay = geom.Interpolate(ax, prev.AX, lag), geom.Interpolate(ay, prev.AY, lag)
			bx, by = geom.Interpolate(bx, prev.BX, lag), geom.Interpolate(by, prev.BY, lag)
			x, y = geom.Interpolate(x, prev.X, lag), geom.Interpolate(y, prev.Y, lag)
		}
		// The picture's top left corner, measured from the centre of the view.
		x = x - view.Centre.X + float32(ax*r.Left) + float32(bx*r.Top)
		y = y - view.Centre.Y + float32(ay*r.Left) + float32(by*r.Top)

		m := &view.Affine
		x, y = renderdata.ApplyLinear(m, x, y)
		ax, ay = renderdata.ApplyLinear(m, ax, ay)
		bx, by = renderdata.ApplyLinear(m, bx, by)
		q.X, q.Y, q.AX, q.AY, q.BX, q.BY = x+m.X, y+m.Y, ax*r.Width, ay*r.Width, bx*r.Height, by*r.Height
		if displaylist.SurelyVisible(q, &inner) {
			continue
		}
		unsure |= 1 << (uint(i) % blockSize)
	}
	visible = 1<<len(quads) - 1
	for ; unsure != 0; unsure &= unsure - 1 {
		if i := bits.TrailingZeros64(unsure); !displaylist.QuadVisible(&quads[i], &p.Viewport) {
			visible &^= 1 << i
		}
	}
	return visible
}

// ProjectSprite writes the sprite of one node to quads[0].
func ProjectSprite(p *Projection, quads []displaylist.Quad, s *extract.Store, slot uint32) {
	projectBlockPortable(p, quads[:1], []uint32{slot}, s.Nodes, s.Rects.All)
}
