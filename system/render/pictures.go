package render

import (
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/imagecache"
	"github.com/diorama/diorama/system/render/internal/text"
)

// Picture is a place in an atlas. It is good until the display is given other Assets. Size() returns its width and height in pixels.
//
//	Texture        *Texture
//	U0, V0, U1, V1 uint16    its left, top, right and bottom edges, in the texture's pixels
//
// For more, see its declaration: [displaylist.Picture], or "go doc displaylist.Picture".
type Picture = displaylist.Picture

// Picture returns an image of the assets, and loads it if this is its first use.
// As for a [Sprite], the name may be that of a frame in a sheet file.
func (d *Display) Picture(name string) (Picture, error) { return d.Part(name, Region{}) }

// Part is Picture for a region of the image. An unset Region is all of it,
// and an empty one gives the zero Picture, which draws nothing.
func (d *Display) Part(name string, r Region) (Picture, error) { return d.imageCache().Region(name, r) }

// SpritePicture returns what a sprite shows. The sheet is nil for one that has none.
// A trimmed frame of a sheet file comes with its transparent edges restored.
func (d *Display) SpritePicture(s *Sprite, sheet *SpriteSheet) (Picture, error) {
	return d.imageCache().Sprite(s, sheet)
}

// imageCache makes the cache on its first use, so that a game which is never drawn has no atlas.
func (d *Display) imageCache() *imagecache.Cache {
	if d.images == nil {
		d.images, d.imagesFrom = imagecache.New(d.FS(), d.source.Tolerate), d.source.Generation()
	}
	return d.images
}

// dropOutdatedAssets forgets all that has been loaded, if the display has been given other Assets since.
func (d *Display) dropOutdatedAssets() {
	if d.images == nil || d.imagesFrom == d.source.Generation() {
		return
	}
	d.images, d.layouts, d.shaders.sources, d.generated = nil, text.Cache{}, nil, nil
	d.resolveSpritesAgain()
}

// resolveSpritesAgain has every renderer copy its scene afresh, since the pictures that its sprites refer to are no longer good.
func (d *Display) resolveSpritesAgain() {
	for _, r := range d.renderers {
		r.stale = true
	}
}
