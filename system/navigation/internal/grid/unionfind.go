package grid

// unionFind is a disjoint-set forest whose elements each touch some sides of a block.
// An element's parent never has a higher index than the element.
type unionFind struct {
	parents []int32
	sides   []sides
}

func (u *unionFind) reset() { u.parents, u.sides = u.parents[:0], u.sides[:0] }

func (u *unionFind) add(touches sides) {
	u.parents, u.sides = append(u.parents, int32(len(u.parents))), append(u.sides, touches)
}

func (u *unionFind) root(i int32) int32 {
	for parents := u.parents; parents[i] != i; i = parents[i] {
		parents[i] = parents[parents[i]]
	}
	return i
}

func (u *unionFind) union(a, b int) {
	rootA, rootB := u.root(int32(a)), u.root(int32(b))
	u.parents[max(rootA, rootB)] = min(rootA, rootB)
}

// label numbers the sets as the components of b, and returns each element's label. The forest must then be reset.
func (u *unionFind) label(b *block) []int32 {
	onOutline := 0
	for i := len(u.parents) - 1; i >= 0; i-- {
		if parent := u.parents[i]; int(parent) != i {
			u.sides[parent] |= u.sides[i]
		} else if u.sides[i] != 0 {
			onOutline++
		}
	}
	b.outline, b.labels = b.outline[:0], onOutline
	labels := u.parents // overwritten in rising order, so an element's parent already has its label
	for i, parent := range u.parents {
		switch {
		case int(parent) != i:
			labels[i] = labels[parent]
		case u.sides[i] != 0:
			labels[i], b.outline = int32(len(b.outline)), append(b.outline, u.sides[i])
		default:
			labels[i] = int32(b.labels)
			b.labels++
		}
	}
	return labels
}
