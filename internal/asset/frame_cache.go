package asset

import "slices"

const (
	// headroom is a cache's capacity, as a multiple of what the busiest recent frame used. It must be
	// more than 4, because upright text that moves cycles through four subpixel positions of each glyph.
	headroom = 5
	// peakFrames is the least number of frames for which one counts as recent.
	// It is long enough that blinking text is not evicted while it is off.
	peakFrames = 120
)

// FrameCache is a cache whose capacity follows what frames use, so that no scene is too large for it.
// It evicts only between frames, and never what the latest frame used. The zero value is empty.
type FrameCache[K comparable, V any] struct {
	byKey   map[K]*cacheEntry[K, V]
	entries []*cacheEntry[K, V] // oldest first, so that eviction does the same in every run
	size    int                 // the cost of all entries

	frame uint64
	used  int    // the cost of the entries that this frame has used
	peaks [2]int // the most that a frame used, in this run of peakFrames and in the one before
}

type cacheEntry[K comparable, V any] struct {
	value V
	frame uint64 // of its latest use
	cost  int
	key   K
}

// Get returns a key's value, and counts it as used by this frame.
func (c *FrameCache[K, V]) Get(key K) (value V, found bool) {
	e := c.byKey[key]
	if e == nil {
		return value, false
	}
	return *c.use(e), true
}

// use counts an entry as used by this frame, and returns its value.
func (c *FrameCache[K, V]) use(e *cacheEntry[K, V]) *V {
	if e.frame != c.frame {
		e.frame, c.used = c.frame, c.used+e.cost
	}
	return &e.value
}

// Add stores a value that this frame uses, under a key that Get did not find. The cost is about its size in bytes.
func (c *FrameCache[K, V]) Add(key K, value V, cost int) {
	if c.byKey == nil {
		c.byKey = map[K]*cacheEntry[K, V]{}
	}
	e := &cacheEntry[K, V]{value, c.frame, cost, key}
	c.byKey[key], c.entries = e, append(c.entries, e)
	c.size, c.used = c.size+cost, c.used+cost
}

// NextFrame ends a frame. If the entries then cost more than both minCapacity and headroom times the
// use of the busiest recent frame, it evicts all that the frame did not use, and reports true.
// Eviction takes time in proportion to the entries, most of which it drops.
func (c *FrameCache[K, V]) NextFrame(minCapacity int) (evicted bool) {
	if c.frame%peakFrames == 0 {
		c.peaks = [2]int{0, c.peaks[0]}
	}
	c.peaks[0] = max(c.peaks[0], c.used)
	if evicted = c.size > max(minCapacity, headroom*max(c.peaks[0], c.peaks[1])); evicted {
		kept := slices.DeleteFunc(c.entries, func(e *cacheEntry[K, V]) bool { return e.frame != c.frame })
		c.byKey, c.entries, c.size = nil, nil, 0 // a map never shrinks
		for _, e := range kept {
			c.Add(e.key, e.value, e.cost)
		}
	}
	c.frame, c.used = c.frame+1, 0
	return evicted
}
