package collision

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// contactTracker keeps a scene's list of contacts up to date, and emits [Entered] and [Exited]. Each tick it tests
// only the dirty colliders, and compares what it finds with the contacts that those colliders had.
// A contact is a pair of overlapping colliders. A collider is dirty if it was added, removed, reshaped or moved since the last update.
type contactTracker struct {
	sync      *colliderSync
	colliders *colliderSet
	history   *poseHistory
	state     *contacts
	upToDate  bool // the state is right for every collider that is not dirty; false after a restore

	pairs   pairTester // finds the overlaps at the end of the tick
	sweeper sweeper    // finds those that colliders had on the way, if they moved far enough to tunnel
	// impacts has the pairs that met on the way in this tick, and may have parted again. Each counts as a contact for one tick.
	// Bodies add the sensors that they cross, and the sweeper adds the rest. A pair may be there more than once.
	impacts []impact

	peakContacts, ticksSinceTrim int // see trimBuffers

	before, now, exited, entered, merged []contact // scratch
	byTime                               []impact  // scratch
}

// impact is a contact with its time of impact, from 0 at the start of the tick to 1 at its end.
type impact struct {
	contact
	time float64
}

func newContactTracker(sync *colliderSync, paths *pathTracker, history *poseHistory, state *contacts) *contactTracker {
	t := &contactTracker{
		sync: sync, colliders: sync.set, history: history, state: state,
		pairs: pairTester{c: sync.c, colliders: sync.set}, sweeper: sweeper{colliders: sync.set, paths: paths, state: state},
	}
	t.pairs.runJob = t.pairs.testJob
	return t
}

// forgetMoves drops what one tick's moves recorded for the update method: the motion steps, the impacts and the requests for sweeps.
func (t *contactTracker) forgetMoves() {
	paths := t.sweeper.paths
	paths.steps, paths.bodySteps, paths.nextBodySteps = nil, nil, paths.nextBodySteps[:0]
	t.impacts, t.sweeper.requested = t.impacts[:0], t.sweeper.requested[:0]
}

// update finds the tick's contacts and emits their events. The colliders must have been refreshed.
func (t *contactTracker) update() {
	// An event handler may have removed a body or a sensor since the one crossed the other.
	t.impacts = slices.DeleteFunc(t.impacts, func(i impact) bool { return t.colliders.Find(i.ID) == nil || t.colliders.Find(i.Other) == nil })
	t.markImpactsDirty()
	for _, id := range t.sweeper.findFast() {
		t.markDirty(id)
	}
	// After a restart or a load, nothing is known of the contacts, so every collider is tested.
	all := !t.state.Begun || !t.upToDate && !t.colliders.MarkDirtySince(t.state.testedAt)
	t.upToDate = true
	if all {
		for slot := range t.colliders.Slots() {
			if c := &t.colliders.Slots()[slot]; c.ID != 0 {
				t.colliders.MarkDirty(c)
			}
		}
	} else if len(t.colliders.Dirty()) == 0 {
		return
	}
	t.state.Begun = true

	before := t.state.Pairs
	if !all {
		before = t.contactsOfDirty()
	}
	if !t.findContacts() || len(t.state.Pairs)-len(before)+len(t.now) > 2*MaxContacts {
		t.releaseBuffers(0)
		t.sync.c.Fail(fmt.Errorf("%w: more than %d pairs of colliders overlap; spread them out, or give them masks that part them", ErrContacts, MaxContacts))
		return
	}
	t.history.queue(t.colliders.Dirty()...) // the pose history finds moved colliders by these flags too
	t.colliders.ClearDirty()
	t.markImpactsDirty() // so that the next tick ends those contacts, even if nothing moves
	t.replace(before, t.now)
	t.state.testedAt = t.colliders.Version()
}

// markImpactsDirty marks one collider of each impact as dirty, which is enough to have the pair tested.
func (t *contactTracker) markImpactsDirty() {
	for _, i := range t.impacts {
		t.markDirty(i.ID)
	}
}

func (t *contactTracker) markDirty(id entity.ID) {
	if !t.colliders.IsDirty(id) {
		t.colliders.MarkDirty(t.colliders.Find(id))
	}
}

// contactsOfDirty returns the contacts that the dirty colliders had after the last tick, both ways round and sorted.
func (t *contactTracker) contactsOfDirty() []contact {
	set := t.colliders
	t.before = t.before[:0]
	if 32*len(set.Dirty()) > len(t.state.Pairs) { // a scan of the list then costs less than a binary search for each collider
		for _, c := range t.state.Pairs {
			if set.IsDirty(c.ID) || set.IsDirty(c.Other) {
				t.before = append(t.before, c)
			}
		}
		return t.before
	}
	for _, index := range set.Dirty() {
		for _, c := range t.state.of(int(index)) {
			t.before = append(t.before, c)
			if !set.IsDirty(c.Other) {
				t.before = append(t.before, c.reversed())
			}
		}
	}
	slices.SortFunc(t.before, compareContacts)
	return t.before
}

// findContacts sets t.now to the contacts that the dirty colliders have in this tick, both ways
// round and sorted. It stops early and reports false if there are more than MaxContacts.
func (t *contactTracker) findContacts() (fits bool) {
	found := &t.pairs.found
	found.reset(t.colliders.IndexLimit())
	for _, i := range t.impacts {
		found.add(i.ID, i.Other)
	}
	fits = t.pairs.testAll() && t.sweeper.sweep(func(i impact) (more bool) {
		t.impacts = append(t.impacts, i)
		found.add(i.ID, i.Other)
		return found.checkLimit()
	})
	if fits {
		t.peakContacts = max(t.peakContacts, len(found.keys))
		t.now = found.appendSorted(t.now[:0], &t.colliders.Index)
	}
	return fits
}

