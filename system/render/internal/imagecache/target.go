package imagecache

import "github.com/diorama/diorama/system/render/internal/displaylist"

// SetTarget makes a name stand for a render target. The pictures that the name gave before are no longer good.
func (c *Cache) SetTarget(name string, target *displaylist.Texture) {
	c.Library.SetTarget(name, target)
	clear(c.recent[:])
}
