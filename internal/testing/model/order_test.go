package model_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// ordering describes a scene's systems, by index: their phases, and their Before and After constraints.
type ordering struct {
	phases  []system.Phase
	options [][]system.Option
	pairs   [][2]int // the first must run before the second
}

func systemName(i int) string { return fmt.Sprint("s", i) }

func anyOrdering(random rng) (o ordering) {
	n := 2 + random.IntN(7)
	for range n {
		phase := pick(random, system.Update, system.Update, system.Update, system.Update, system.Input, system.React)
		o.phases, o.options = append(o.phases, phase), append(o.options, []system.Option{system.In(phase)})
	}
	for range random.IntN(n + 1) {
		a, b := random.IntN(n), random.IntN(n)
		if (a == b || o.phases[a] > o.phases[b]) && !random.oneIn(8) {
			continue
		}
		if o.pairs = append(o.pairs, [2]int{a, b}); random.oneIn(2) {
			o.options[a] = append(o.options[a], system.Before(systemName(b)))
		} else {
			o.options[b] = append(o.options[b], system.After(systemName(a)))
		}
	}
	return o
}

// possible reports whether some order satisfies the phases and the pairs.
func (o ordering) possible() bool {
	pairs := slices.Clone(o.pairs)
	for range o.phases {
		waiting := slices.Clone(pairs)
		pairs = slices.DeleteFunc(pairs, func(p [2]int) bool {
			return o.phases[p[0]] <= o.phases[p[1]] && !slices.ContainsFunc(waiting, func(q [2]int) bool { return q[1] == p[0] })
		})
	}
	return len(pairs) == 0
}

// check reports where an order breaks a pair or the phases, or moves a system without cause.
func (o ordering) check(r *trace, ran []int) {
	if len(ran) != len(o.phases) {
		r.failf("%v ran, of %d systems", ran, len(o.phases))
	}
	constrained := map[int]bool{}
	for _, p := range o.pairs {
		if constrained[p[0]], constrained[p[1]] = true, true; slices.Index(ran, p[0]) > slices.Index(ran, p[1]) {
			r.failf("in %v, %d does not precede %d", ran, p[0], p[1])
		}
	}
	for i, a := range ran {
		for _, b := range ran[i+1:] {
			if o.phases[a] > o.phases[b] || o.phases[a] == o.phases[b] && a > b && !constrained[a] && !constrained[b] {
				r.failf("in %v, %d precedes %d; the phases are %v", ran, a, b, o.phases)
			}
		}
	}
}

func TestOrderFollowsOptionsAndNotHistory(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var r trace
		var ran []int
		random := drawRNG(t)
		o, g := anyOrdering(random), game.New()
		r.must(errors.Join(g.AddScene(scene.New("desert")), g.AddScene(scene.New("menu"))))
		for i, options := range o.options {
			onHandler := random.oneIn(4)
			own, shared := options, []system.Option(nil)
			if !onHandler {
				own, shared = shared, own
			}
			r.must(g.AddSystem("desert", system.New(systemName(i), func(c *system.Context) error {
				system.On(c, func(system.Computation) { ran = append(ran, i) }, own...)
				return nil
			}), shared...))
		}
		before := g.Hash()
		if err := g.ActivateScene("desert"); !o.possible() {
			if !errors.Is(err, scene.ErrOrder) || g.Hash() != before {
				t.Fatalf("the pairs %v in the phases %v gave %v; same hash: %t", o.pairs, o.phases, err, g.Hash() == before)
			}
			return
		} else if err != nil {
			t.Fatal(err)
		}
		r.must(g.Step(1))
		o.check(&r, ran)
		first := ran
		for range 4 {
			name := systemName(random.IntN(len(o.phases)))
			r.must(pick(random,
				func() error {
					return errors.Join(g.EnableSystem("desert", name, false), g.EnableSystem("desert", name, true))
				},
				func() error { return errors.Join(g.SwitchScene("desert", "menu"), g.SwitchScene("menu", "desert")) },
				func() error { return errors.Join(g.PushScene("menu"), g.PopScene()) },
				func() error { return g.RestartScene("desert") },
			)())
			ran = nil
			if r.must(g.Step(1)); !slices.Equal(ran, first) {
				r.failf("the order went from %v to %v", first, ran)
			}
		}
		r.report(t)
	})
}

func TestAnActiveSceneTakesTheSystemsThatAnInactiveOneCouldStartWith(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var r trace
		var ran []int
		random, active := drawRNG(t), game.New()
		r.must(errors.Join(active.AddScene(scene.New("desert")), active.ActivateScene("desert")))
		order := func(g *game.Game) []int {
			ran = nil
			r.must(g.Step(1))
			return ran
		}
		var accepted []func(*game.Game) error
		for range 12 {
			i := len(accepted)
			var options [2][]system.Option // of the system, and of its handler
			options[0] = []system.Option{system.In(pick(random, system.Update, system.Update, system.Update, system.Update, system.React))}
			for range random.IntN(4) {
				to := &options[random.IntN(2)]
				*to = append(*to, pick(random, system.Before, system.After)(systemName(random.IntN(i+1))))
			}
			add := func(g *game.Game) error {
				return g.AddSystem("desert", system.New(systemName(i), func(c *system.Context) error {
					system.On(c, func(system.Computation) { ran = append(ran, i) }, options[1]...)
					return nil
				}), options[0]...)
			}
			inactive := game.New()
			r.must(inactive.AddScene(scene.New("desert")))
			for _, add := range append(slices.Clip(accepted), add) {
				r.must(add(inactive))
			}
			want, got := inactive.ActivateScene("desert"), add(active)
			if errors.Is(want, scene.ErrOrder) != errors.Is(got, scene.ErrOrder) {
				t.Fatalf("adding system %d gave %v, and activating with it %v", i, got, want)
			}
			if got != nil {
				continue
			}
			if accepted = append(accepted, add); random.oneIn(3) {
				if got, want := order(active), order(inactive); !slices.Equal(got, want) {
					r.failf("the order is %v, and should be %v", got, want)
				}
			}
		}
		r.report(t)
	})
}
