package particles_test

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/lag"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/particles"
)

// deed is an input that has the simulation do something.
type deed struct {
	do func(*yard) `entity:"shared"`
}

// newYardInMatch returns a yard that rolls back by four ticks in every tick. The deeds are done in tick 3.
func newYardInMatch(t *testing.T, predicted, actual func(*yard)) *yard {
	y := newYard(t)
	eventbus.Subscribe(y.EventBus(), func(d deed) { d.do(y) }, eventbus.EveryRun())
	m := lag.Start(y.Game, 4)
	m.Predicted[3] = func() { must.OK(t, eventbus.Post(y.EventBus(), deed{predicted})) }
	m.Real[3] = func() { must.OK(t, eventbus.Post(y.EventBus(), deed{actual})) }
	return y
}

func TestRollbacksDoNotShow(t *testing.T) {
	fountain := particles.Emitter{Rate: 100, Burst: 5, Life: particles.Between(0.1, 1), Speed: particles.Between(10, 100)}
	burst := func(y *yard) { particles.Play(y.c, particles.Burst{Emitter: fountain}) }
	emitter := func(y *yard) { y.add(at(0, 0), fountain) }
	for name, c := range map[string]struct{ predicted, actual func(*yard) }{
		"a burst":                         {burst, burst},
		"a burst that moves":              {burst, func(y *yard) { particles.Play(y.c, particles.Burst{Emitter: fountain, At: vec{9, 9}}) }},
		"an emitter":                      {emitter, emitter},
		"an emitter that gets another ID": {emitter, func(y *yard) { y.add(at(0, 0)); emitter(y) }},
	} {
		t.Run(name, func(t *testing.T) {
			y, plain := newYardInMatch(t, c.predicted, c.actual), newYard(t)
			eventbus.Subscribe(plain.EventBus(), func(d deed) { d.do(plain) })
			for tick := 1; tick < 20; tick++ {
				if tick == 3 {
					must.OK(t, eventbus.Post(plain.EventBus(), deed{c.predicted}))
				}
				got, want := quadsOf(y.frame()), quadsOf(plain.frame())
				if !slices.Equal(got, want) || tick == 5 && len(got) == 0 {
					t.Fatalf("tick %d: %d particles differ from the %d of a game with no rollback", tick, len(got), len(want))
				}
			}
		})
	}
}

func TestAnEmitterWhoseIDWasAnothersStartsAfresh(t *testing.T) {
	pair := shot()
	pair.Burst = 2
	y := newYardInMatch(t, func(y *yard) { y.add(at(0, 0), shot()) }, func(y *yard) { y.add(at(0, 50), pair) })
	var heights []float32
	for _, q := range y.play(12) {
		heights = append(heights, float32(int(centre(q)[1]+0.5)))
	}
	if slices.Sort(heights); !slices.Equal(heights, []float32{0, 50, 50}) { // the first lives out its time
		t.Errorf("particles at the heights %v", heights)
	}
}
