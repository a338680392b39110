package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/diorama/diorama/internal/base/suggest"
)

// Causes of a failure to order a scene's systems.
var (
	ErrNoSystem = errors.New("unknown system")
	ErrOrder    = errors.New("systems cannot be ordered")
)

// PhaseName names a phase that exists.
func PhaseName(phase int) string {
	return [...]string{"Input", "Update", "Move", "Propagate", "React"}[phase+1]
}

// step is a place in a scene's order: a system, or a handler with a Before or After of its own.
type step struct {
	member        *Member
	own           bool
	subs          []*subscription
	before, after []string

	added    int
	priority int     // added, or less if it has to come before an earlier step
	earlier  []*step // those that must precede it
	later    []*step
	pulled   []*step // those that asked to precede it
	waiting  int
}

// Unknown returns the error for a name that none of the scene's systems has.
func (s *Scene) Unknown(name string) error {
	names := make([]string, len(s.members))
	for i, m := range s.members {
		names[i] = m.Name()
	}
	return fmt.Errorf("%w %q%s", ErrNoSystem, name, suggest.Hint(name, names))
}

// Order gives each handler its place. Systems stay in the order added, except
// that one with Before moves up and one with After moves down, as far as needed.
func (s *Scene) Order() error {
	if s.order == placed {
		return nil
	}
	var steps []*step
	byMember := map[*Member][]*step{}
	s.each(func(m *Member) {
		m.constraints, byMember[m] = constraints{}, m.steps()
		steps = append(steps, byMember[m]...)
	})
	for i, st := range steps {
		st.added, st.priority = i, i
		if err := s.link(st, func(m *Member) []*step { return byMember[m] }); err != nil {
			return err
		}
	}
	for _, st := range steps {
		st.pull()
	}
	sorted := sortSteps(steps)
	if len(sorted) < len(steps) {
		return cycleIn(steps)
	}
	for place, st := range sorted {
		if !st.own {
			st.member.place = place
		}
		for _, sub := range st.subs {
			sub.place = place
		}
	}
	s.order, s.places = placed, len(sorted)
	s.sync()
	return nil
}

// steps returns the member's own step, and one for each handler with a Before or After.
func (m *Member) steps() []*step {
	system := &step{member: m, before: m.options.Before, after: m.options.After}
	steps := []*step{system}
	for _, sub := range m.subs {
		st := system
		if sub.constrains() {
			st = &step{member: m, own: true, before: slices.Concat(st.before, sub.before), after: slices.Concat(st.after, sub.after)}
			steps = append(steps, st)
		}
		st.subs = append(st.subs, sub)
	}
	return steps
}

// link constrains a step against the steps of the systems that it names.
func (s *Scene) link(st *step, stepsOf func(*Member) []*step) error {
	if st.member.starting { // admit will
		return nil
	}
	for i, name := range slices.Concat(st.before, st.after) {
		other, before := s.byName[name], i < len(st.before)
		if other == nil {
			return fmt.Errorf("%q is ordered against an %w", cmp.Or(st.member.Name(), "Populate"), s.Unknown(name))
		}
		if other.named = true; before {
			st.member.precede(other)
		} else {
			other.precede(st.member)
		}
		for _, o := range stepsOf(other) {
			if err := st.constrain(o, before); err != nil {
				return err
			}
		}
	}
	return nil
}

// constrain puts st before or after another step, unless their phases already decide.
func (st *step) constrain(other *step, before bool) error {
	first, second := st, other
	if !before {
		first, second = other, st
	}
	var together, apart bool
	for _, a := range first.subs {
		for _, b := range second.subs {
			switch {
			case !a.handler.SameTopic(b.handler):
			case a.phase > b.phase:
				return fmt.Errorf("%w: %q must run before %q, but its handler is in phase %s, which comes after %s",
					ErrOrder, first.member.Name(), second.member.Name(), PhaseName(a.phase), PhaseName(b.phase))
			case a.phase == b.phase:
				together = true
			default:
				apart = true
			}
		}
	}
	// Systems that share no event stay linked, so that the order carries through them.
	if together || !apart && (!first.own || !second.own) {
		first.later, second.earlier = append(first.later, second), append(second.earlier, first)
		second.waiting++
		if before {
			second.pulled = append(second.pulled, first)
		}
	}
	return nil
}

func (st *step) pull() {
	for _, o := range st.pulled {
		if o.priority > st.priority {
			o.priority = st.priority
			o.pull()
		}
	}
}

// sortSteps returns the steps that are not held up by a cycle.
func sortSteps(steps []*step) (sorted []*step) {
	lastFirst := func(a, b *step) int { return cmp.Or(b.priority-a.priority, b.added-a.added) }
	ready := slices.DeleteFunc(slices.Clone(steps), func(st *step) bool { return st.waiting > 0 })
	slices.SortFunc(ready, lastFirst)
	for len(ready) > 0 {
		st := ready[len(ready)-1]
		ready, sorted = ready[:len(ready)-1], append(sorted, st)
		for _, o := range st.later {
			if o.waiting--; o.waiting == 0 {
				i, _ := slices.BinarySearchFunc(ready, o, lastFirst)
				ready = slices.Insert(ready, i, o)
			}
		}
	}
	return sorted
}

// cycleIn names a cycle among the steps that still wait.
func cycleIn(steps []*step) error {
	waits := func(st *step) bool { return st.waiting > 0 }
	var trail []*step
	st := steps[slices.IndexFunc(steps, waits)]
	for !slices.Contains(trail, st) {
		trail = append(trail, st)
		st = st.earlier[slices.IndexFunc(st.earlier, waits)]
	}
	var names []string
	for _, st := range append(trail[slices.Index(trail, st):], st) {
		names = append(names, fmt.Sprintf("%q", st.member.Name()))
	}
	return fmt.Errorf("%w: a cycle runs %s", ErrOrder, strings.Join(names, " after "))
}
