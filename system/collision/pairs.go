package collision

import (
	"math/bits"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/internal/base/radix"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// pairsPerJob is how many pairs one CPU core tests at a time.
const pairsPerJob = 512

// pairTester runs the narrow phase on the pairs of proxies that the broad phase gives, on all CPU cores if the scene is large.
// A proxy is the broad phase's AABB for one convex part of a collider, or for a whole tile map.
type pairTester struct {
	c         *system.Context
	colliders *colliderSet
	found     contactKeys

	pairs  []spatial.Pair // the chunk of the broad phase's pairs that is being tested
	jobs   []pairJob
	runJob func(int) // testJob; it is kept here so that no tick allocates a closure
}

// pairJob is all that the test of one range of pairs writes, so that jobs can run in parallel.
type pairJob struct {
	overlapTest
	keys []uint64 // for contactKeys
}

// testAll adds the overlaps of the dirty (new, moved or reshaped) colliders to t.found.
// It stops early and reports false if there are too many.
func (t *pairTester) testAll() (fits bool) {
	fits = true
	t.colliders.Pairs(func(pairs []spatial.Pair) (more bool) {
		jobs := (len(pairs) + pairsPerJob - 1) / pairsPerJob
		t.pairs = pairs
		grow.To(&t.jobs, jobs-1)
		runJobs(t.c, len(t.colliders.Slots()), jobs, t.runJob)
		for i := range jobs {
			t.found.keys = append(t.found.keys, t.jobs[i].keys...)
		}
		fits = t.found.checkLimit()
		return fits
	})
	return fits
}

// testJob tests the i-th range of t.pairs, and leaves the overlaps in the keys of t.jobs[i].
func (t *pairTester) testJob(i int) {
	set, job, pairs := t.colliders, &t.jobs[i], t.pairs[i*pairsPerJob:min((i+1)*pairsPerJob, len(t.pairs))]
	job.keys = job.keys[:0]
	if len(set.Slots()) >= minParallelColliders { // so many colliders do not stay in the processor's cache
		var buffer [2 * pairsPerJob]int32
		slots := buffer[:2*len(pairs)]
		for n, pair := range pairs {
			slots[2*n], slots[2*n+1] = set.SlotOfProxy(pair.A), set.SlotOfProxy(pair.B)
		}
		prefetch.Fetch(set.Slots(), slots)
	}
	for _, pair := range pairs {
		if a, b := set.OwnerOf(pair.A), set.OwnerOf(pair.B); set.NeedsTest(a, b) && job.overlaps(set, pair, a, b) {
			job.keys = t.found.appendKeys(job.keys, a.ID, b.ID)
		}
	}
}

// overlaps tests a pair of proxies, whose colliders are a and b. Circles and boxes have fast paths.
func (j *pairJob) overlaps(set *colliderSet, pair spatial.Pair, a, b *broadphase.Collider) (found bool) {
	if a.CircleRadius > 0 && b.CircleRadius > 0 {
		return narrowphase.CirclesOverlap(a.Position(), float64(a.CircleRadius), b.Position(), float64(b.CircleRadius))
	}
	if p, q := set.Proxy(pair.A), set.Proxy(pair.B); p.IsBox && q.IsBox {
		poseA, poseB := a.Pose(), b.Pose()
		var boxA, boxB narrowphase.OrientedBox
		boxA.Set(p.CoreBounds.Float64(), &poseA)
		boxB.Set(q.CoreBounds.Float64(), &poseB)
		if overlaps, sure := boxA.Overlaps(&boxB); sure {
			return overlaps
		}
	}
	if !isProbe(a, b) {
		pair.A, pair.B = pair.B, pair.A
	}
	if (a.IsTilemap || b.IsTilemap) && set.isClearOfTiles(pair.A, pair.B) {
		return false
	}
	set.eachOverlap(&j.overlapTest, pair.A, pair.B, func(float64, spatial.Vec64) (more bool) {
		found = true
		return false
	})
	return found
}

// contactKeys collects one tick's contacts, in any order and with repeats, which colliders of several parts give.
// A key packs the indexes of a contact's two entities, so that a radix sort puts keys in the order of compareContacts.
type contactKeys struct {
	keys, spare []uint64
	indexBits   int // the width of one entity index in a key: as few bits as will do, since each byte of a key costs the sort a pass
	compactAt   int // the number of keys at which checkLimit next drops the repeats
}

// reset empties the list, for entities whose indexes are below a limit.
func (k *contactKeys) reset(indexLimit int) {
	k.keys, k.indexBits, k.compactAt = k.keys[:0], bits.Len(uint(indexLimit)), 2*MaxContacts
}

func (k *contactKeys) add(a, b entity.ID) { k.keys = k.appendKeys(k.keys, a, b) }

// appendKeys appends the keys of a contact, both ways round. It does not write to k.
func (k *contactKeys) appendKeys(keys []uint64, a, b entity.ID) []uint64 {
	i, j := uint64(a.Index()), uint64(b.Index())
	return append(keys, i<<k.indexBits|j, j<<k.indexBits|i)
}

// checkLimit drops the repeated keys whenever the list has grown long, so calling it often keeps the list's memory bounded.
// It reports false if more than MaxContacts distinct contacts, of two keys each, are then left.
func (k *contactKeys) checkLimit() (fits bool) {
	if len(k.keys) <= k.compactAt {
		return true
	}
	k.compact()
	k.compactAt = max(k.compactAt, len(k.keys)+MaxContacts)
	return len(k.keys) <= 2*MaxContacts
}

// compact sorts the keys and drops the repeats.
func (k *contactKeys) compact() {
	grow.To(&k.spare, cap(k.keys))
	k.keys = append(k.keys[:0], slices.Compact(radix.Sort(k.keys, k.spare, 0))...)
}

// appendSorted appends each contact once, both ways round, in the order of compareContacts.
func (k *contactKeys) appendSorted(to []contact, index *broadphase.Index) []contact {
	k.compact()
	to = slices.Grow(to, len(k.keys))
	for _, key := range k.keys {
		to = append(to, contact{index.IDByIndex(int(key >> k.indexBits)), index.IDByIndex(int(key & (1<<k.indexBits - 1)))})
	}
	return to
}
