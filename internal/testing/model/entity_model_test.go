package model_test

import (
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
)

// sceneNames are the scenes that the tests use, by index. Index 0 stands for the game as an owner, and
// otherwise for no scene.
var sceneNames = [...]string{"", "desert", "tomb", "menu"}

// modelEntity is what modelledGame expects of one entity. owner and scenes use the indexes of sceneNames.
type modelEntity struct {
	id       entity.ID
	dead     bool
	values   values
	name     string
	uuid     uuid.UUID
	parent   *modelEntity
	children []*modelEntity
	owner    int
	scenes   [len(sceneNames)]membership
}

// membership is an entity's relation to one scene: whether it has entered, and which systems it has been
// registered with or deregistered from. The arrays use the indexes of systemSpecs.
type membership struct {
	entered              bool
	registered, excluded [len(systemSpecs)]bool
}

func (s membership) admits(spec int) bool {
	return s.registered[spec] || s.entered && !s.excluded[spec]
}

func (m *modelEntity) heldBy(scene int) bool {
	return m.owner == scene || m.scenes[scene] != membership{}
}

// belongs reports whether the entity should be in the cache of a scene's system.
func (m *modelEntity) belongs(scene, spec int) bool {
	return !m.dead && m.scenes[scene].admits(spec) && systemSpecs[spec].fits(m.values)
}

// tree returns the entity and its descendants.
func (m *modelEntity) tree() []*modelEntity {
	tree := []*modelEntity{m}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, tree[i].children...)
	}
	return tree
}

// under reports whether the entity is ancestor, or one of its descendants.
func (m *modelEntity) under(ancestor *modelEntity) bool {
	return m != nil && (m == ancestor || m.parent.under(ancestor))
}

// idOrZero returns the entity's ID, or zero for nil.
func (m *modelEntity) idOrZero() entity.ID {
	if m == nil {
		return 0
	}
	return m.id
}

func (m *modelEntity) setParent(parent *modelEntity) {
	old := m.parent
	if old == parent {
		return
	}
	if old != nil {
		old.children = slices.DeleteFunc(old.children, func(c *modelEntity) bool { return c == m })
	}
	if m.parent = parent; parent != nil {
		parent.children = append(parent.children, m)
	}
}

func (m *modelEntity) transfer(from, to int) {
	if m.owner == from {
		m.owner = to
	}
	old, other := m.scenes[from], m.scenes[to]
	merged := membership{entered: old.entered || other.entered}
	for spec := range systemSpecs {
		merged.registered[spec] = old.registered[spec] || other.registered[spec]
		merged.excluded[spec] = merged.entered && !old.admits(spec) && !other.admits(spec)
	}
	m.scenes[from], m.scenes[to] = membership{}, merged
}

// stack is the model of the active scenes, level by level. Only those of the last level run. A level above the
// first begins with the scene whose push made it.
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

// request is a scene change or a transfer that waits to be applied. out is the scene that is left and in is
// the scene that is entered, or 0 for none.
type request struct {
	verb    string
	out, in int
	tree    []*modelEntity // of a transfer
}
