package collision

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// travel works out the paths along which velocities and tweens have carried colliders in this tick,
// from motion's steps. A search costs a look at each step, and a visit to each collider under a moving parent.
type travel struct {
	space     *Space
	transform entity.Access[transform.Transform2d]
	global    entity.Access[transform.GlobalTransform]
	ignore    entity.Access[transform.Ignore]
	body      entity.Access[Body]

	steps     []motion.Step
	tick      uint64        // the scene's, in which the steps were taken
	bodySteps []motion.Step // the moves that the bodies had made when the search began
	nextSteps []motion.Step // and those that they have made by now

	// inTree is true, by an entity's Index, for each collider with a parent and for its ancestors. It may be true for others.
	inTree   []bool
	nodes    []travelNode // by an entity's Index
	search   uint64       // counts the searches
	summed   bool         // indexSteps has run in this search
	lastStep []int32      // by an entity's Index: a place in steps, if the step there is that entity's
	routes   []route
	found    []entity.ID
	stack    []entity.ID
}

// fastShare is the share of its own width that a collider must go in a tick to be swept. Two slower
// ones cannot pass through each other between ticks; at most they clip a corner unnoticed.
const fastShare = 0.75

// travelNode is what one search has learnt about an entity.
type travelNode struct {
	search                 uint64
	step                   motion.Step // the sum of its steps, but for the one at lastStep
	route                  int32       // the index in travel.routes, plus 1
	marked, walked, listed bool        // by markAncestors, findBelow and list
}

// route is an entity's path in the world, with those of its ancestors.
type route struct {
	geom.Path
	jumped    bool // a looping tween on the way went back to its start
	underBody bool // an ancestor is a Body
}

func (t *travel) attach(s *Space) {
	w := s.c.World()
	*t = travel{
		space: s, transform: entity.Of[transform.Transform2d](w), global: entity.Of[transform.GlobalTransform](w),
		ignore: entity.Of[transform.Ignore](w), body: entity.Of[Body](w),
	}
	motion.Watch(s.c, func() bool { return s.colliders.Len()+s.tilemaps.Len() > 1 }, func(steps []motion.Step) { t.steps, t.tick = steps, s.c.Ticks() })
}

// forget drops the tick's steps.
func (t *travel) forget() { t.steps, t.bodySteps, t.nextSteps = nil, nil, t.nextSteps[:0] }

// node returns an entity's node, which is good until the next call.
func (t *travel) node(id entity.ID) *travelNode {
	grow.To(&t.nodes, id.Index())
	n := &t.nodes[id.Index()]
	if n.search != t.search {
		*n = travelNode{search: t.search}
	}
	return n
}

func (t *travel) isInTree(id entity.ID) bool {
	return id.Index() < len(t.inTree) && t.inTree[id.Index()]
}

// findFast starts a search, and returns the colliders of which some point has travelled farther than a
// distance. A distance of 0 stands for fastShare of each one's own width. Transforms must have been propagated.
func (t *travel) findFast(distance float64) []entity.ID {
	s := t.space
	if t.tick != s.c.Ticks() {
		t.steps = nil
	}
	t.search++
	t.bodySteps, t.summed, t.routes, t.found = t.nextSteps, false, t.routes[:0], t.found[:0]
	if len(t.steps)+len(t.bodySteps) == 0 {
		return nil
	}
	for batch := range s.colliders.Rearranged() {
		t.markAncestors(batch.ID)
	}
	for batch := range s.tilemaps.Rearranged() {
		t.markAncestors(batch.ID)
	}
	t.examine(t.steps, distance)
	t.examine(t.bodySteps, distance)
	return t.found
}

// examine lists the fast colliders that some steps have moved. It runs for every moving entity, so most are ruled out by a cheap test.
func (t *travel) examine(steps []motion.Step, distance float64) {
	grow.To(&t.space.slowBelow, len(t.space.seats))
	seats, members, slowBelow, inTree := t.space.seats, t.space.members, t.space.slowBelow, t.inTree
	for i := 0; i < len(steps); i++ {
		if distance == 0 && steps[i].Turn == 0 {
			if i += t.countSlow(steps[i:]); i == len(steps) {
				break
			}
		}
		step := &steps[i]
		index := step.ID.Index()
		if index < len(seats) && seats[index].slot > 0 {
			m, x, y := &members[seats[index].slot-1], step.By[0], step.By[1]
			square := float32(x*x) + float32(y*y)
			slow := distance == 0 && square < float32(m.disc*m.disc)*(4*fastShare*fastShare*0.99) || m.isSlow(step, square, float32(distance))
			if step.Turn == 0 && slowBelow[index] == 0 {
				slowBelow[index] = m.slowSquare()
			}
			if !slow && m.id == step.ID {
				t.list(step.ID, distance)
			}
		} else if index < len(slowBelow) {
			slowBelow[index] = math.MaxFloat32 // it is no collider
		}
		if index < len(inTree) && inTree[index] && (step.By != mgl32.Vec2{} || step.Turn != 0) && t.space.c.World().Alive(step.ID) {
			t.findBelow(step.ID, distance)
		}
	}
}

