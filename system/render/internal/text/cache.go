package text

import (
	"errors"

	"github.com/diorama/diorama/internal/asset"
)

// A layout's cost in the cache is the length of its text in bytes, plus entryOverhead.
const (
	entryOverhead = 16
	// minCapacity is small, so that a changing score leaves few dead layouts behind.
	minCapacity = 2 << 10
	// maxBetweenFrames bounds the layouts that are made outside frames, as by a game that measures texts and never draws.
	maxBetweenFrames = 2 << 20
	// maxScratchBytes is the length of the longest text whose working memory is kept for the next.
	maxScratchBytes = 1 << 14
)

// Cache remembers the layouts of the texts seen lately. The zero value is empty.
type Cache struct {
	layouts       asset.FrameCache[Key, *Layout]
	betweenFrames int      // the cost of the layouts made since the latest frame ended
	builder       *builder // kept for its memory
}

// NextFrame is called before each frame is drawn, and may evict the layouts that went unused since the call before.
func (c *Cache) NextFrame() {
	c.layouts.NextFrame(minCapacity)
	c.betweenFrames = 0
}

// Layout returns the layout for a key, and loads its fonts if need be.
// InFrame says that a frame is being drawn, during which nothing is evicted.
func (c *Cache) Layout(fonts Fonts, key *Key, inFrame bool) (*Layout, error) {
	if l, found := c.layouts.Get(*key); found {
		return l, nil
	}
	r, err := key.unpack()
	if err != nil {
		return nil, err
	}
	l, err := c.build(fonts, key, &r)
	for err != nil && c.Recover(fonts, err) { // each turn disables a font
		l, err = c.build(fonts, key, &r)
	}
	if err != nil {
		return nil, err
	}
	cost := r.bytes + entryOverhead
	if !inFrame {
		if c.betweenFrames > maxBetweenFrames {
			*c = Cache{}
		}
		c.betweenFrames += cost
	}
	c.layouts.Add(*key, l, cost)
	return l, nil
}

func (c *Cache) build(fonts Fonts, key *Key, r *request) (*Layout, error) {
	b := c.builder
	if b == nil {
		b = new(builder)
	}
	c.builder = nil // fonts.Tolerate calls the game, which may measure another text
	l, err := b.build(fonts, key, r)
	if r.bytes <= maxScratchBytes {
		c.builder = b
	}
	return l, err
}

// Recover takes an error from laying a text out or drawing it. If that is damage in a font which had loaded, and the game tolerates it,
// Recover disables the font, forgets all layouts, and reports true. The built-in font stands in for the damaged one from then on.
func (c *Cache) Recover(fonts Fonts, err error) bool {
	damage, ok := errors.AsType[fontDamage](err)
	if !ok || !fonts.Tolerate(damage.error) {
		return false
	}
	damage.font.Disable(damage.error)
	*c = Cache{}
	return true
}
