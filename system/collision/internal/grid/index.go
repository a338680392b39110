// Package grid finds, among many boxes, those that meet an area, a path or each other.
//
// Boxes that move are sorted afresh into one table of hashed grids, and those
// that rest are left in another, which is rebuilt only when that has come to cost less
// than not doing so. The order of results depends on this history, so callers
// must not let it show.
package grid

import (
	"slices"

	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

// Pair is two items whose boxes meet.
type Pair struct{ A, B int32 }

// home says where an item's box is to be found. An entry anywhere else is out of date.
type home uint8

const (
	nowhere home = iota
	resting
	moving
	loose // set since the tables were built
)

type item struct {
	box    Box
	home   home
	listed bool   // it is in Index.loose
	round  uint16 // in which it was last set; wrapping round only delays its rest
}

// Index holds a box for each of some small numbers. The zero value is empty.
type Index struct {
	items           []item
	resting, moving table
	loose           []int32
	homed           [loose]int // the number of items in each table
	round           uint16     // counts the calls of Pairs
	waste           int        // work since the resting table was built that building it again would have saved
	scanned         int        // loose boxes that searches have looked at
	found           []int32
	out             pairBuffer
}

// Add makes room for one more item, which has no box yet, and returns its number.
func (x *Index) Add() int32 {
	x.items = append(x.items, item{})
	return int32(len(x.items) - 1)
}

// Edits is what setting and unsetting some items means for the index as a whole. Goroutines
// may edit different items at once, each with its own, which must be filed before any other use of the index.
type Edits struct {
	loose []int32
	left  [loose]int // the number of items that have left each table
}

// Set gives an item a box, or moves it.
func (x *Index) Set(e *Edits, i int32, box Box) {
	it := &x.items[i]
	if !it.listed {
		e.left[it.home]++
		e.loose = append(e.loose, i)
	}
	it.box = box
	it.home, it.listed, it.round = loose, true, x.round
}

// Unset takes an item's box away, if it has one.
func (x *Index) Unset(e *Edits, i int32) {
	it := &x.items[i]
	if !it.listed {
		e.left[it.home]++
	}
	it.home = nowhere
}

// File completes some edits, and empties them.
func (x *Index) File(e *Edits) {
	x.loose = append(x.loose, e.loose...)
	x.homed[resting] -= e.left[resting]
	x.homed[moving] -= e.left[moving]
	*e = Edits{loose: e.loose[:0]}
}

// Fetch asks for the memory of items that are about to be set.
func (x *Index) Fetch(items []int32) { prefetch.Fetch(x.items, items) }

// Box returns the box that an item had last.
func (x *Index) Box(i int32) *Box { return &x.items[i].box }

// keep drops from a table's list the items that have left it.
func (x *Index) keep(t *table, h home) {
	if x.homed[h] == 0 {
		t.boxes = t.boxes[:0]
	} else if x.homed[h] < len(t.boxes) {
		t.boxes = slices.DeleteFunc(t.boxes, func(e entry) bool { return x.items[e.item].home != h })
	}
}

// gather lists the loose items among the moving ones, and returns how many were there already.
func (x *Index) gather() (kept int) {
	x.keep(&x.moving, moving)
	kept = len(x.moving.boxes)
	n, boxes, items := kept, slices.Grow(x.moving.boxes, len(x.loose))[:kept+len(x.loose)], x.items
	for _, i := range x.loose {
		it := &items[i]
		if it.listed = false; it.home == loose {
			it.home, boxes[n].Box, boxes[n].item = moving, it.box, i
			n++
		}
	}
	x.moving.boxes, x.homed[moving], x.loose, x.scanned = boxes[:n], n, x.loose[:0], 0
	return kept
}

// settle moves the items that were not set in this round to the resting table, if carrying them has cost as much as that will.
func (x *Index) settle(suspects []entry) {
	x.waste += len(x.resting.boxes) - x.homed[resting]
	for i := range suspects {
		if x.items[suspects[i].item].round != x.round {
			x.waste++
		}
	}
	if x.waste <= 2*len(x.resting.boxes) {
		return
	}
	x.keep(&x.resting, resting)
	for _, e := range suspects {
		if it := &x.items[e.item]; it.round != x.round {
			it.home, x.resting.boxes = resting, append(x.resting.boxes, e)
			x.homed[moving]--
		}
	}
	x.keep(&x.moving, moving)
	x.resting.build()
	x.homed[resting], x.waste = len(x.resting.boxes), 0
}

// Pairs visits, once each, the pairs that meet of which at least one has been set since the last call. It may add others that
// meet. They come in runs, so that a pile of boxes takes bounded memory. A visit must not use the index, and returns false to end the search.
func (x *Index) Pairs(visit func([]Pair) (more bool)) {
	kept := x.gather()
	x.settle(x.moving.boxes[:kept])
	x.moving.build()
	x.round++
	x.out.stopped = false
	for i := range x.moving.levels {
		l := &x.moving.levels[i]
		l.findPairs(&x.out, visit)
		for j := range i {
			x.cross(l, &x.moving.levels[j], moving, visit)
		}
		for j := range x.resting.levels {
			x.cross(l, &x.resting.levels[j], resting, visit)
		}
	}
	x.out.flush(visit)
}

// pairsInRun is the number of pairs from which a run is handed over.
const pairsInRun = 1 << 17

// pairBuffer holds the pairs that have not been visited yet.
type pairBuffer struct {
	pairs   []Pair
	stopped bool
}

func (b *pairBuffer) flush(visit func([]Pair) bool) {
	b.stopped = b.stopped || !visit(b.pairs)
	b.pairs = b.pairs[:0]
}

// more hands over a full run, and reports whether the search goes on.
func (b *pairBuffer) more(visit func([]Pair) bool) bool {
	if len(b.pairs) >= pairsInRun {
		b.flush(visit)
	}
	return !b.stopped
}

// cross pairs a moving level with another, by searching whichever is cheaper to search.
func (x *Index) cross(a, b *level, homeB home, visit func([]Pair) bool) {
	homeA := moving
	if float64(len(a.entries))*b.searchCost(a.cell) > float64(len(b.entries))*a.searchCost(b.cell) {
		a, b, homeA, homeB = b, a, homeB, homeA
	}
	for i := 0; i < len(a.entries) && x.out.more(visit); i++ {
		e := &a.entries[i]
		x.found = b.appendMeeting(x.found[:0], &e.Box)
		for _, other := range x.found {
			if x.items[e.item].home == homeA && x.items[other].home == homeB {
				x.out.pairs = append(x.out.pairs, Pair{e.item, other})
			}
		}
	}
}

// Sweep visits each item whose box r meets as it moves by up to limit times by. Each visit returns the limit
// from then on, and a negative one ends the search. An item may be visited
// more than once, unless by is zero. A visit must not use the index.
func (x *Index) Sweep(r geom.Rect, by geom.Vec, limit float64, visit func(item int32) float64) {
	if x.scanned += len(x.loose); x.scanned > 8*(len(x.moving.boxes)+len(x.loose))+256 {
		x.gather()
		x.moving.build()
	}
	offer := func(items []int32, h home) {
		for _, i := range items {
			if it := &x.items[i]; it.home == h && !r.During(geom.Span{To: limit}, by, it.box.Rect()).Empty() {
				limit = visit(i)
			}
		}
	}
	whole := Cover(r.Swept(by.Mul(limit)))
	x.found = x.found[:0]
	for _, i := range x.loose {
		if x.items[i].box.meets(&whole) {
			x.found = append(x.found, i)
		}
	}
	offer(x.found, loose)
	search := func(levels []level, h home) {
		for i := range levels {
			l := &levels[i]
			span, n := l.stages(r, by, limit)
			for stage := range n {
				area := whole
				if n > 1 {
					from, bounds := r.Stage(span, by, stage, n)
					if area = Cover(bounds); from > limit {
						break
					}
				}
				x.found = l.appendMeeting(x.found[:0], &area)
				offer(x.found, h)
			}
		}
	}
	search(x.resting.levels, resting)
	search(x.moving.levels, moving)
}
