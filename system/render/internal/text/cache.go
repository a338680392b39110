package text

import (
	"github.com/diorama/diorama/internal/asset"
)

// A layout's cost in the cache is the length of its text in bytes, plus entryOverhead.
const (
	entryOverhead = 16
	// minCapacity is small, so that a changing score leaves few dead layouts behind.
	minCapacity = 2 << 10
	// maxBetweenFrames bounds the layouts that are made outside frames, as by a game that measures texts and never draws.
	maxBetweenFrames = 2 << 20
)

// Key is all that a [Layout] depends on.
type Key struct {
	Text, Font string
	Wrap       float32 // the width of a line, in ems; 0 is no limit
}

// Cache remembers the layouts of the texts seen lately. The zero value is empty.
type Cache struct {
	layouts       asset.FrameCache[Key, *Layout]
	betweenFrames int // the cost of the layouts made since the latest frame ended
}

// NextFrame is called before each frame is drawn, and may evict the layouts that went unused since the call before.
func (c *Cache) NextFrame() {
	c.layouts.NextFrame(minCapacity)
	c.betweenFrames = 0
}

// Layout returns the layout for a key, and loads its font from the library if need be.
// InFrame says that a frame is being drawn, during which nothing is evicted.
func (c *Cache) Layout(library *asset.Library, key Key, inFrame bool) (*Layout, error) {
	if l, found := c.layouts.Get(key); found {
		return l, nil
	}
	font, err := library.Font(key.Font)
	if err != nil {
		return nil, err
	}
	l, err := newLayout(font, key.Text, key.Wrap)
	if err != nil {
		return nil, err
	}
	cost := len(key.Text) + entryOverhead
	if !inFrame {
		if c.betweenFrames > maxBetweenFrames {
			*c = Cache{}
		}
		c.betweenFrames += cost
	}
	c.layouts.Add(key, l, cost)
	return l, nil
}
