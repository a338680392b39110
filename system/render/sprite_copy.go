package render

import (
	"cmp"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/render/internal/extract"
)

// sprites is the query for all that goes into a sprite's node, beside its transform. An optional column is nil in a batch that lacks it.
type sprites struct {
	ID         []entity.ID
	Sprite     []Sprite      `cache:"read"`
	Sheet      []SpriteSheet `cache:"read,optional"`
	Opacity    []Opacity     `cache:"read,optional"`
	Visibility []Visibility  `cache:"read,optional"`
	NineSlice  []NineSlice   `cache:"read,optional"`
	Tiling     []Tiling      `cache:"read,optional"`
	Blend      []Blend       `cache:"read,optional"`
	Unlit      []Unlit       `cache:"read,optional"`
}

// copySprites copies changed sprites into their nodes, so that a frame draws them without reading the world.
func copySprites(b *sprites, d *Display, x *extract.Extractor) {
	for i, id := range b.ID {
		var sheet *SpriteSheet
		if b.Sheet != nil {
			sheet = &b.Sheet[i]
		}
		pic, trim, err := d.imageCache().TrimmedSprite(&b.Sprite[i], sheet)
		if trim != nil && (b.NineSlice != nil || b.Tiling != nil) { // these cut up the whole frame, with its transparent edges
			var whole Picture
			whole, err = d.SpritePicture(&b.Sprite[i], sheet)
			pic, trim = &whole, nil
		}
		blend := BlendNormal
		if b.Blend != nil {
			if err = cmp.Or(err, checkBlend(b.Blend[i])); err == nil {
				blend = b.Blend[i]
			}
		}
		x.Errors.Set(id, extract.SpriteType, err)
		opacity := float32(1)
		if b.Visibility != nil && b.Visibility[i].Hidden {
			opacity = 0
		} else if b.Opacity != nil {
			opacity = b.Opacity[i].Alpha()
		}
		slot := x.Store.Slot(id)
		x.Store.SetSprite(slot, &b.Sprite[i], *pic, trim, opacity)
		x.Store.Nodes[slot].Effects = extract.BatchedEffects{Blend: blend, Unlit: b.Unlit != nil}
	}
}
