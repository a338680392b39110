package journal

import "slices"

// matchLevel is how closely an event must resemble one that was heard, to count as the same. The strictest is first.
type matchLevel int

const (
	equalInSameTick matchLevel = iota
	equal
	apartFromFloats // and from fields named Tick
	apartFromIDs    // and from those
	matchLevels
)

// key returns a hash that is the same for the events that are alike.
func (like matchLevel) key(tick uint64, hashes fingerprint) uint64 {
	parts := [...]uint64{hashes[identity], hashes[entityID], hashes[volatile], tick}
	var key uint64
	for _, part := range parts[:matchLevels-like] {
		key = mix(key, part)
	}
	return key
}

// history is what one listener has heard in the ticks that may be run again.
type history struct {
	heard   []heardEvent
	undone  []undoneEvent
	indexes [matchLevels]undoneIndex
}

type heardEvent struct {
	hashes fingerprint
	tick   uint64
}

// undoneEvent was heard in a tick that has been rolled back.
type undoneEvent struct {
	heardEvent
	lastChance uint64 // the last tick whose events may match it
	matched    bool
}

// undoneIndex is a hash table of history.undone under one matchLevel, with chaining. It is built when it is first needed.
// Its links are positions plus one, so that zero ends a chain.
type undoneIndex struct {
	built bool
	first map[uint64]int
	next  []int
}

func (h *history) empty() bool { return len(h.heard)+len(h.undone) == 0 }

// undoAfter lets the events that were heard after a tick be matched, by events up to the tick lastChance.
func (h *history) undoAfter(tick, lastChance uint64) {
	h.dropUndone(0)
	h.heard = slices.DeleteFunc(h.heard, func(e heardEvent) bool {
		if e.tick > tick {
			h.undone = append(h.undone, undoneEvent{heardEvent: e, lastChance: lastChance})
		}
		return e.tick > tick
	})
}

// trim drops what no tick after the given one can match.
func (h *history) trim(tick uint64) {
	h.heard = slices.DeleteFunc(h.heard, func(e heardEvent) bool { return e.tick <= tick })
	h.dropUndone(tick)
}

// dropUndone drops the undone events that have been matched, or whose last chance was in or before a tick.
func (h *history) dropUndone(tick uint64) {
	h.undone = slices.DeleteFunc(h.undone, func(e undoneEvent) bool { return e.matched || e.lastChance <= tick })
	for i := range h.indexes {
		h.indexes[i].built = false
	}
}

// matchUpTo is match for each matchLevel in turn, up to the loosest that is allowed.
func (h *history) matchUpTo(loosest matchLevel, tick uint64, hashes fingerprint) bool {
	for like := range loosest + 1 {
		if h.match(like, tick, hashes) {
			return true
		}
	}
	return false
}

// match uses up the oldest undone event that is like one of the given tick, or reports that there is none.
func (h *history) match(like matchLevel, tick uint64, hashes fingerprint) bool {
	if len(h.undone) == 0 {
		return false
	}
	index, key := &h.indexes[like], like.key(tick, hashes)
	if !index.built {
		index.build(like, h.undone)
	}
	for link := index.first[key]; link != 0; {
		e := &h.undone[link-1]
		link = index.next[link-1]
		index.first[key] = link // ticks only rise until the index is rebuilt, so an entry that is of no use now never will be
		if !e.matched && tick <= e.lastChance {
			e.matched = true
			return true
		}
	}
	return false
}

func (index *undoneIndex) build(like matchLevel, undone []undoneEvent) {
	if index.first == nil {
		index.first = map[uint64]int{}
	}
	clear(index.first)
	index.built, index.next = true, slices.Grow(index.next[:0], len(undone))[:len(undone)]
	for i, e := range slices.Backward(undone) {
		key := like.key(e.tick, e.hashes)
		index.next[i], index.first[key] = index.first[key], i+1
	}
}