// countSlow returns how many steps at the start of a list are known to need no sweep, from index.slowBelow
// alone. It is a function of its own so that its loop, which makes no calls, keeps its values in registers.
//
//go:noinline
func (t *travel) countSlow(steps []motion.Step) int {
	slowBelow, inTree := t.space.slowBelow, t.inTree
	for i := range steps {
		step := &steps[i]
		index, x, y := uint(step.ID.Index()), step.By[0], step.By[1]
		mayBeFast := index < uint(len(slowBelow)) && (!(float32(x*x)+float32(y*y) < slowBelow[index]) || step.Turn != 0)
		if mayBeFast || index < uint(len(inTree)) && inTree[index] {
			return i
		}
	}
	return len(steps)
}

func (t *travel) markAncestors(ids []entity.ID) {
	w := t.space.c.World()
	for _, id := range ids {
		if w.Parent(id) == 0 {
			continue
		}
		for ; id != 0 && !t.node(id).marked; id = w.Parent(id) {
			grow.To(&t.inTree, id.Index())
			t.inTree[id.Index()], t.node(id).marked = true, true
		}
	}
}

// findBelow lists the fast colliders with parents in a subtree. A search visits each entity once, however many of its ancestors move.
func (t *travel) findBelow(root entity.ID, distance float64) {
	w := t.space.c.World()
	for t.stack = append(t.stack[:0], root); len(t.stack) > 0; {
		id := t.stack[len(t.stack)-1]
		t.stack = t.stack[:len(t.stack)-1]
		if t.node(id).walked {
			continue
		}
		if t.node(id).walked = true; w.Parent(id) != 0 {
			t.list(id, distance)
		}
		for child := range w.Children(id) {
			if t.isInTree(child) {
				t.stack = append(t.stack, child)
			}
		}
	}
}

// list adds an entity to those found, if it is a fast collider.
func (t *travel) list(id entity.ID, distance float64) {
	slot, ok := t.space.slotOf(id)
	if !ok || t.node(id).listed {
		return
	}
	t.node(id).listed = true
	if m := &t.space.members[slot]; m.outrunOn(t.routeOf(id).Path, distance) {
		t.found = append(t.found, id)
	}
}

// isSlow reports true only if outrunOn would report false, for the step of a member with no parent. Square is that of the step's length.
func (m *member) isSlow(step *motion.Step, square, distance float32) bool {
	ax, ay, bx, by := m.pose[0], m.pose[1], m.pose[2], m.pose[3]
	scale, area := float32(ax*ax)+float32(ay*ay), float32(ax*by)-float32(ay*bx) // scale is squared
	if other := float32(bx*bx) + float32(by*by); other > scale {
		scale = other
	}
	if step.Turn != 0 {
		reach := abs(step.By[0]) + abs(step.By[1]) + float32(float32(abs(step.Turn)*m.arm)*(1+scale)*0.5)
		square = reach * reach
	}
	if distance > 0 {
		return square < distance*distance*0.99
	}
	limit := m.width * area * fastShare
	return square*scale < limit*limit*0.99
}

// slowSquare returns a little less than the square of the longest straight move that a member makes without a sweep.
func (m *member) slowSquare() float32 {
	least, _ := m.scales()
	limit := float64(m.width) * least * fastShare
	return float32(limit * limit * 0.99)
}

// outrunOn reports whether a path takes some point of a member farther than a distance, for which 0 stands for fastShare of its width.
func (m *member) outrunOn(p geom.Path, distance float64) bool {
	least, most := m.scales()
	if distance == 0 {
		distance = float64(float64(m.width) * least * fastShare)
	}
	if p.Turn != 0 {
		arm := widePose(&m.pose).At.Sub(p.Pivot).Len() + float64(float64(m.arm)*most)
		distance -= float64(arm * math.Abs(p.Turn))
	}
	return !m.absent && (distance < 0 && longerAndInRange(geom.Vec{X: p.By.Len() - distance}, 0) || longerAndInRange(p.By, distance))
}

