package schedule

import "slices"

// orderState is how much is known of a scene's order.
type orderState uint8

const (
	unchecked orderState = iota
	possible             // some order satisfies it, and the host will find that before the next event
	placed               // the handlers' ranks are current
)

// admit fits a member that has just started into the order. With strict, it fails unless there is one.
//
// Ordering takes time for every system of the scene. So that a run of additions is
// not quadratic, each is checked against its neighbours alone, and one ordering follows them all.
func (s *Scene) admit(m *Member, strict bool) error {
	switch {
	case m.named: // by a system that its own Setup added
		s.order = unchecked
	case !m.options.constrains() && !slices.ContainsFunc(m.subs, (*subscription).constrains):
	case !strict || s.order == unchecked || !s.fits(m):
		s.order = unchecked
	case s.order == placed:
		s.order, s.host.unplaced = possible, append(s.host.unplaced, s)
		s.host.Hub().BeforeNextEvent(s.host.place)
	}
	if strict && s.order == unchecked {
		return s.Order()
	}
	return nil
}

// fits reports whether a member that none names surely leaves the order possible.
func (s *Scene) fits(m *Member) bool {
	follows := false
	for _, st := range m.steps() {
		if follows = follows || len(st.after) > 0; s.link(st, (*Member).steps) != nil {
			return false
		}
	}
	return !follows && !m.named || !s.host.inCycle(m)
}

// constraints is a member's node in its scene's graph of Before and After.
type constraints struct {
	named      bool         // by a Before or an After
	neighbours [2][]*Member // by direction: those that may have to follow it, and to precede it
	visited    [2]uint64    // by direction: the last search for a cycle that met it
}

// The directions in the graph.
const (
	later = iota
	earlier
)

func (m *Member) precede(other *Member) {
	m.neighbours[later] = append(m.neighbours[later], other)
	other.neighbours[earlier] = append(other.neighbours[earlier], m)
}

// inCycle reports whether a member's constraints lead back to it. It searches in both directions by turns,
// and stops when either ends, so that adding to one end of a long chain does not walk the chain.
func (h *Host) inCycle(m *Member) bool {
	h.searches++
	var stacks [2][][]*Member // by direction: the lists of neighbours that have not been visited
	for direction := range stacks {
		stacks[direction] = [][]*Member{m.neighbours[direction]}
	}
	for direction := later; len(stacks[direction]) > 0; direction = 1 - direction {
		stack := stacks[direction]
		top := &stack[len(stack)-1]
		if len(*top) == 0 {
			stacks[direction] = stack[:len(stack)-1]
			continue
		}
		next := (*top)[0]
		if *top = (*top)[1:]; next == m {
			return true
		}
		if next.visited[direction] != h.searches {
			next.visited[direction], stacks[direction] = h.searches, append(stack, next.neighbours[direction])
		}
	}
	return false
}

// place orders the scenes for which admit has put that off.
func (h *Host) place() {
	for _, s := range h.unplaced {
		_ = s.Order() // what has made it impossible since has been reported, or will be on activation
	}
	h.unplaced = nil
}
