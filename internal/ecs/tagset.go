package ecs

import (
	"cmp"
	"iter"
)

// tagSet is an immutable set of scene tags, part of an archetype's signature. Nil is the empty set.
// A tag records one relation of the archetype's entities to a scene or a system; see [Scene].
//
// It is a persistent treap. Adding or removing a tag copies O(log n) nodes and shares the rest,
// so an entity can join n scenes without making n lists of up to n tags. The search order keeps each
// scene's tags together. The heap order is by the hash of a tag's name, least first, which balances the tree.
type tagSet struct {
	tag         *sceneTag
	left, right *tagSet
	tagSummary  // of this subtree
}

// tagSummary describes a whole set, so that finding an archetype need not walk its tags.
type tagSummary struct {
	count    int
	hash     uint64 // the sum of the tags' hashes
	tiebreak uint64 // the sum of their tiebreaks, which differs between two scenes that had one name
	owner    *Scene // the scene whose owned tag is in the set, or nil
}

// searchOrder orders tags by when their scenes were created, and then by when the tags were, which is their tiebreak.
func searchOrder(a, b *sceneTag) int {
	if a.scene != b.scene {
		return cmp.Compare(a.scene.seq, b.scene.seq)
	}
	return cmp.Compare(a.tiebreak, b.tiebreak)
}

// compareTags is the canonical order of tags, by the hashes of their names. It is also the heap order.
func compareTags(a, b *sceneTag) int { return a.compare(&b.sortKey) }

// above reports whether the root of s, which must not be empty, belongs above the root of o in the heap.
func (s *tagSet) above(o *tagSet) bool { return o == nil || compareTags(s.tag, o.tag) < 0 }

func newTagSet(left *tagSet, tag *sceneTag, right *tagSet) *tagSet {
	l, r := left.summary(), right.summary()
	sum := tagSummary{l.count + 1 + r.count, l.hash + tag.hash + r.hash, l.tiebreak + tag.tiebreak + r.tiebreak, cmp.Or(l.owner, r.owner)}
	if tag == tag.scene.owned {
		sum.owner = tag.scene
	}
	return &tagSet{tag, left, right, sum}
}

func (s *tagSet) summary() tagSummary {
	if s == nil {
		return tagSummary{}
	}
	return s.tagSummary
}

func (s *tagSet) has(tag *sceneTag) bool {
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
func (s *tagSet) with(tag *sceneTag) *tagSet {
	switch {
	case s == nil || compareTags(tag, s.tag) < 0:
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
func (s *tagSet) without(tag *sceneTag) *tagSet {
	if !s.has(tag) {
		return s
	}
	before, after := s.split(tag)
	return before.concat(after)
}

// withoutScene returns the set that lacks all of one scene's tags, except keep, which may be nil.
func (s *tagSet) withoutScene(scene *Scene, keep *sceneTag) *tagSet {
	rest := s
	for tag := range s.ofScene(scene) {
		if tag != keep {
			rest = rest.without(tag)
		}
	}
	return rest
}

// split returns the tags before and after a tag in the search order. Neither result has that tag.
func (s *tagSet) split(at *sceneTag) (before, after *tagSet) {
	switch {
	case s == nil:
		return nil, nil
	case at == s.tag:
		return s.left, s.right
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

// all yields every tag, in the search order.
func (s *tagSet) all() iter.Seq[*sceneTag] { return s.ofScene(nil) }

// ofScene yields the tags of one scene, or of all scenes if scene is nil.
func (s *tagSet) ofScene(scene *Scene) iter.Seq[*sceneTag] {
	return func(yield func(*sceneTag) bool) { s.walk(scene, yield) }
}

func (s *tagSet) walk(scene *Scene, yield func(*sceneTag) bool) (more bool) {
	switch {
	case s == nil:
		return true
	case scene == nil || scene == s.tag.scene:
		return s.left.walk(scene, yield) && yield(s.tag) && s.right.walk(scene, yield)
	case scene.seq < s.tag.scene.seq:
		return s.left.walk(scene, yield)
	}
	return s.right.walk(scene, yield)
}

// diffTags visits the tags that are in only one of two sets, and skips the subtrees that the sets share.
// It considers only the tags strictly between low and high in the search order. A nil bound is no bound.
func diffTags(a, b *tagSet, low, high *sceneTag, visit func(*sceneTag)) {
	if a, b = a.rootBetween(low, high), b.rootBetween(low, high); a == b {
		return
	}
	if a == nil || !a.above(b) {
		a, b = b, a
	}
	if b == nil || b.tag != a.tag {
		visit(a.tag) // a.tag is first in the heap order, so if b had that tag, it would be b's root too
	}
	diffTags(a.left, b, low, a.tag, visit)
	diffTags(a.right, b, a.tag, high, visit)
}

// rootBetween returns the highest node whose tag lies strictly between low and high.
func (s *tagSet) rootBetween(low, high *sceneTag) *tagSet {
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

// compare is the canonical order of sets. Of the tags that only one set has, it takes
// the least, and the set that has that tag comes first. It is zero for equal sets.
func (s *tagSet) compare(o *tagSet) int {
	var least *sceneTag
	diffTags(s, o, nil, nil, func(tag *sceneTag) {
		if least == nil || compareTags(tag, least) < 0 {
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
