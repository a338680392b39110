package extract

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// SpriteRect is the rectangle that a sprite fills, and the picture that it shows there.
type SpriteRect struct {
	// Left and Top locate the picture's top left corner in the entity's units, with Y up.
	// Width and Height are signed offsets to the opposite corner. Width is negative with FlipX, and Height without FlipY.
	Left, Top, Width, Height float32
	displaylist.Picture
}

// SetSprite copies a Sprite component, whose image has been resolved to pic, into the node
// (the renderer's copy of an entity) at the index slot.
// The opacity is the entity's own: what it inherits is applied in each frame.
//
// Trim is nil unless the picture has had its transparent edges trimmed off. The sprite's
// size, anchor and flips apply to the original picture, and the node covers only the part of that which pic holds.
func (s *Store) SetSprite(slot uint32, sprite *renderdata.Sprite, pic displaylist.Picture, trim *renderdata.Trim, opacity float32) {
	var naturalSize mgl32.Vec2
	if trim != nil {
		naturalSize = trim.Size
	} else if sprite.Image != "" {
		naturalSize = pic.Size()
	}
	w, h := sprite.Size.Or(naturalSize).Elem()
	centreX, centreY := float32(-sprite.Anchor[0]*w), float32(-sprite.Anchor[1]*h)
	if sprite.FlipX {
		w = -w
	}
	if sprite.FlipY {
		h = -h
	}
	if trim != nil {
		scaleX, scaleY, kept := w/trim.Size[0], h/trim.Size[1], pic.Size() // a flip makes its scale negative
		centreX, centreY = centreX+float32(trim.Offset[0]*scaleX), centreY+float32(trim.Offset[1]*scaleY)
		w, h = float32(kept[0]*scaleX), float32(kept[1]*scaleY)
	}
	// The node's reach is how far it draws from its position, which culling needs.
	s.GrowReach(slot, spatial.Max(geom.Abs(centreX)+geom.Abs(w)/2, geom.Abs(centreY)+geom.Abs(h)/2))
	if w == 0 || h == 0 || pic.Texture == nil {
		opacity = 0
	}
	n := &s.Nodes[slot]
	n.SpriteRect = s.Rects.replace(n.SpriteRect, &SpriteRect{centreX - w/2, centreY + h/2, w, -h, pic})
	n.Color = geom.Premultiply(sprite.Tint.NRGBA(), opacity)
}

// SpriteRects is a reference-counted pool of the rectangles that nodes use. Sprites that look
// alike share an entry, which keeps a [Node] small and the pool in the processor's cache.
type SpriteRects struct {
	// All is indexed by [Node.SpriteRect]. Entry 0 is the zero value, and is never freed.
	All  []SpriteRect
	refs []int32  // for each entry but 0, the number of nodes that use it
	free []uint32 // the entries that none uses
	// byHash has the latest entry added with each hash. A collision merely leaves two equal entries unshared.
	byHash []uint32
}

// hashBits is the base 2 logarithm of the length of byHash.
const hashBits = 10

func (r *SpriteRect) hash() uint32 {
	h := uint32(r.U0)<<16 | uint32(r.V0)
	for _, v := range [...]float32{r.Left, r.Top, r.Width, r.Height} {
		h = (h>>15 ^ h ^ math.Float32bits(v)) * 0x9e3779b1
	}
	return h >> (32 - hashBits)
}

// replace releases a reference to the entry old, and returns a reference to an entry equal to r.
func (p *SpriteRects) replace(old uint32, r *SpriteRect) uint32 {
	if p.All[old] == *r {
		return old
	}
	if p.refs[old]--; old != 0 && p.refs[old] == 0 {
		p.All[old], p.free = SpriteRect{}, append(p.free, old)
	}
	grow.To(&p.byHash, 1<<hashBits-1)
	entry := &p.byHash[r.hash()]
	if *entry == 0 || p.refs[*entry] == 0 || p.All[*entry] != *r {
		if last := len(p.free) - 1; last >= 0 {
			*entry, p.free = p.free[last], p.free[:last]
		} else {
			*entry, p.All, p.refs = uint32(len(p.All)), append(p.All, SpriteRect{}), append(p.refs, 0)
		}
		p.All[*entry] = *r
	}
	p.refs[*entry]++
	return *entry
}

func (p *SpriteRects) clear() {
	clear(p.byHash)
	p.All, p.refs, p.free = append(p.All[:0], SpriteRect{}), slices.Grow(p.refs[:0], 1)[:1], p.free[:0]
}
