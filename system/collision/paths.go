package collision

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// pathTracker works out the paths in the world along which velocities and tweens have carried colliders in this tick, and which
// of those colliders are fast. Its input is the steps that motion and the bodies report, each in the space of its entity's parent.
//
// Each call of findFast starts a search, and until the next one stepOf and worldPath use only the steps that were known then.
// A search costs a look at each step, and a visit to each collider under a moving parent.
type pathTracker struct {
	sync      *colliderSync
	colliders *colliderSet
	world     *entity.World
	local     entity.Access[transform.Transform2d]
	global    entity.Access[transform.GlobalTransform]
	ignore    entity.Access[transform.Ignore]
	body      entity.Access[Body]

	steps         []motion.Step // from motion
	stepsTick     uint64        // the scene's tick in which motion took them
	bodySteps     []motion.Step // the steps that the bodies had made when the search began
	nextBodySteps []motion.Step // the steps that they have made by now

	// inHierarchy is true, by entity.ID.Index, for each collider with a parent and for its ancestors: the entities whose steps
	// can move another collider. It is never cleared. An entry that is stale only costs a needless visit to a subtree.
	inHierarchy []bool

	search       uint64     // the number of the current search
	nodes        []pathNode // by entity.ID.Index
	stepsIndexed bool       // indexSteps has run in this search
	lastStep     []int32    // by entity.ID.Index: where in steps the entity's last step is; stale unless the step there has the entity's ID
	worldPaths   []worldPath
	fast         []entity.ID // the result of the search
}

// pathNode is what one search has learnt about an entity.
type pathNode struct {
	search                  uint64      // the search that wrote the node; in any later one it counts as zero
	otherSteps              motion.Step // the sum of the entity's steps, but for the one at pathTracker.lastStep
	pathPlus1               int32       // the index in pathTracker.worldPaths plus 1, or 0 if the path is not known yet
	marked, visited, tested bool        // by markHierarchy, testSubtree and test
}

// worldPath is an entity's path in the world, which includes those of its ancestors.
type worldPath struct {
	narrowphase.Path
	jumped    bool // a looping tween of the entity or of an ancestor went back to its start
	underBody bool // an ancestor is a Body
}

func newPathTracker(sync *colliderSync) *pathTracker {
	c, w := sync.c, sync.c.World()
	t := &pathTracker{
		sync: sync, colliders: sync.set, world: w, local: entity.Of[transform.Transform2d](w),
		global: entity.Of[transform.GlobalTransform](w), ignore: entity.Of[transform.Ignore](w), body: entity.Of[Body](w),
	}
	canCollide := func() bool { return sync.poses.Len()+sync.tilemapPoses.Len() > 1 }
	motion.Watch(c, canCollide, func(steps []motion.Step) { t.steps, t.stepsTick = steps, c.Ticks() })
	return t
}

// node returns an entity's node in the current search. The pointer is good until the next call.
func (t *pathTracker) node(id entity.ID) *pathNode {
	grow.To(&t.nodes, id.Index())
	n := &t.nodes[id.Index()]
	if n.search != t.search {
		*n = pathNode{search: t.search}
	}
	return n
}

// stepOf returns the sum of the steps of a collider, or of an ancestor of one.
func (t *pathTracker) stepOf(id entity.ID) motion.Step {
	if !t.stepsIndexed {
		t.stepsIndexed = true
		t.indexSteps()
	}
	sum := t.node(id).otherSteps
	if index := id.Index(); index < len(t.lastStep) {
		if i := int(t.lastStep[index]); i < len(t.steps) && t.steps[i].ID == id {
			sum = addSteps(sum, t.steps[i])
		}
	}
	return sum
}

// indexSteps points lastStep at each entity's last step from motion, and adds its other steps to its node.
// Most entities have one step, so this writes four bytes for each and leaves their larger nodes alone.
func (t *pathTracker) indexSteps() {
	addToNode := func(step motion.Step) {
		if t.world.Alive(step.ID) {
			n := t.node(step.ID)
			n.otherSteps = addSteps(n.otherSteps, step)
		}
	}
	grow.To(&t.lastStep, max(t.colliders.IndexLimit(), len(t.inHierarchy)))
	steps, lastStep := t.steps, t.lastStep
	for i := range steps {
		if index := steps[i].ID.Index(); index < len(lastStep) {
			if earlier := int(lastStep[index]); earlier < i && steps[earlier].ID == steps[i].ID {
				addToNode(steps[earlier])
			}
			lastStep[index] = int32(i)
		}
	}
	for _, step := range t.bodySteps {
		addToNode(step)
	}
}

func addSteps(a, b motion.Step) motion.Step {
	return motion.Step{By: a.By.Add(b.By), Turn: a.Turn + b.Turn, Jumped: a.Jumped || b.Jumped}
}

