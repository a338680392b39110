package ecs

import (
	"cmp"
	"iter"
)

// tagSet is an immutable set of scene tags: owned, entered, registered and excluded. Nil is the empty set.
//
// It is a persistent treap. Adding or removing a tag copies O(log n) nodes and shares the rest,
// so an entity can join n scenes without making n lists of up to n tags. The search order keeps each
// scene's tags together. The heap order is the hash of a tag's name, which balances the tree.
type tagSet struct {
	tag         *ComponentInfo
	left, right *tagSet
	tagTotals
}

// tagTotals describes a whole set, so that a table need not walk it.
type tagTotals struct {
	count int
	key   uint64 // the sum of the tags' keys
	seq   uint64 // the sum of their seqs, which differs between two scenes that had one name
	owner *Home  // the scene whose owned tag is in the set, or nil
}

// searchOrder compares two scene tags.
func searchOrder(a, b *ComponentInfo) int {
	if a.home != b.home {
		return cmp.Compare(a.home.seq, b.home.seq)
	}
	return cmp.Compare(a.seq, b.seq)
}

// above reports whether the root of s belongs above that of o in a heap. S must not be empty.
func (s *tagSet) above(o *tagSet) bool { return o == nil || s.tag.compare(o.tag) < 0 }

func newTagSet(left *tagSet, tag *ComponentInfo, right *tagSet) *tagSet {
	l, r := left.totals(), right.totals()
	s := &tagSet{tag, left, right, tagTotals{l.count + 1 + r.count, l.key + tag.key + r.key, l.seq + tag.seq + r.seq, cmp.Or(l.owner, r.owner)}}
	if tag == tag.home.owned {
		s.owner = tag.home
	}
	return s
}

func (s *tagSet) totals() tagTotals {
	if s == nil {
		return tagTotals{}
	}
	return s.tagTotals
}

func (s *tagSet) has(tag *ComponentInfo) bool {
	for s != nil && s.tag != tag {
		if searchOrder(tag, s.tag) < 0 {
			s = s.left
		} else {
			s = s.right
		}
	}
	return s != nil
}

// with returns the set that also has a tag.
func (s *tagSet) with(tag *ComponentInfo) *tagSet {
	switch {
	case s == nil || tag.compare(s.tag) < 0:
		left, right := s.split(tag)
		return newTagSet(left, tag, right)
	case tag == s.tag:
		return s
	case searchOrder(tag, s.tag) < 0:
		return newTagSet(s.left.with(tag), s.tag, s.right)
	}
	return newTagSet(s.left, s.tag, s.right.with(tag))
}

// without returns the set that lacks a tag.
func (s *tagSet) without(tag *ComponentInfo) *tagSet {
	switch {
	case !s.has(tag):
		return s
	case tag == s.tag:
		return s.left.concat(s.right)
	case searchOrder(tag, s.tag) < 0:
		return newTagSet(s.left.without(tag), s.tag, s.right)
	}
	return newTagSet(s.left, s.tag, s.right.without(tag))
}

// split returns the tags before and after one that the set lacks.
func (s *tagSet) split(at *ComponentInfo) (before, after *tagSet) {
	switch {
	case s == nil:
		return nil, nil
	case searchOrder(at, s.tag) < 0:
		before, after = s.left.split(at)
		return before, newTagSet(after, s.tag, s.right)
	}
	before, after = s.right.split(at)
	return newTagSet(s.left, s.tag, before), after
}

// concat returns the union with a set whose tags all come later in the search order.
func (s *tagSet) concat(later *tagSet) *tagSet {
	switch {
	case s == nil || later == nil:
		return cmp.Or(s, later)
	case s.above(later):
		return newTagSet(s.left, s.tag, s.right.concat(later))
	}
	return newTagSet(s.concat(later.left), later.tag, later.right)
}

// all yields every tag.
func (s *tagSet) all() iter.Seq[*ComponentInfo] { return s.of(nil) }

// of yields the tags of one scene, or of all if it is nil.
func (s *tagSet) of(h *Home) iter.Seq[*ComponentInfo] {
	return func(yield func(*ComponentInfo) bool) { s.walk(h, yield) }
}

func (s *tagSet) walk(h *Home, yield func(*ComponentInfo) bool) (more bool) {
	switch {
	case s == nil:
		return true
	case h == nil || h == s.tag.home:
		return s.left.walk(h, yield) && yield(s.tag) && s.right.walk(h, yield)
	case h.seq < s.tag.home.seq:
		return s.left.walk(h, yield)
	}
	return s.right.walk(h, yield)
}

// diff visits the tags that are in only one of two sets. It skips the subtrees that they share.
func (s *tagSet) diff(o *tagSet, visit func(*ComponentInfo)) { diffBetween(s, o, nil, nil, visit) }

// diffBetween is diff for the tags strictly between two others. A nil bound is no bound.
func diffBetween(a, b *tagSet, low, high *ComponentInfo, visit func(*ComponentInfo)) {
	if a, b = a.rootBetween(low, high), b.rootBetween(low, high); a == b {
		return
	}
	if a == nil || !a.above(b) {
		a, b = b, a
	}
	bLeft, bRight := b, b
	if b != nil && b.tag == a.tag {
		bLeft, bRight = b.left, b.right
	} else {
		visit(a.tag) // if b had it, it would be b's root too
	}
	diffBetween(a.left, bLeft, low, a.tag, visit)
	diffBetween(a.right, bRight, a.tag, high, visit)
}

// rootBetween returns the highest node whose tag lies strictly between two others.
func (s *tagSet) rootBetween(low, high *ComponentInfo) *tagSet {
	for s != nil {
		switch {
		case low != nil && searchOrder(s.tag, low) <= 0:
			s = s.right
		case high != nil && searchOrder(s.tag, high) >= 0:
			s = s.left
		default:
			return s
		}
	}
	return nil
}

// compare orders sets by which of them has the least tag that the other lacks. It is zero for equal sets.
func (s *tagSet) compare(o *tagSet) int {
	var least *ComponentInfo
	s.diff(o, func(tag *ComponentInfo) {
		if least == nil || tag.compare(least) < 0 {
			least = tag
		}
	})
	switch {
	case least == nil:
		return 0
	case s.has(least):
		return -1
	}
	return 1
}
