package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/diorama/diorama/internal/suggest"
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
	if s.ordered {
		return nil
	}
	steps, byMember := s.steps()
	s.constrained = false
	for _, st := range steps {
		for i, name := range slices.Concat(st.before, st.after) {
			s.constrained = true
			other := s.byName[name]
			if other == nil {
				return fmt.Errorf("%q is ordered against an %w", cmp.Or(st.member.Name(), "Populate"), s.Unknown(name))
			}
			for _, o := range byMember[other] {
				if err := st.constrain(o, i < len(st.before)); err != nil {
					return err
				}
			}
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
	s.ordered, s.places = true, len(sorted)
	s.sync()
	return nil
}

func (s *Scene) steps() (steps []*step, byMember map[*Member][]*step) {
	byMember = map[*Member][]*step{}
	add := func(st *step) *step {
		st.added, st.priority = len(steps), len(steps)
		steps, byMember[st.member] = append(steps, st), append(byMember[st.member], st)
		return st
	}
	s.each(func(m *Member) {
		system := add(&step{member: m, before: m.options.Before, after: m.options.After})
		for _, sub := range m.subs {
			st := system
			if len(sub.before)+len(sub.after) > 0 {
				st = add(&step{member: m, own: true,
					before: slices.Concat(st.before, sub.before), after: slices.Concat(st.after, sub.after)})
			}
			st.subs = append(st.subs, sub)
		}
	})
	return steps, byMember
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
