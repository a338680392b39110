package collision

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// pathTracker works out the paths in the world along which velocities and tweens have carried colliders in this tick. Its input
// is the steps that motion and the bodies report. A step is one translation and rotation of an entity, in its parent's space.
//
// [pathTracker.findFast] uses the paths to find the fast colliders: those that moved far enough to need continuous collision detection.
// Each call of it starts a search, and until the next one stepOf and worldPath use only the steps that were known then.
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
