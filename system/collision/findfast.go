package collision

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system/motion"
)

// This file is the [pathTracker]'s search for fast colliders. It starts from the steps, so colliders at rest cost nothing.

// findFast starts a search, and returns the colliders for which [broadphase.Collider.IsFast] is true with a threshold.
// Transforms must have been propagated. The result is good until the next search.
func (t *pathTracker) findFast(threshold float64) []entity.ID {
	if t.stepsTick != t.sync.c.Ticks() {
		t.steps = nil
	}
	t.search++
	t.bodySteps, t.stepsIndexed, t.worldPaths, t.fast = t.nextBodySteps, false, t.worldPaths[:0], t.fast[:0]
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

// markHierarchy sets inHierarchy for those of some colliders that have parents, and for their ancestors.
func (t *pathTracker) markHierarchy(ids []entity.ID) {
	for _, id := range ids {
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

// testSteps finds the fast colliders among the entities that some steps have moved, and among their descendants.
// It runs for every moving entity of the scene, so it rules most of them out by cheaper tests than IsFast.
func (t *pathTracker) testSteps(steps []motion.Step, threshold float64) {
	set := t.colliders
	grow.To(&set.SlowStepCache, set.IndexLimit())
	slowSteps := set.SlowStepCache
	for i := 0; i < len(steps); i++ {
		if threshold == 0 && steps[i].Turn == 0 {
			if i += t.countSlow(steps[i:]); i == len(steps) {
				break
			}
		}
		step, index := &steps[i], steps[i].ID.Index()
		if c := set.FindByIndex(index); c != nil {
			if step.Turn == 0 && slowSteps[index] == 0 {
				slowSteps[index] = c.SlowStepSquared()
			}
			if !c.IsSurelySlow(step.By[0], step.By[1], step.Turn, float32(threshold)) {
				t.test(step.ID, threshold)
			}
		} else if index < len(slowSteps) {
			slowSteps[index] = math.MaxFloat32 // the entity has no collider, so countSlow may skip it from now on
		}
		if t.isInHierarchy(step.ID) && (step.By != mgl32.Vec2{} || step.Turn != 0) && t.world.Alive(step.ID) {
			t.testSubtree(step.ID, threshold)
		}
	}
}

// countSlow returns how many steps at the start of a list need no sweep, as far as the index's SlowStepCache alone
// can tell. It is a function of its own so that its loop, which makes no calls, keeps its values in registers.
//
//go:noinline
func (t *pathTracker) countSlow(steps []motion.Step) int {
	slowSteps, inHierarchy := t.colliders.SlowStepCache, t.inHierarchy
	for i := range steps {
		step := &steps[i]
		index, x, y := uint(step.ID.Index()), step.By[0], step.By[1]
		mayBeFast := index < uint(len(slowSteps)) && (!(float32(x*x)+float32(y*y) < slowSteps[index]) || step.Turn != 0)
		if mayBeFast || index < uint(len(inHierarchy)) && inHierarchy[index] {
			return i
		}
	}
	return len(steps)
}

// testSubtree tests the colliders of a subtree that have parents. A search visits each entity once, however many of its ancestors move.
func (t *pathTracker) testSubtree(root entity.ID, threshold float64) {
	for t.stack = append(t.stack[:0], root); len(t.stack) > 0; {
		id := t.stack[len(t.stack)-1]
		t.stack = t.stack[:len(t.stack)-1]
		if t.node(id).visited {
			continue
		}
		t.node(id).visited = true
		if t.world.Parent(id) != 0 {
			t.test(id, threshold)
		}
		for child := range t.world.Children(id) {
			if t.isInHierarchy(child) {
				t.stack = append(t.stack, child)
			}
		}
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
