package journal_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/internal/testing/lag"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
)

type noise struct {
	By    entity.ID
	Kind  string
	X     float32
	Pitch optional.Float `entity:"unhashed"`
	Tick  uint64
	Path  []float32
}

const delay = 4

// newMatch returns a game with one running scene, whose one system has the given Setup, in a match.
func newMatch(t testing.TB, setup func(*system.Context)) (*game.Game, *lag.Match) {
	g := game.New(game.Seed(1), game.Scenes(scene.New("main", scene.Systems(system.New("test", func(c *system.Context) error {
		setup(c)
		return nil
	})))))
	must.OK(t, g.Err())
	return g, lag.Start(g, delay)
}

func noSystem(*system.Context) {}

func posting[E any](t testing.TB, g *game.Game, events ...E) func() {
	return func() {
		for _, e := range events {
			must.OK(t, eventbus.Post(g.EventBus(), e))
		}
	}
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestWhatIsHeardOfAMispredictedTick(t *testing.T) {
	type timeline map[uint64][]noise
	shot, step, blast := noise{Kind: "shot", By: 1, X: 1}, noise{Kind: "step"}, noise{Kind: "blast"}
	moved := noise{Kind: "shot", By: 1, X: 2, Pitch: optional.Of(1.1), Tick: 9, Path: []float32{3}}
	others := noise{Kind: "shot", By: 2, X: 5}
	for name, c := range map[string]struct {
		predicted, real timeline
		heard           []noise
	}{
		"a right prediction":                      {timeline{10: {shot, step}}, timeline{10: {shot, step}}, []noise{shot, step}},
		"an event that was not predicted":         {nil, timeline{10: {shot}}, []noise{shot}},
		"one that did not happen":                 {timeline{10: {shot}}, nil, []noise{shot}},
		"one more of the same":                    {timeline{10: {shot}}, timeline{10: {shot, shot}}, []noise{shot, shot}},
		"another order":                           {timeline{10: {shot, step}}, timeline{10: {step, shot}}, []noise{shot, step}},
		"other floats":                            {timeline{10: {shot}}, timeline{10: {moved}}, []noise{shot}},
		"another entity":                          {timeline{10: {shot}}, timeline{10: {others}}, []noise{shot}},
		"a later tick":                            {timeline{10: {shot}}, timeline{13: {moved}}, []noise{shot}},
		"a step does not swallow a blast":         {timeline{10: {step}}, timeline{10: {blast}}, []noise{step, blast}},
		"an equal event is matched before a like": {timeline{10: {shot}}, timeline{10: {moved, shot}}, []noise{shot, moved}},
		"the same entity before another":          {timeline{10: {shot}}, timeline{10: {others, moved}}, []noise{shot, others}},
		"just after the re-run":                   {timeline{10: {shot}, 16: {moved}}, timeline{16: {moved}}, []noise{shot}},
		"long after the re-run":                   {timeline{10: {shot}, 25: {moved}}, timeline{25: {moved}}, []noise{shot, moved}},
	} {
		t.Run(name, func(t *testing.T) {
			var everyRun int
			var outside, confirmed, subscribed, subscribedConfirmed, named, namedConfirmed []noise
			into := func(list *[]noise) func(noise) { return func(e noise) { *list = append(*list, e) } }
			g, m := newMatch(t, func(c *system.Context) {
				system.On(c, into(&outside), system.Outside())
				system.On(c, into(&confirmed), system.Confirmed())
			})
			bus := g.EventBus()
			eventbus.Subscribe(bus, func(system.Computation) { everyRun++ }, eventbus.EveryRun())
			eventbus.Subscribe(bus, into(&subscribed))
			eventbus.Subscribe(bus, into(&subscribedConfirmed), eventbus.Confirmed())
			must.OK(t, eventbus.Expose[noise](bus, "noise"))
			defer must.Get(bus.SubscribeNamed("noise", into(&named))).Cancel()
			defer must.Get(bus.SubscribeNamed("noise", into(&namedConfirmed), eventbus.Confirmed())).Cancel()
			var happened []noise
			for tick := range uint64(40) {
				m.Predicted[tick], m.Real[tick] = posting(t, g, c.predicted[tick]...), posting(t, g, c.real[tick]...)
				happened = append(happened, c.real[tick]...)
			}
			must.OK(t, g.Step(40))
			bus.Wait()
			want(t, "heard once", [][]noise{outside, subscribed, named}, slices.Repeat([][]noise{c.heard}, 3))
			want(t, "confirmed", [][]noise{confirmed, subscribedConfirmed, namedConfirmed}, slices.Repeat([][]noise{happened}, 3))
			want(t, "runs of ticks", everyRun, 40+(40-delay)*delay)
		})
	}
}

// A correction of the aim moves the shot that the simulation fires three ticks later, or makes it come a tick sooner.
func TestNinetyTwoShotsAreHeardNinetyTwoTimes(t *testing.T) {
	type aim struct{ X float32 }
	type gun struct {
		X          float32
		Due, Shots int
	}
	g, m := newMatch(t, func(c *system.Context) {
		s := system.State[gun](c)
		system.On(c, func(e aim) {
			s.X, s.Due = e.X, s.Due-1
			must.Get(c.Spawn(aim{c.Rand().Float32()}))
		})
		system.On(c, func(e system.Computation) {
			if s.Due--; s.Due <= 0 && s.Shots < 92 {
				s.Due, s.Shots = 9, s.Shots+1
				system.Emit(c, noise{By: must.Get(c.Spawn(aim{})), X: s.X, Pitch: optional.Of(c.Rand().Float32()), Tick: e.Tick})
			}
		})
	})
	random, heard := rand.New(rand.NewPCG(1, 2)), 0
	eventbus.Subscribe(g.EventBus(), func(noise) { heard++ })
	for tick := range uint64(1000) {
		if random.IntN(3) == 0 {
			[]map[uint64]func(){m.Real, m.Predicted}[random.IntN(2)][tick] = posting(t, g, aim{random.Float32()})
		}
	}
	must.OK(t, g.Step(1000))
	want(t, "shots", heard, 92)
	want(t, "what the journal still holds", gamestate.Of(g.World()).Dispatcher.Journal.Len(), 0)
}

func TestEachTickIsHeardOnce(t *testing.T) {
	var began, computed, confirmed []uint64
	rollbacks, answers := 0, 0
	g, m := newMatch(t, func(c *system.Context) {
		system.On(c, func(e system.Computation) { confirmed = append(confirmed, e.Tick) }, system.Confirmed(), system.Every(2))
		system.On(c, func(system.Restored) { system.Emit(c, noise{}) })
		system.On(c, func(system.Restored) { t.Error("a confirmed handler heard a rollback") }, system.Confirmed())
	})
	eventbus.Subscribe(g.EventBus(), func(e system.Began) { began = append(began, e.Tick) })
	eventbus.Subscribe(g.EventBus(), func(system.Restored) { rollbacks++ })
	eventbus.Subscribe(g.EventBus(), func(noise) { answers++ })
	must.OK(t, g.Step(6))
	eventbus.Subscribe(g.EventBus(), func(e system.Computation) { computed = append(computed, e.Tick) })
	must.OK(t, g.Step(2))
	want(t, "began", began, []uint64{1, 2, 3, 4, 5, 6, 7, 8})
	want(t, "heard by a later subscriber", computed, []uint64{7, 8})
	want(t, "confirmed", confirmed, []uint64{2, 4})
	want(t, "rollbacks, and the simulation's answers to them", []int{rollbacks, answers}, []int{4, 0})
	m.End()
	want(t, "confirmed by the end of the match", confirmed, []uint64{2, 4, 6, 8})
	must.OK(t, g.Step(2))
	want(t, "heard at once afterwards", confirmed, []uint64{2, 4, 6, 8, 10})
}

func TestALocalSystemHearsTheSimulationOnce(t *testing.T) {
	type spark struct{ Kind string }
	var confirmed []string
	g, m := newMatch(t, noSystem)
	must.OK(t, g.Local().Apply(game.Scenes(scene.New("effects", scene.Systems(system.New("sparks", func(c *system.Context) error {
		system.On(c.Simulation(), func(e noise) { must.Get(c.Spawn(spark{e.Kind})) })
		system.On(c.Simulation(), func(e noise) { confirmed = append(confirmed, e.Kind) }, system.Confirmed())
		return nil
	}))))))
	m.Predicted[3], m.Real[3] = posting(t, g, noise{Kind: "step"}, noise{Kind: "shot"}), posting(t, g, noise{Kind: "shot", X: 1}, noise{Kind: "blast"})
	must.OK(t, g.Step(20))
	_, sparks, err := scene.Query[spark](g.Local().Stage)
	must.OK(t, err)
	want(t, "sparks", sparks, []spark{{"step"}, {"shot"}, {"blast"}})
	want(t, "confirmed", confirmed, []string{"shot", "blast"})
}

func TestALateEventIsADeepCopy(t *testing.T) {
	type fire struct{}
	var heard [][]float32
	g, m := newMatch(t, func(c *system.Context) {
		buffer := make([]float32, 1)
		system.On(c, func(fire) {
			buffer[0] = 7
			system.Emit(c, noise{Path: buffer})
			buffer[0] = 0
		})
		system.On(c, func(e noise) { heard = append(heard, e.Path) }, system.Outside())
		system.On(c, func(e noise) { heard = append(heard, e.Path) }, system.Confirmed())
	})
	m.Real[2] = posting(t, g, fire{})
	must.OK(t, g.Step(10))
	want(t, "paths", heard, [][]float32{{7}, {7}})
}

func TestEventsThatReferToMemoryAreToldApart(t *testing.T) {
	type event struct {
		Value  any
		Counts map[string]int
		Asset  *int `entity:"shared"`
	}
	one, two := new(int), new(int)
	endless := []any{nil}
	endless[0] = endless
	for name, c := range map[string]struct {
		first, again func() event
		heard        int
	}{
		"new pointers to like values":  {func() event { return event{Value: &noise{X: 1}} }, func() event { return event{Value: &noise{X: 2}} }, 1},
		"pointers to unlike values":    {func() event { return event{Value: &noise{Kind: "a"}} }, func() event { return event{Value: &noise{}} }, 2},
		"other types":                  {func() event { return event{Value: 1} }, func() event { return event{Value: uint(1)} }, 2},
		"other shared pointers":        {func() event { return event{Asset: one} }, func() event { return event{Asset: two} }, 2},
		"equal maps":                   {func() event { return event{Counts: map[string]int{"a": 1, "b": 2, "c": 3}} }, nil, 1},
		"unequal maps":                 {func() event { return event{Counts: map[string]int{"a": 1}} }, func() event { return event{Counts: map[string]int{"a": 2}} }, 2},
		"a value that contains itself": {func() event { return event{Value: endless} }, nil, 1},
	} {
		t.Run(name, func(t *testing.T) {
			heard := 0
			g, m := newMatch(t, func(ctx *system.Context) {
				system.On(ctx, func(again bool) {
					if again && c.again != nil {
						system.Emit(ctx, c.again())
					} else {
						system.Emit(ctx, c.first())
					}
				})
				system.On(ctx, func(event) { heard++ }, system.Outside())
			})
			m.Predicted[2], m.Real[2] = posting(t, g, false), posting(t, g, true)
			must.OK(t, g.Step(10))
			want(t, "heard", heard, c.heard)
		})
	}
}

func TestARemovedEntityCanBeReadWhenOnlyTheRerunRemovesIt(t *testing.T) {
	type loot struct{ Name string }
	var dropped []string
	g, m := newMatch(t, func(c *system.Context) {
		system.On(c, func(id entity.ID) { c.Fail(c.RemoveEntity(id)) })
		system.OnEntity(c, func(_ entity.Removed, l *loot) { dropped = append(dropped, l.Name) }, system.Outside())
	})
	a, b := must.Get(g.Spawn("main", loot{"a"})), must.Get(g.Spawn("main", loot{"b"}))
	m.Predicted[3], m.Real[3] = posting(t, g, a), posting(t, g, b, a)
	must.OK(t, g.Step(20))
	want(t, "dropped", dropped, []string{"a", "b"})
}

func TestOnBubblingCannotBeOutside(t *testing.T) {
	g := game.New(game.Scenes(scene.New("main", scene.Systems(system.New("test", func(c *system.Context) error {
		system.OnBubbling(c, func(noise, *int) bool { return true }, system.Outside())
		return nil
	})))))
	if !errors.Is(g.Err(), system.ErrOption) {
		t.Errorf("got %v", g.Err())
	}
}

func TestEffectsOfASimulationHandlerAreNotRepeated(t *testing.T) {
	total, sure := settings.NewKey("total", 0), settings.NewKey("sure", 0)
	var g *game.Game
	calls, relayed := 0, 0
	g, m := newMatch(t, func(c *system.Context) {
		system.On(c, func(n int) {
			c.Fail(total.Set(c.World(), total.Get(c.World())+n))
			g.Do(func() { calls++ })
		})
		system.On(c, func(n int) { c.Fail(sure.Set(c.World(), sure.Get(c.World())+n)) }, system.Confirmed())
		system.On(c, func(int) { system.Emit(c, noise{}) }, system.Outside())
		system.On(c, func(noise) { relayed++ }, system.Outside())
	})
	for _, tick := range []uint64{3, 5} {
		m.Predicted[tick], m.Real[tick] = posting(t, g, 10), posting(t, g, 10)
	}
	m.Real[20] = posting(t, g, 1)
	must.OK(t, g.Step(30))
	want(t, "calls of Do, and events that a listener published", []int{calls, relayed}, []int{3, 3})
	want(t, "the settings", []int{total.Get(g.World()), sure.Get(g.World())}, []int{20, 21})
}

func TestUnheardTicksAndLoads(t *testing.T) {
	var heard []string
	g, _ := newMatch(t, noSystem)
	state := gamestate.Of(g.World())
	eventbus.Subscribe(g.EventBus(), func(e system.Began) { heard = append(heard, fmt.Sprint(e.Tick)) })
	eventbus.Subscribe(g.EventBus(), func(e system.Began) { heard = append(heard, fmt.Sprint(e.Tick, "!")) }, eventbus.Confirmed())
	start := must.Get(g.Snapshot())
	state.Driver = nil
	state.Unheard(func() { must.OK(t, g.Step(5)) })
	must.OK(t, g.Step(2))
	state.Confirm(6)
	must.OK(t, g.Restore(start), g.Step(1))
	state.Confirm(99)
	want(t, "heard", heard, []string{"6", "7", "6!", "1", "1!"})
}

func TestAListenerMayEndTheMatchOrCancel(t *testing.T) {
	var heard, once []uint64
	g, m := newMatch(t, noSystem)
	eventbus.Subscribe(g.EventBus(), func(e system.Began) { once = append(once, e.Tick) }, eventbus.Confirmed(), eventbus.Once())
	eventbus.Subscribe(g.EventBus(), func(e system.Began) {
		if heard = append(heard, e.Tick); e.Tick == 2 {
			m.End()
		}
	}, eventbus.Confirmed())
	must.OK(t, g.Step(8))
	want(t, "heard", heard, []uint64{1, 2, 3, 4, 5, 6, 7, 8})
	want(t, "heard by Once", once, []uint64{1})
}

func TestAPanicInALateEventFailsTheGame(t *testing.T) {
	g, m := newMatch(t, func(c *system.Context) { system.On(c, func(int) { panic("late") }, system.Outside()) })
	m.Real[2] = posting(t, g, 1)
	if failure := new(game.Failure); !errors.As(g.Step(10), &failure) || failure.System != "test" {
		t.Errorf("got %v", g.Err())
	}
}

// busyMatch returns a match in which each tick has n events that drift in every re-run.
func busyMatch(t testing.TB, n int, opts ...eventbus.Option) *game.Game {
	drift := float32(0)
	g, _ := newMatch(t, func(c *system.Context) {
		system.On(c, func(system.Computation) {
			drift++
			for i := range n {
				system.Emit(c, noise{By: entity.ID(i), Kind: "step", X: drift})
			}
		})
	})
	eventbus.Subscribe(g.EventBus(), func(noise) {}, opts...)
	must.OK(t, g.Step(20))
	return g
}

func TestASteadyJournalAllocatesNothing(t *testing.T) {
	allocs := func(opts ...eventbus.Option) float64 {
		g := busyMatch(t, 100, opts...)
		return testing.AllocsPerRun(50, func() { must.OK(t, g.Step(1)) })
	}
	plain := allocs(eventbus.EveryRun())
	want(t, "allocations", []float64{allocs(), allocs(eventbus.Confirmed())}, []float64{plain, plain})
}

func BenchmarkDriftingEvents(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		for name, opts := range map[string][]eventbus.Option{"every run": {eventbus.EveryRun()}, "once": nil, "confirmed": {eventbus.Confirmed()}} {
			b.Run(fmt.Sprint(n, "/", name), func(b *testing.B) {
				g := busyMatch(b, n, opts...)
				for b.Loop() {
					must.OK(b, g.Step(1))
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n*(delay+1)), "ns/event")
			})
		}
	}
}
