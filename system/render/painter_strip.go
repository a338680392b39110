package render

import (
	"math/bits"

	"github.com/diorama/diorama/internal/base/prefetch"
)

// drafting is the work of turning a run of the order into quads.
type drafting struct {
	slots  []uint32
	room   []Quad // a place for each of the slots
	strips []strip
	draft  func(part int)
}

// strip is what one core makes of one part of that.
type strip struct {
	pieces []piece
	remote []uint32 // the sprites that can be shelved
	open   piece    // the quads since the last of the pieces
}

// piece is a run of the strip's quads on one texture, or else another kind of node.
type piece struct {
	texture  *Texture
	from, to int
	other    uint32
}

func (s *strip) close() {
	if s.open.to > s.open.from {
		s.pieces = append(s.pieces, s.open)
	}
	s.open.from = s.open.to
}

// draftStrip changes nothing but its strip and that part of the room.
func (p *painter) draftStrip(part int) {
	d := &p.drafting
	slots, quads := partOf(d.slots, part), partOf(d.room, part)
	s := strip{pieces: d.strips[part].pieces[:0], remote: d.strips[part].remote[:0]}
	lens := projection{p.shot.world, p.shot.viewport, p.shot.lag, uint32(p.tick)}
	prefetch.Fetch(p.nodes, slots[:min(len(slots), prefetch.Batch)]) // the projection fetches the rest
	for len(slots) > 0 {
		drafts := quads[s.open.to:][:min(stride, len(slots))]
		showing := lens.projectAll(drafts, slots, p.nodes, p.cuts.all)
		for i := 0; i < len(drafts); {
			n := p.countAlike(slots[i:][:bits.TrailingZeros64(^(showing>>i))], s.open.texture)
			if n == 0 {
				if n = 1; !p.sift(&s, slots[i], &drafts[i], showing>>i&1 != 0) {
					i++
					continue
				}
			}
			if &quads[s.open.to] != &drafts[i] {
				copy(quads[s.open.to:], drafts[i:i+n])
			}
			s.open.to, i = s.open.to+n, i+n
		}
		slots = slots[len(drafts):]
	}
	s.close()
	d.strips[part] = s
}

// countAlike counts the leading slots, which show, whose drafts can be kept as they are: plain sprites on one texture.
func (p *painter) countAlike(slots []uint32, texture *Texture) int {
	nodes, cuts := p.nodes, p.cuts.all
	for i, slot := range slots {
		n := &nodes[slot]
		if n.kinds != spriteKind || n.flags&standing != 0 || n.colour.A == 0 || cuts[n.cut].texture != texture {
			return i
		}
	}
	return len(slots)
}

// sift deals with any other node, and reports whether to keep its draft.
func (p *painter) sift(s *strip, slot uint32, q *Quad, shows bool) bool {
	n := &p.nodes[slot]
	if n.kinds != spriteKind || n.flags&(displaced|deep) != 0 {
		s.close()
		s.pieces = append(s.pieces, piece{other: slot})
		return false
	}
	if shows && n.flags&patronised != 0 {
		q.Color = fainter(q.Color, p.heritage.known[p.kin[slot].patron].alpha)
	}
	if !shows || q.Color.A == 0 {
		if n.rests(uint32(p.tick)) && p.remote(slot) {
			s.remote = append(s.remote, slot)
		}
		return false
	}
	if t := p.cuts.all[n.cut].texture; t != s.open.texture {
		s.close()
		s.open.texture = t
	}
	return true
}