// longerAndInRange reports whether a move is longer than short, and within the range that coordinates allow.
func longerAndInRange(by geom.Vec, short float64) bool {
	square := by.Dot(by)
	return square > short*short && square <= 64*MaxCoordinate*MaxCoordinate
}

// stepOf returns the sum of the steps of a collider, or of an ancestor of one.
func (t *travel) stepOf(id entity.ID) motion.Step {
	if !t.summed {
		t.summed = true
		t.indexSteps()
	}
	sum := t.node(id).step
	if index := id.Index(); index < len(t.lastStep) {
		if i := int(t.lastStep[index]); i < len(t.steps) && t.steps[i].ID == id {
			sum = addSteps(sum, t.steps[i])
		}
	}
	return sum
}

// indexSteps points lastStep at each entity's last step from motion, and adds its other steps to its node.
func (t *travel) indexSteps() {
	add := func(step motion.Step) {
		if t.space.c.World().Alive(step.ID) {
			n := t.node(step.ID)
			n.step = addSteps(n.step, step)
		}
	}
	grow.To(&t.lastStep, max(len(t.space.seats), len(t.inTree)))
	steps, lastStep := t.steps, t.lastStep
	for i := range steps {
		if index := steps[i].ID.Index(); index < len(lastStep) {
			if earlier := int(lastStep[index]); earlier < i && steps[earlier].ID == steps[i].ID {
				add(steps[earlier])
			}
			lastStep[index] = int32(i)
		}
	}
	for _, step := range t.bodySteps {
		add(step)
	}
}

func addSteps(a, b motion.Step) motion.Step {
	return motion.Step{By: a.By.Add(b.By), Turn: a.Turn + b.Turn, Jumped: a.Jumped || b.Jumped}
}

// routeOf returns the route of a collider, or of an ancestor of one, in the current search.
func (t *travel) routeOf(id entity.ID) route {
	if i := t.node(id).route; i > 0 {
		return t.routes[i-1]
	}
	step, parent := t.stepOf(id), t.space.c.World().Parent(id)
	r := route{Path: geom.Path{By: geom.Wide(step.By), Turn: float64(step.Turn)}, jumped: step.Jumped}
	if step.Turn != 0 {
		r.Pivot = t.poseOf(id).At
	}
	if parent != 0 {
		r = t.underParent(id, parent, r)
	}
	t.routes = append(t.routes, r)
	t.node(id).route = int32(len(t.routes))
	return r
}

// underParent takes an entity's own route from its parent's space to the world, and adds the parent's.
func (t *travel) underParent(id, parent entity.ID, own route) route {
	if own.By != (geom.Vec{}) || own.Turn != 0 {
		frame := t.parentFrame(id, parent)
		if own.By = frame.Turn(own.By); frame.X.Cross(frame.Y) < 0 {
			own.Turn = -own.Turn
		}
	}
	carrier := t.routeOf(parent)
	switch ignore, _ := t.ignore.Value(id); {
	case ignore.Position:
		carrier.Path = geom.Path{}
	case ignore.Rotation && carrier.Turn != 0:
		origin := t.poseOf(parent).At
		carrier.Path = geom.Path{By: carrier.Behind(origin)}
	}
	_, isBody := t.body.Value(parent)
	return route{carrier.Carrying(own.Path), own.jumped || carrier.jumped, isBody || carrier.underBody}
}

// parentFrame returns the pose that turns directions in the space of an entity's parent to the world's.
func (t *travel) parentFrame(id, parent entity.ID) geom.Pose {
	if local, flat := t.transform.Value(id); flat {
		return frameOf(t.poseOf(id), local)
	}
	return t.poseOf(parent)
}

func (t *travel) poseOf(id entity.ID) geom.Pose {
	global, ok := t.global.Value(id)
	if !ok { // it has no transform, and passes on its parent's
		global, _ = transform.Global(t.space.c.World(), id)
	}
	pose := globalPose(&global)
	return widePose(&pose)
}

// frameOf returns the space of an entity's parent, as far as the entity does not ignore it.
func frameOf(global geom.Pose, local transform.Transform2d) geom.Pose {
	own := poseOf(local)
	return global.Times(widePose(&own).Inverse())
}
