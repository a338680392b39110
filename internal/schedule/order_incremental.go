package schedule

import "slices"

// A full sort (order.go) takes time for every system of the scene, so sorting after each addition would make a run of
// additions quadratic. Instead each new system is checked against its neighbours alone, and one sort follows the whole run.

// orderNode is a system's node in the graph of its scene's Before and After constraints.
// The graph ignores phases and events, so a cycle in it means only that a full sort must decide.
type orderNode struct {
	referenced bool         // some Before or After names the system
	edges      [2][]*System // indexed by direction
	visitedBy  [2]uint64    // indexed by direction: the latest search of inCycle that reached the system
}

// The directions of an edge.
const (
	toLater = iota
	toEarlier
)

// linkSystems records that first must run before second.
func linkSystems(first, second *System) {
	first.node.edges[toLater] = append(first.node.edges[toLater], second)
	second.node.edges[toEarlier] = append(second.node.edges[toEarlier], first)
}

// insert updates the order for a newly added system, whose Setup has just subscribed its handlers.
// With check, it fails if the scene's Before and After options name an unknown system or contradict each other.
func (o *systemOrder) insert(sys *System, check bool) error {
	switch {
	case sys.node.referenced: // a system that sys's Setup added names sys in a Before or After
		o.state = orderUnchecked
	case !sys.hasConstraints() && !slices.ContainsFunc(sys.subs, (*subscription).hasConstraints):
		// With no Before or After, the system keeps the position that it was given when added.
	case !check || o.state == orderUnchecked || !o.staysValidWith(sys): // only a full sort can tell
		o.state = orderUnchecked
	case o.state == orderSorted:
		r := o.scene.runtime
		o.state, r.unsorted = sortPending, append(r.unsorted, o.scene)
		r.Dispatcher.BeforeNextEvent(r.sortPendingScenes)
	}
	if check && o.state == orderUnchecked {
		return o.sort()
	}
	return nil
}

// staysValidWith adds the constraints of a new system, which no other system names, to the graph.
// It reports whether a valid order surely still exists. False means only that a full sort must decide.
func (o *systemOrder) staysValidWith(sys *System) bool {
	hasAfter := false
	for _, item := range sortItemsOf(sys) {
		if hasAfter = hasAfter || len(item.after) > 0; o.addConstraints(item, sortItemsOf) != nil {
			return false
		}
	}
	// A cycle needs an edge into the system, which comes from an After or from the system naming itself.
	return !hasAfter && !sys.node.referenced || !o.inCycle(sys)
}

// inCycle reports whether a system's constraints lead back to it. It runs two depth-first searches in turn, one
// in each direction, and stops when either ends. Adding a system at one end of a long chain therefore does not walk the chain.
func (o *systemOrder) inCycle(sys *System) bool {
	o.lastSearch++
	// Each search keeps a stack, whose elements are lists of edges that it has yet to follow.
	stacks := [2][][]*System{toLater: {sys.node.edges[toLater]}, toEarlier: {sys.node.edges[toEarlier]}}
	for direction := toLater; len(stacks[direction]) > 0; direction = 1 - direction {
		stack := stacks[direction]
		top := &stack[len(stack)-1]
		if len(*top) == 0 {
			stacks[direction] = stack[:len(stack)-1]
			continue
		}
		next := (*top)[0]
		if *top = (*top)[1:]; next == sys {
			return true
		}
		if node := &next.node; node.visitedBy[direction] != o.lastSearch {
			node.visitedBy[direction], stacks[direction] = o.lastSearch, append(stack, node.edges[direction])
		}
	}
	return false
}

// sortPendingScenes runs the sorts that insert has put off.
func (r *Runtime) sortPendingScenes() {
	for _, s := range r.unsorted {
		_ = s.order.sort() // a later change that broke the order has reported that, or activation will
	}
	r.unsorted = nil
}
