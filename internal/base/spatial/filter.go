package spatial

import "slices"

// This file sorts a [Grid]'s items into groups by their collision layers. Each group has its own levels (hashed uniform grids),
// so a search skips the groups that it cannot match, and thousands of bullets that ignore each other are never paired.

// Filter holds the layers that an item is on, and those that it meets, one for each bit.
type Filter struct{ Layer, Mask uint32 }

// Matches reports whether each filter's Mask has a layer of the other.
func (f Filter) Matches(o Filter) bool { return f.Mask&o.Layer != 0 && o.Mask&f.Layer != 0 }

const (
	// maxGroups is small because every two groups that match are searched against each other.
	maxGroups = 8
	// sharedGroup has the items whose filter matches itself, since pairs are cheapest to find within one group.
	// It also has those that have no filter, or whose filter came after the other groups were taken.
	sharedGroup = 0
)

// groups gives each filter its group.
type groups struct {
	shared Filter   // the union of the filters that have been put in the shared group
	others []Filter // of group 1, 2 and so on
}

func (g *groups) assign(f Filter) (group uint8) {
	if !f.Matches(f) {
		if i := slices.Index(g.others, f); i >= 0 {
			return uint8(i + 1)
		}
		if len(g.others) < maxGroups-1 {
			g.others = append(g.others, f)
			return uint8(len(g.others))
		}
	}
	g.shared = Filter{g.shared.Layer | f.Layer, g.shared.Mask | f.Mask}
	return sharedGroup
}

// filterOf returns a filter that matches whatever any item of a group does.
func (g *groups) filterOf(group int) Filter {
	if group == sharedGroup {
		return g.shared
	}
	return g.others[group-1]
}

// SetFilter gives an item that has no box a filter, which it keeps until the next call. Pairs, SweepMatching and SweepLayers may
// then leave out what does not match, though the caller must still check the rest. If one item of a grid has a filter, all must.
func (g *Grid) SetFilter(i int32, f Filter) {
	g.Reserve(i)
	g.items[i].group = g.groups.assign(f)
}
