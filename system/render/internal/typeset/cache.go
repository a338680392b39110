package typeset

import "github.com/diorama/diorama/internal/asset"

// A layout's cost in the cache is the length of its text in bytes, plus overhead.
const (
	overhead = 16
	// minCapacity is small, so that a changing score leaves few dead layouts behind.
	minCapacity = 2 << 10
	// maxBetweenFrames bounds the layouts that are made outside frames, as by a game that measures texts and never draws.
	maxBetweenFrames = 2 << 20
)

// Wording is what decides where a text's lines break.
type Wording struct {
	Text, Font string
	Wrap       float32 // the width of a line; 0 is no limit
}

// Cache remembers the layouts of the texts seen lately. The zero value is empty.
type Cache struct {
	layouts       asset.FrameCache[Wording, *Layout]
	betweenFrames int // the cost of the layouts made since the latest frame ended
}

// NextFrame is called before each frame is drawn, and may evict the layouts that went unused since the call before.
func (c *Cache) NextFrame() {
	c.layouts.NextFrame(minCapacity)
	c.betweenFrames = 0
}

// Layout returns the layout of a wording in a font of the library. While a frame is being drawn, it evicts nothing.
func (c *Cache) Layout(library *asset.Library, w Wording, inFrame bool) (*Layout, error) {
	if l, found := c.layouts.Get(w); found {
		return l, nil
	}
	font, err := library.Font(w.Font)
	if err != nil {
		return nil, err
	}
	l, err := set(font, w.Text, w.Wrap)
	if err != nil {
		return nil, err
	}
	cost := len(w.Text) + overhead
	if !inFrame {
		if c.betweenFrames > maxBetweenFrames {
			*c = Cache{}
		}
		c.betweenFrames += cost
	}
	c.layouts.Add(w, l, cost)
	return l, nil
}