// replace puts some contacts in the state in place of others, and emits the events of the difference: first the exits, then the entries.
func (t *contactTracker) replace(before, now []contact) {
	t.exited, t.entered = appendDifferences(t.exited[:0], t.entered[:0], before, now)
	if len(t.exited)+len(t.entered) == 0 {
		return
	}
	if len(before) < len(t.state.Pairs) { // otherwise every contact was tested again
		t.state.Pairs, t.merged = appendEdited(t.merged[:0], t.state.Pairs, t.exited, t.entered), t.state.Pairs
	} else {
		t.state.Pairs = append(t.state.Pairs[:0], now...)
	}
	for _, c := range t.exited {
		if t.sync.inScene(c.ID) {
			system.Emit(t.sync.c, Exited(c))
		}
	}
	if len(t.impacts) == 0 {
		t.emitEntered(t.entered)
	} else {
		t.emitEnteredByTime()
	}
}

func (t *contactTracker) emitEntered(entered []contact) {
	for _, c := range entered {
		if t.sync.inScene(c.ID) {
			system.Emit(t.sync.c, Entered(c))
		}
	}
}

// emitEnteredByTime emits the new contacts in the order of their times of impact.
//
// If a handler removes a collider, its later impacts are cancelled. Neither collider gets an Entered for those
// contacts, and they are taken out of the state, so that no Exited follows them.
func (t *contactTracker) emitEnteredByTime() {
	cancelled := t.before[:0]
	for rest, first := t.sortEnteredByTime(), true; len(rest) > 0; first = false {
		// The contacts of one time are all decided before any is emitted, so that both colliders of an impact get their event.
		reached, time := t.now[:0], rest[0].time
		for ; len(rest) > 0 && rest[0].time == time; rest = rest[1:] {
			if c := rest[0].contact; first || t.sync.inScene(c.ID) && t.sync.inScene(c.Other) {
				reached = append(reached, c)
			} else if t.state.has(c) {
				cancelled = append(cancelled, c)
			}
		}
		t.emitEntered(reached)
	}
	t.before = cancelled
	if len(cancelled) > 0 {
		slices.SortFunc(cancelled, compareContacts)
		t.state.Pairs = appendEdited(t.state.Pairs[:0], t.state.Pairs, cancelled, nil)
	}
}

// sortEnteredByTime returns the new contacts, each with its earliest time of impact, sorted by that
// and then by compareContacts. A contact with no impact counts as made at the end of the tick.
func (t *contactTracker) sortEnteredByTime() []impact {
	t.byTime = t.byTime[:0]
	for _, c := range t.entered {
		t.byTime = append(t.byTime, impact{c, 1})
	}
	for _, hit := range t.impacts {
		for _, c := range [...]contact{hit.contact, hit.reversed()} {
			if i, isNew := slices.BinarySearchFunc(t.entered, c, compareContacts); isNew && hit.time < t.byTime[i].time {
				t.byTime[i].time = hit.time
			}
		}
	}
	slices.SortStableFunc(t.byTime, func(a, b impact) int { return cmp.Compare(a.time, b.time) })
	return t.byTime
}

// MaxContacts is the most pairs of colliders that may overlap in one scene. 2,000 colliders on one spot are just within it.
const MaxContacts = 2_000_000

// ErrContacts means that more than [MaxContacts] pairs of a scene's colliders overlap.
var ErrContacts = errors.New("too many contacts")

const (
	// minContactCapacity is the capacity up to which a buffer of contacts is never released.
	minContactCapacity = 1 << 15
	// ticksPerTrim is how many ticks pass between trims. Each keeps enough for the peak since the last, so a count that fluctuates does not allocate.
	ticksPerTrim = 256
)

// trimBuffers is called once a tick. Now and then it releases the memory that a pile of colliders needed, if that pile has gone.
func (t *contactTracker) trimBuffers() {
	t.peakContacts = max(t.peakContacts, len(t.state.Pairs))
	t.ticksSinceTrim++
	if t.ticksSinceTrim == ticksPerTrim {
		t.releaseBuffers(t.peakContacts)
		t.peakContacts, t.ticksSinceTrim = 0, 0
	}
}

// releaseBuffers drops the buffers whose capacity is far more than a number of contacts needs.
func (t *contactTracker) releaseBuffers(needed int) {
	limit := minContactCapacity + 4*needed
	for _, buffer := range [...]*[]contact{&t.before, &t.now, &t.exited, &t.entered, &t.merged} {
		if cap(*buffer) > limit {
			*buffer = nil
		}
	}
	if max(cap(t.impacts), cap(t.byTime)) > limit {
		t.impacts, t.byTime = nil, nil
	}
	if cap(t.pairs.found.keys) > limit {
		t.pairs.found, t.pairs.jobs = contactKeys{}, nil
	}
	if pairs := t.state.Pairs; cap(pairs) > max(limit, 2*len(pairs)) {
		t.state.Pairs = append(make([]contact, 0, len(pairs)), pairs...) // the result must not be nil, which hashes differently from an empty list
	}
}
