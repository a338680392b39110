package model_test

import (
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
)

// The scenes of a model, by index. Index 0 stands for the game, or for none.
var sceneNames = [...]string{"", "desert", "tomb", "menu"}

// being is the model of an entity.
type being struct {
	id       entity.ID
	dead     bool
	values   values
	name     string
	uuid     uuid.UUID
	parent   *being
	children []*being
	owner    int
	in       [len(sceneNames)]standing
}

// standing is an entity's place in one scene.
type standing struct {
	entered              bool
	registered, excluded [len(roles)]bool
}

func (s standing) admits(role int) bool { return s.registered[role] || s.entered && !s.excluded[role] }

func (b *being) heldBy(scene int) bool { return b.owner == scene || b.in[scene] != standing{} }

func (b *being) belongs(scene, role int) bool {
	return !b.dead && b.in[scene].admits(role) && roles[role].fits(b.values)
}

func (b *being) tree() []*being {
	tree := []*being{b}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, tree[i].children...)
	}
	return tree
}

func (b *being) under(ancestor *being) bool {
	return b != nil && (b == ancestor || b.parent.under(ancestor))
}

// ident returns the entity's ID, or zero for nil.
func (b *being) ident() entity.ID {
	if b == nil {
		return 0
	}
	return b.id
}

func (b *being) setParent(parent *being) {
	old := b.parent
	if old == parent {
		return
	}
	if old != nil {
		old.children = slices.DeleteFunc(old.children, func(c *being) bool { return c == b })
	}
	if b.parent = parent; parent != nil {
		parent.children = append(parent.children, b)
	}
}

func (b *being) transfer(from, to int) {
	if b.owner == from {
		b.owner = to
	}
	old, other := b.in[from], b.in[to]
	merged := standing{entered: old.entered || other.entered}
	for role := range roles {
		merged.registered[role] = old.registered[role] || other.registered[role]
		merged.excluded[role] = merged.entered && !old.admits(role) && !other.admits(role)
	}
	b.in[from], b.in[to] = standing{}, merged
}

// stack is the model of the active scenes: those of the last level run. A level
// above the first begins with the scene whose push made it.
type stack [][]int

func (s stack) level(scene int) int {
	return slices.IndexFunc(s, func(level []int) bool { return slices.Contains(level, scene) })
}

func (s stack) active(scene int) bool  { return s.level(scene) >= 0 }
func (s stack) running(scene int) bool { return s.level(scene) == len(s)-1 }

// after returns the stack that a request leaves.
func (s stack) after(r request) stack {
	next := make(stack, len(s))
	for i := range s {
		next[i] = slices.Clone(s[i])
	}
	level := s.level(r.out)
	switch {
	case r.verb == "push":
		return append(next, []int{r.in})
	case r.verb == "activate":
		next[len(s)-1] = append(next[len(s)-1], r.in)
	case r.verb == "restart" || r.verb == "transfer" || level < 0:
	case r.verb == "switch":
		next[level][slices.Index(s[level], r.out)] = r.in
	case level > 0 && s[level][0] == r.out:
		next[level-1] = append(next[level-1], s[level][1:]...)
		return slices.Delete(next, level, level+1)
	default:
		next[level] = slices.DeleteFunc(next[level], func(scene int) bool { return scene == r.out })
	}
	return next
}

// request is a scene change or a transfer. A scene that it does not name is 0.
type request struct {
	verb    string
	out, in int
	tree    []*being // of a transfer
}
