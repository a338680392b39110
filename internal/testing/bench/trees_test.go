package bench

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/transform"
)

// Shapes of a hierarchy: trees of ten; the same with children made before their
// parents, with nodes spread over eight archetypes, or after each tree has been
// rebuilt at random three times; one chain; one parent of all; and no hierarchy.
var treeShapes = []string{"tens", "backwards", "tables", "churned", "chain", "fan", "flat"}

// parentOf returns the index of the i-th node's parent, or -1. A tree of ten is a root, three children and six grandchildren.
func parentOf(shape string, i int) int {
	switch shape {
	case "flat":
		return -1
	case "chain":
		return i - 1
	case "fan":
		return min(i-1, 0)
	}
	if i%10 == 0 {
		return -1
	}
	return i - i%10 + [10]int{0, 0, 1, 1, 0, 4, 4, 0, 7, 7}[i%10]
}

type (
	poses2d struct{ Pose []transform.Transform2d }
	poses3d struct{ Pose []transform.Transform3d }
)

var (
	pose2d = transform.Transform2d{Position: mgl32.Vec2{1, 2}, Rotation: transform.Degrees(30)}
	pose3d = transform.Transform3d{Position: mgl32.Vec3{1, 2, 3}, Rotation: transform.AxisAngle(mgl32.Vec3{1, 1, 1}, 0.5)}
)

func newTrees[V any](n int, shape string, pose any) *fixture[V] {
	r := newFixture[V]()
	r.ids = make([]entity.ID, n)
	spawn := func(i int, more ...any) { r.ids[i] = must.Get(r.context.Spawn(append(more, pose)...)) }
	parent := func(i int) entity.ID {
		if p := parentOf(shape, i); p >= 0 {
			return r.ids[p]
		}
		return 0
	}
	for i := range n {
		switch shape {
		case "backwards":
			spawn(n - 1 - i)
		case "tables":
			spawn(i, entity.ChildOf(parent(i)), extras[r.rand.IntN(8)])
		default:
			spawn(i, entity.ChildOf(parent(i)))
		}
	}
	if shape == "backwards" {
		for i := n - 1; i >= 0; i-- {
			check(r.World().SetParent(r.ids[i], parent(i)))
		}
	}
	check(r.Step(1))
	for turn := 0; shape == "churned" && turn < 3*n/10; turn++ {
		root := r.rand.IntN(n/10) * 10
		check(r.RemoveEntity(r.ids[root]))
		for i := root; i < root+10; i++ {
			spawn(i, entity.ChildOf(parent(i)))
		}
		if turn%100 == 0 {
			check(r.Step(1))
		}
	}
	check(r.Step(1))
	return r
}

// walkNode is the baseline: a naive hierarchy of pointers, which is updated by recursion.
type walkNode struct {
	position, scale mgl32.Vec3
	angle           float32
	global          mgl32.Mat4
	children        []*walkNode
}

func (n *walkNode) update(parent mgl32.Mat4) {
	local := mgl32.Translate3D(n.position.Elem()).Mul4(mgl32.HomogRotate3DZ(n.angle)).Mul4(mgl32.Scale3D(n.scale.Elem()))
	n.global = parent.Mul4(local)
	for _, child := range n.children {
		child.update(n.global)
	}
}

func newWalk(n int, shape string) (nodes, roots []*walkNode) {
	for i := range n {
		node := &walkNode{position: mgl32.Vec3{1, 2, 0}, scale: mgl32.Vec3{1, 1, 1}, angle: 0.5}
		if nodes = append(nodes, node); parentOf(shape, i) < 0 {
			roots = append(roots, node)
		} else {
			parent := nodes[parentOf(shape, i)]
			parent.children = append(parent.children, node)
		}
	}
	return nodes, roots
}
