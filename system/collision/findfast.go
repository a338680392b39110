package collision

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/motion"
)

// This file finds the fast colliders: those that moved so far in this tick that continuous collision detection must sweep them.
// It works from steps, which are the translations and rotations that motion and the bodies report, so colliders at rest cost nothing.

// findFast starts a search, which discards the paths that the [pathTracker] has cached, and returns the colliders that have moved
// farther in this tick than threshold, in world units. With [broadphase.PerColliderThreshold], each collider's threshold is a fraction of its width.
//
// Transforms must have been propagated. The result is in no particular order, and is good until the next search.
func (t *pathTracker) findFast(threshold float64) []entity.ID {
	if t.stepsTick != t.sync.c.Ticks() { // motion has not run in this tick
		t.steps = nil
	}
	t.bodySteps = t.nextBodySteps
	t.search++ // this resets every pathNode, since node discards one that has the number of an earlier search
	t.stepsIndexed = false
	t.worldPaths, t.fast = t.worldPaths[:0], t.fast[:0]
	if len(t.steps)+len(t.bodySteps) == 0 {
		return nil
	}
	for batch := range t.sync.poses.Rearranged() {
		t.markHierarchy(batch.ID)
	}
	for batch := range t.sync.tilemapPoses.Rearranged() {
		t.markHierarchy(batch.ID)
	}
	t.testSteps(t.steps, threshold)
	t.testSteps(t.bodySteps, threshold)
	return t.fast
}

// markHierarchy sets inHierarchy for each of the given colliders that has a parent, and for all that collider's ancestors.
func (t *pathTracker) markHierarchy(colliders []entity.ID) {
	for _, id := range colliders {
		if t.world.Parent(id) == 0 {
			continue
		}
		for ; id != 0 && !t.node(id).marked; id = t.world.Parent(id) {
			grow.To(&t.inHierarchy, id.Index())
			t.inHierarchy[id.Index()], t.node(id).marked = true, true
		}
	}
}

func (t *pathTracker) isInHierarchy(id entity.ID) bool {
	return id.Index() < len(t.inHierarchy) && t.inHierarchy[id.Index()]
}

// testSteps finds the fast colliders among the entities that made the given steps, and among their descendants.
//
// It runs for every moving entity of the scene, so two cheap tests come before the full one: countSlow, and then IsSurelySlow.
// Both ignore the moves of a collider's ancestors, so testSubtree tests every collider with a parent in full.
func (t *pathTracker) testSteps(steps []motion.Step, threshold float64) {
	limits := t.colliders.SlowSteps
	for i := 0; i < len(steps); i++ {
		// The cached limits come from each collider's own width, so they are no use with another threshold.
		if threshold == broadphase.PerColliderThreshold {
			if i += t.countSlow(steps[i:]); i == len(steps) {
				break
			}
		}
		step, index := &steps[i], steps[i].ID.Index()
		if c := t.colliders.FindByIndex(index); c != nil {
			if step.Turn == 0 && limits[index] == 0 {
				limits[index] = c.SlowStep()
			}
			if !c.IsSurelySlow(step.By[0], step.By[1], step.Turn, float32(threshold)) {
				t.test(step.ID, threshold)
			}
		} else if index < len(limits) {
			limits[index] = -math.MaxFloat32 // the entity has no collider, so countSlow may skip it from now on
		}
		if t.isInHierarchy(step.ID) && (step.By != mgl32.Vec2{} || step.Turn != 0) && t.world.Alive(step.ID) {
			t.testSubtree(step.ID, threshold)
		}
	}
}

// countSlow returns how many steps at the start of a list can be skipped, because each is within its entity's limit in
// [broadphase.Index.SlowSteps], and moves no child collider. It is not inlined, so that its loop keeps its values in registers.
//
//go:noinline
func (t *pathTracker) countSlow(steps []motion.Step) int {
	limits, inHierarchy := t.colliders.SlowSteps, t.inHierarchy
	for i := range steps {
		step := &steps[i]
		index, x, y := uint(step.ID.Index()), step.By[0], step.By[1] // an unsigned index needs no second bounds check
		// The conversions to float32 forbid a fused multiply-add.
		mayBeFast := index < uint(len(limits)) && !limits[index].Allows(float32(x*x)+float32(y*y), step.Turn)
		if mayBeFast || index < uint(len(inHierarchy)) && inHierarchy[index] {
			return i
		}
	}
	return len(steps)
}

// testSubtree tests each collider that has a parent, among an entity and its descendants.
// A search visits each entity once, however many of its ancestors move.
func (t *pathTracker) testSubtree(id entity.ID, threshold float64) {
	if !t.isInHierarchy(id) || t.node(id).visited {
		return
	}
	t.node(id).visited = true
	if t.world.Parent(id) != 0 {
		t.test(id, threshold)
	}
	for child := t.world.FirstChild(id); child != 0; child = t.world.NextSibling(child) {
		t.testSubtree(child, threshold)
	}
}

// test adds an entity to the search's result, once, if it is a fast collider.
func (t *pathTracker) test(id entity.ID, threshold float64) {
	if c := t.colliders.Find(id); c != nil && !t.node(id).tested {
		t.node(id).tested = true
		if c.IsFast(t.worldPath(id).Path, threshold) {
			t.fast = append(t.fast, id)
		}
	}
}