// worldPath returns the path of a collider, or of an ancestor of one. Each is computed once in a search.
func (t *pathTracker) worldPath(id entity.ID) worldPath {
	if i := t.node(id).pathPlus1; i > 0 {
		return t.worldPaths[i-1]
	}
	step := t.stepOf(id)
	path := worldPath{Path: narrowphase.Path{Translation: spatial.FromVec2(step.By), Rotation: float64(step.Turn)}, jumped: step.Jumped}
	if step.Turn != 0 {
		path.Pivot = t.poseOf(id).Origin
	}
	if parent := t.world.Parent(id); parent != 0 {
		path = t.composeWithParent(id, parent, path)
	}
	t.worldPaths = append(t.worldPaths, path)
	t.node(id).pathPlus1 = int32(len(t.worldPaths))
	return path
}

// composeWithParent takes an entity's own path from its parent's space to the world, and adds what it inherits of the parent's path.
func (t *pathTracker) composeWithParent(id, parent entity.ID, own worldPath) worldPath {
	if !own.Translation.IsZero() || own.Rotation != 0 {
		space := t.parentSpaceOf(id, parent)
		own.Translation = space.Vector(own.Translation)
		if space.Determinant() < 0 { // a mirror reverses a rotation
			own.Rotation = -own.Rotation
		}
	}
	inherited := t.worldPath(parent)
	switch ignore, _ := t.ignore.Value(id); {
	case ignore.Position:
		inherited.Path = narrowphase.Path{}
	case ignore.Rotation && inherited.Rotation != 0:
		inherited.Path = narrowphase.Path{Translation: inherited.DisplacementTo(t.poseOf(parent).Origin)}
	}
	_, parentIsBody := t.body.Value(parent)
	return worldPath{inherited.Compose(own.Path), own.jumped || inherited.jumped, parentIsBody || inherited.underBody}
}

// parentSpaceOf returns the pose that takes directions from the space of an entity's parent to the world.
func (t *pathTracker) parentSpaceOf(id, parent entity.ID) narrowphase.Pose {
	if local, is2d := t.local.Value(id); is2d {
		return parentSpace(t.poseOf(id), local)
	}
	return t.poseOf(parent)
}

func (t *pathTracker) poseOf(id entity.ID) narrowphase.Pose {
	global, ok := t.global.Value(id)
	if !ok { // the entity has no transform, and passes on its parent's
		global, _ = transform.Global(t.world, id)
	}
	return poseOfGlobal(global)
}

// findFast starts a search for the fast colliders, which are the ones that continuous collision detection must sweep.
// It works from the steps that entities have made, so colliders at rest cost nothing.
//
// It returns the colliders that have moved farther in this tick than threshold, in world units.
// A threshold of [broadphase.OwnWidth] gives each collider its own, which is a share of that collider's width.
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
	grow.To(&t.colliders.SlowStepCache, t.colliders.IndexLimit())
	limits := t.colliders.SlowStepCache
	for i := 0; i < len(steps); i++ {
		// The cached limits come from each collider's own width and hold for straight steps, so they are no use with another threshold.
		if threshold == broadphase.OwnWidth && steps[i].Turn == 0 {
			if i += t.countSlow(steps[i:]); i == len(steps) {
				break
			}
		}
		step, index := &steps[i], steps[i].ID.Index()
		if c := t.colliders.FindByIndex(index); c != nil {
			if step.Turn == 0 && limits[index] == 0 {
				limits[index] = c.SlowStepSquared()
			}
			if !c.IsSurelySlow(step.By[0], step.By[1], step.Turn, float32(threshold)) {
				t.test(step.ID, threshold)
			}
		} else if index < len(limits) {
			limits[index] = math.MaxFloat32 // the entity has no collider, so countSlow may skip it from now on
		}
		if t.isInHierarchy(step.ID) && (step.By != mgl32.Vec2{} || step.Turn != 0) && t.world.Alive(step.ID) {
			t.testSubtree(step.ID, threshold)
		}
	}
}

// countSlow returns how many steps at the start of a list can be skipped, because each is straight, is shorter than its entity's limit in
// [broadphase.Index.SlowStepCache], and moves no child collider. It is not inlined, so that its loop keeps its values in registers.
//
//go:noinline
func (t *pathTracker) countSlow(steps []motion.Step) int {
	limits, inHierarchy := t.colliders.SlowStepCache, t.inHierarchy
	for i := range steps {
		step := &steps[i]
		index, x, y := uint(step.ID.Index()), step.By[0], step.By[1] // an unsigned index needs no second bounds check
		// The comparison is negated so that a NaN counts as maybe fast. The conversions to float32 forbid a fused multiply-add.
		mayBeFast := index < uint(len(limits)) && (!(float32(x*x)+float32(y*y) < limits[index]) || step.Turn != 0)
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
