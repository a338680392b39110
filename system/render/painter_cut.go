package render

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/grow"
)

// cut is a sprite's rectangle and picture. Sprites that have the same one mostly share it, which keeps nodes small.
type cut struct {
	left, top, width, height float32 // in the entity's units; negative where it is flipped, with height running down
	u0, v0, u1, v1           uint16
	texture                  *Texture
}

// cuts holds the cuts that nodes use. Number 0 is the zero cut, and is not counted.
type cuts struct {
	all    []cut
	uses   []int32
	free   []uint32
	recent []uint32 // by hash: a cut that may be the same
}

const recentBits = 10

func (c *cut) hash() uint32 {
	h := uint32(c.u0)<<16 | uint32(c.v0)
	for _, v := range [...]float32{c.left, c.top, c.width, c.height} {
		h = (h>>15 ^ h ^ math.Float32bits(v)) * 0x9e3779b1
	}
	return h >> (32 - recentBits)
}

// swap gives up a use of one cut, and returns the number of another.
func (cs *cuts) swap(old uint32, c *cut) uint32 {
	if cs.all[old] == *c {
		return old
	}
	if cs.uses[old]--; old != 0 && cs.uses[old] == 0 {
		cs.all[old], cs.free = cut{}, append(cs.free, old)
	}
	grow.To(&cs.recent, 1<<recentBits-1)
	i := &cs.recent[c.hash()]
	if *i == 0 || cs.uses[*i] == 0 || cs.all[*i] != *c {
		if n := len(cs.free) - 1; n >= 0 {
			*i, cs.free = cs.free[n], cs.free[:n]
		} else {
			*i, cs.all, cs.uses = uint32(len(cs.all)), append(cs.all, cut{}), append(cs.uses, 0)
		}
		cs.all[*i] = *c
	}
	cs.uses[*i]++
	return *i
}

func (cs *cuts) clear() {
	clear(cs.recent)
	cs.all, cs.uses, cs.free = append(cs.all[:0], cut{}), slices.Grow(cs.uses[:0], 1)[:1], cs.free[:0]
}

// set makes the cut a sprite's, and returns its reach.
func (c *cut) set(s *Sprite, pic Picture) float32 {
	var natural mgl32.Vec2
	if s.Image != "" {
		natural = pic.Size()
	}
	w, h := s.Size.Or(natural).Elem()
	x, y := float32(-s.Anchor[0]*w), float32(-s.Anchor[1]*h) // of its centre
	if s.FlipX {
		w = -w
	}
	if s.FlipY {
		h = -h
	}
	*c = cut{x - w/2, y + h/2, w, -h, pic.U0, pic.V0, pic.U1, pic.V1, pic.Texture}
	return greater(magnitude(x)+magnitude(w)/2, magnitude(y)+magnitude(h)/2)
}
