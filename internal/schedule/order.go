package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// systemOrder gives each system and handler of one [Scene] its position. The handlers of an event run by
// phase (Input, Update and so on), and the position ranks one scene's handlers within a phase.
// Systems stay in the order in which they were added, except as their Before and After options, which name other systems,
// require: a system with Before moves earlier and one with After moves later, as far as needed.
//
// This file has the full topological sort. order_incremental.go avoids a sort for each added system.
type systemOrder struct {
	scene      *Scene
	state      orderState
	positions  int    // how many positions have been given out, which is the next free one
	lastSearch uint64 // the number of inCycle's latest search, with which that search marks the systems that it visits
}

type orderState uint8

const (
	orderUnchecked orderState = iota // the positions may be stale, and the constraints may be contradictory
	sortPending                      // a valid order exists, and the runtime will sort before the next event
	orderSorted                      // the positions are current
)

// sortItem is a node of the graph that is sorted. It is either a system, with all its handlers that have
// no Before or After of their own, or a single handler that has one.
type sortItem struct {
	system        *System
	singleHandler bool // the item is one handler, and not the system as a whole
	subs          []*subscription
	before, after []string // the names of the systems that the item must precede and follow

	index int // in the order added
	// priority decides which of the ready items goes next, lowest first. It starts as index,
	// and falls to the priority of any item that this one names in a Before.
	priority             int
	predecessors         []*sortItem
	successors           []*sortItem
	beforePredecessors   []*sortItem // the predecessors that named this item in a Before
	unsortedPredecessors int         // how many predecessors have not been sorted yet
}

// sort brings the positions up to date and reattaches the scene's handlers, or returns why no order is valid.
func (o *systemOrder) sort() error {
	if o.state == orderSorted {
		return nil
	}
	var items []*sortItem
	bySystem := map[*System][]*sortItem{}
	o.scene.eachSystem(func(sys *System) {
		sys.node, bySystem[sys] = orderNode{}, sortItemsOf(sys)
		items = append(items, bySystem[sys]...)
	})
	for i, item := range items {
		item.index, item.priority = i, i
		if err := o.addConstraints(item, func(sys *System) []*sortItem { return bySystem[sys] }); err != nil {
			return err
		}
	}
	for _, item := range items {
		item.sharePriority()
	}
	sorted := topologicalSort(items)
	if len(sorted) < len(items) {
		return cycleError(items)
	}
	for position, item := range sorted {
		if !item.singleHandler {
			item.system.position = position
		}
		for _, sub := range item.subs {
			sub.position = position
		}
	}
	o.state, o.positions = orderSorted, len(sorted)
	o.scene.eachSystem((*System).syncHandlers)
	return nil
}

// sortItemsOf returns a new item for the system, followed by one for each handler with a Before or After of its own.
func sortItemsOf(sys *System) []*sortItem {
	whole := &sortItem{system: sys, before: sys.options.Before, after: sys.options.After}
	items := []*sortItem{whole}
	for _, sub := range sys.subs {
		item := whole
		if sub.hasConstraints() {
			item = &sortItem{system: sys, singleHandler: true, before: slices.Concat(whole.before, sub.before), after: slices.Concat(whole.after, sub.after)}
			items = append(items, item)
		}
		item.subs = append(item.subs, sub)
	}
	return items
}

// addConstraints adds edges between an item and the items of each system that its Before and After name.
// It also adds them to the coarser graph of whole systems, which inCycle searches.
func (o *systemOrder) addConstraints(item *sortItem, itemsOf func(*System) []*sortItem) error {
	if item.system.inSetup { // insert adds its constraints when its Setup returns
		return nil
	}
	for i, name := range slices.Concat(item.before, item.after) {
		target, before := o.scene.System(name), i < len(item.before)
		if target == nil {
			return fmt.Errorf("%q is ordered against an %w", cmp.Or(item.system.Name(), "Populate"), o.scene.unknownSystem(name))
		}
		if target.node.referenced = true; before {
			linkSystems(item.system, target)
		} else {
			linkSystems(target, item.system)
		}
		for _, other := range itemsOf(target) {
			if err := item.addEdge(other, before); err != nil {
				return err
			}
		}
	}
	return nil
}

// addEdge puts an item before or after another. It adds nothing if their phases already give that order
// for all the events that they share, and fails if their phases contradict it.
func (item *sortItem) addEdge(other *sortItem, before bool) error {
	first, second := item, other
	if !before {
		first, second = other, item
	}
	// For some event that both handle, first's handler is in the same phase as second's, or in an earlier one.
	var samePhase, earlierPhase bool
	for _, a := range first.subs {
		for _, b := range second.subs {
			switch {
			case !a.handler.SameTopic(b.handler):
			case a.phase > b.phase:
				return fmt.Errorf("%w: %q must run before %q, but its handler is in phase %s, which comes after %s",
					ErrOrder, first.system.Name(), second.system.Name(), PhaseName(a.phase), PhaseName(b.phase))
			case a.phase == b.phase:
				samePhase = true
			default:
				earlierPhase = true
			}
		}
	}
	// Items that share no event still get an edge, unless both are single handlers.
	// With A before B and B before C, A then precedes C even if B handles none of their events.
	if samePhase || !earlierPhase && (!first.singleHandler || !second.singleHandler) {
		first.successors, second.predecessors = append(first.successors, second), append(second.predecessors, first)
		second.unsortedPredecessors++
		if before {
			second.beforePredecessors = append(second.beforePredecessors, first)
		}
	}
	return nil
}

// sharePriority passes an item's priority on to the items that asked to run before it.
// A Before thus moves its own system earlier, and does not delay the system that it names.
func (item *sortItem) sharePriority() {
	for _, earlier := range item.beforePredecessors {
		if earlier.priority > item.priority {
			earlier.priority = item.priority
			earlier.sharePriority()
		}
	}
}

// topologicalSort is Kahn's algorithm, taking the ready item with the lowest priority and then the lowest index.
// The result lacks the items that are in a cycle or come after one.
func topologicalSort(items []*sortItem) (sorted []*sortItem) {
	descending := func(a, b *sortItem) int { return cmp.Or(b.priority-a.priority, b.index-a.index) }
	// ready is kept in descending order, so that the next item is taken from its end.
	ready := slices.DeleteFunc(slices.Clone(items), (*sortItem).isWaiting)
	slices.SortFunc(ready, descending)
	for len(ready) > 0 {
		item := ready[len(ready)-1]
		ready, sorted = ready[:len(ready)-1], append(sorted, item)
		for _, next := range item.successors {
			if next.unsortedPredecessors--; next.unsortedPredecessors == 0 {
				i, _ := slices.BinarySearchFunc(ready, next, descending)
				ready = slices.Insert(ready, i, next)
			}
		}
	}
	return sorted
}

func (item *sortItem) isWaiting() bool { return item.unsortedPredecessors > 0 }

// cycleError names one cycle among the items that topologicalSort left waiting.
// Each of them has a waiting predecessor, so following those must come back to an item already seen.
func cycleError(items []*sortItem) error {
	var path []*sortItem
	item := items[slices.IndexFunc(items, (*sortItem).isWaiting)]
	for !slices.Contains(path, item) {
		path = append(path, item)
		item = item.predecessors[slices.IndexFunc(item.predecessors, (*sortItem).isWaiting)]
	}
	var names []string
	for _, item := range append(path[slices.Index(path, item):], item) {
		names = append(names, fmt.Sprintf("%q", item.system.Name()))
	}
	return fmt.Errorf("%w: a cycle runs %s", ErrOrder, strings.Join(names, " after "))
}
