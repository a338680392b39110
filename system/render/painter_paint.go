package render

import (
	"cmp"
	"slices"
	"sort"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/scene"
)

// paint adds the scene to the display's list.
func (p *painter) paint(alpha float32, fade *Fade) {
	d := p.display
	if CheckScreen(d.Size()) != nil {
		return // the display reports it when the frame ends
	}
	if !p.active {
		p.start()
	}
	p.unseen = 0
	level, err := scene.StageOf(p.c).Level(p.c.Scene())
	d.fail(err)
	d.builder.setLevel(level)
	p.sync(p.c.Ticks())
	p.aim(alpha)
	p.rezone(grown(p.shot.view.Visible(), 1/p.shot.view.Zoom, 1/p.shot.view.Zoom))
	p.heritage.survey()
	all := p.drawingOrder()
	d.fail(p.fault())
	switch {
	case fade.waiting(p.c):
	case d.Exact:
		d.curtain = fade.colour(0)
	default:
		d.curtain = fade.colour(1 - alpha)
	}

	slices.SortStableFunc(d.overlays, func(a, b *overlay) int { return cmp.Compare(a.layer, b.layer) })
	grow.To(&p.drafts, len(all))
	slots, room := all, p.drafts[:len(all)]
	for _, o := range d.overlays {
		if o.scene != p.c.Scene() {
			continue
		}
		n := sort.Search(len(slots), func(i int) bool { return p.order.Layer(slots[i]) > o.layer })
		p.emit(slots[:n], room[:n])
		slots, room = slots[n:], room[n:]
		from := p.shot.world
		if o.space == Screen {
			from = p.sightOf(&setting{anchored: true})
		}
		o.draw(p.penFor(from.of(Affine{AX: 1, BY: 1}), 1))
	}
	p.emit(slots, room)
	p.pack(all)
}

func (p *painter) penFor(m Affine, alpha float32) *Pen {
	pen, d := &p.pen, p.display
	pen.Transform, pen.Opacity, pen.Filter = m, alpha, d.Filter
	pen.display, pen.out, pen.clip, pen.tilt = d, &d.builder, p.shot.viewport, nil
	return pen
}
