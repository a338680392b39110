package render

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

type sprites struct {
	ID         []entity.ID
	Sprite     []Sprite      `cache:"read"`
	Sheet      []SpriteSheet `cache:"read,optional"`
	Opacity    []Opacity     `cache:"read,optional"`
	Visibility []Visibility  `cache:"read,optional"`
}

func followSprites(p *painter) {
	k, _ := followPoses[Sprite](p)
	cache := system.NewCache[sprites](p.c)
	k.has = cache.Has
	k.read = func(all bool) {
		for b := range since(all, cache, cache.Changed()) {
			p.readSprites(&b)
		}
	}
}

func (p *painter) readSprites(b *sprites) {
	for i, id := range b.ID {
		slot := p.slot(id)
		n, s := &p.nodes[slot], &b.Sprite[i]
		var sheet *SpriteSheet
		if b.Sheet != nil {
			sheet = &b.Sheet[i]
		}
		pic, err := p.display.SpritePicture(s, sheet)
		p.judge(id, spriteKind, err)
		alpha := float32(1)
		switch {
		case pic.Texture == nil, b.Visibility != nil && b.Visibility[i].Hidden:
			alpha = 0
		case b.Opacity != nil:
			alpha = b.Opacity[i].Alpha()
		}
		var c cut
		p.extend(slot, c.set(s, pic))
		if n.cut, n.colour = p.cuts.swap(n.cut, &c), premultiply(s.Tint.NRGBA(), alpha); c.width == 0 || c.height == 0 {
			n.colour.A = 0
		}
	}
}
