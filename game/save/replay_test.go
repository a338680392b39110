package save_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

func record(tb testing.TB, g *game.Game, play func(), opts ...save.Option) []byte {
	tb.Helper()
	var file bytes.Buffer
	r, err := save.Record(&file, g, opts...)
	must.OK(tb, err)
	play()
	must.OK(tb, r.Stop(), r.Stop())
	return file.Bytes()
}

func replay(file []byte, g *game.Game, opts ...save.Option) error {
	return save.Replay(bytes.NewReader(file), g, opts...)
}

// stepWithInput runs ticks, and posts a Shout before every seventh.
func stepWithInput(tb testing.TB, g *game.Game, ticks int) {
	for i := range ticks {
		if i%7 == 0 {
			must.OK(tb, eventbus.Post(g.EventBus(), Shout{[]string{"open", "sesame"}}))
		}
		must.OK(tb, g.Step(1))
	}
}

func TestAReplayEndsWhereTheGameDid(t *testing.T) {
	for name, play := range map[string]func(*testing.T, *game.Game){
		"no tick":                              func(*testing.T, *game.Game) {},
		"input, and events that handlers post": func(t *testing.T, g *game.Game) { stepWithInput(t, g, 148) },
		"input from another goroutine": func(t *testing.T, g *game.Game) {
			var posting sync.WaitGroup
			posting.Go(func() {
				for range 300 {
					_ = eventbus.Post(g.EventBus(), Shout{[]string{"hey"}}) // the queue has room for all
				}
			})
			must.OK(t, g.Step(100))
			posting.Wait()
		},
		"events that wait at the end": func(t *testing.T, g *game.Game) {
			stepWithInput(t, g, 1)
			must.OK(t, eventbus.Post(g.EventBus(), Shout{[]string{"late"}}), postFromHandler(g, Echo{1}))
		},
		"changes between ticks": func(t *testing.T, g *game.Game) {
			g.Do(func() { add(t, g, Marker{}) })
			stepWithInput(t, g, 5)
			add(t, g, Marker{})
		},
		"a restore and a load": func(t *testing.T, g *game.Game) {
			snapshot, err := g.Snapshot()
			stepWithInput(t, g, 20)
			must.OK(t, err, g.Restore(snapshot), g.Step(5), load(saved(t, started(9)), g), g.Step(30))
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, replayed := started(5), sample(1)
			must.OK(t, g.Step(3))
			must.OK(t, replay(record(t, g, func() { play(t, g) }), replayed))
			sameFuture(t, g, replayed, 10)
		})
	}
}

// gameWithRule returns a game with one entity, and a rule that runs on each tick.
func gameWithRule(t *testing.T, rule func(c *system.Context, tick uint64, bag *Bag)) *game.Game {
	g := gameWithScenes(t, []string{"s"})
	id := add(t, g, Bag{Items: []int32{0, 0}}, entity.Name("purse"))
	must.OK(t, g.AddSystem("s", system.New("rule", func(c *system.Context) error {
		system.On(c, func(Shout) { entity.Get[Bag](c.World(), id).Items[0]++ })
		system.On(c, func(e system.Computation) { rule(c, e.Tick, entity.Get[Bag](c.World(), id)) })
		return nil
	})), g.ActivateScene("s"))
	return g
}

func noRule(*system.Context, uint64, *Bag) {}

// fromTick returns a rule that applies change on the tick first and on each later one.
func fromTick(first uint64, change func(*system.Context, *Bag)) func(*system.Context, uint64, *Bag) {
	return func(c *system.Context, tick uint64, bag *Bag) {
		if tick >= first {
			change(c, bag)
		}
	}
}

func changeBag(_ *system.Context, bag *Bag) { bag.Items[1] += 5 }

func wantDivergence(t *testing.T, err error, tick uint64, differences ...string) {
	t.Helper()
	d, ok := errors.AsType[*save.Divergence](err)
	if !ok || d.Tick != tick || !slices.Equal(differenceTexts(d.Differences), differences) {
		t.Errorf("got %v\nwant a divergence at tick %d with %q", err, tick, differences)
	}
}

func TestADivergenceIsFoundAtItsFirstTick(t *testing.T) {
	const where = `entity "purse" (1v1): save_test.Bag.Items[1] is 0, against 5`
	g, other := gameWithRule(t, noRule), gameWithRule(t, noRule)
	plain := record(t, g, func() { stepWithInput(t, g, 100) })
	detailed := record(t, other, func() { stepWithInput(t, other, 100) }, save.Detailed())
	wantDivergence(t, replay(plain, gameWithRule(t, fromTick(73, changeBag))), 73)
	wantDivergence(t, replay(detailed, gameWithRule(t, fromTick(73, changeBag))), 73, where)

	t.Run("and in a plain recording, by stopping a good run there", func(t *testing.T) {
		good, bad := gameWithRule(t, noRule), gameWithRule(t, fromTick(73, changeBag))
		must.OK(t, replay(plain, good, save.Until(73)), replay(plain, bad, save.Until(73), save.Unchecked()))
		wantDivergence(t, save.Diverge(good, bad, 0), 73, where)
	})
	t.Run("and side by side", func(t *testing.T) {
		good, bad := gameWithRule(t, noRule), gameWithRule(t, fromTick(9, changeBag))
		must.OK(t, load(saved(t, good), bad))
		wantDivergence(t, save.Diverge(good, bad, 50), 9, where)
	})
	t.Run("and when a handler posts more", func(t *testing.T) {
		noisy := gameWithRule(t, fromTick(3, func(c *system.Context, _ *Bag) { c.Fail(eventbus.Post(c.Bus(), Echo{})) }))
		wantDivergence(t, replay(plain, noisy), 4, "posted event: save_test.Echo is absent, against present")
	})
}

func TestAnEventThatAHandlerPostsIsDeliveredOnce(t *testing.T) {
	setUp := func() *game.Game {
		g := gameWithRule(t, fromTick(1, func(c *system.Context, _ *Bag) { c.Fail(eventbus.Post(c.Bus(), Shout{})) }))
		eventbus.Subscribe(g.EventBus(), func(system.Began) { must.OK(t, eventbus.Post(g.EventBus(), Shout{[]string{"early"}})) })
		return g
	}
	g, replayed := setUp(), setUp()
	must.OK(t, replay(record(t, g, func() { must.OK(t, g.Step(10)) }), replayed))
	id, _ := replayed.World().Named("purse")
	if bag, _ := entity.Value[Bag](replayed.World(), id); bag.Items[0] != 19 || replayed.Hash() != g.Hash() {
		t.Errorf("%d were heard, want 19, or the hash differs", bag.Items[0])
	}
}

func TestARecordedFailureHappensAgainUntilItIsFixed(t *testing.T) {
	buggy := fromTick(12, func(c *system.Context, _ *Bag) { c.Fail(errBroken) })
	g := gameWithRule(t, buggy)
	var crashed bytes.Buffer
	r, err := save.Record(&crashed, g)
	must.OK(t, err)
	wantError(t, g.Step(20), errBroken)
	wantError(t, replay(crashed.Bytes(), gameWithRule(t, buggy)), errBroken) // though it was never stopped
	must.OK(t, r.Stop())
	wantError(t, replay(crashed.Bytes(), gameWithRule(t, buggy)), errBroken)
	wantDivergence(t, replay(crashed.Bytes(), gameWithRule(t, noRule)), 12, "the game: failure is present, against absent")
	must.OK(t, replay(crashed.Bytes(), gameWithRule(t, noRule), save.Unchecked()))
}

func TestAReplayDoesNotRepeatWhatDoDid(t *testing.T) {
	calls := 0
	setUp := func() (g *game.Game) {
		g = gameWithRule(t, fromTick(2, func(*system.Context, *Bag) { g.Do(func() { calls++; add(t, g) }) }))
		return g
	}
	g, replayed := setUp(), setUp()
	must.OK(t, replay(record(t, g, func() { must.OK(t, g.Step(4)) }), replayed))
	if calls != 3 || replayed.Hash() != g.Hash() {
		t.Errorf("there were %d calls, want 3, or the hash differs", calls)
	}
}

func TestATruncatedRecordingPlaysAsFarAsItIsWhole(t *testing.T) {
	g, replayed := started(1), sample(1)
	file := record(t, g, func() { stepWithInput(t, g, 130) })
	wantError(t, replay(file[:len(file)-3], replayed), save.ErrTruncated, "after tick 120")
	wantError(t, replay(saved(t, g), replayed), save.ErrMismatch, "a save")
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(b []byte) (int, error) {
	if d.room -= len(b); d.room < 0 {
		return 0, errBroken
	}
	return len(b), nil
}

func TestARecorderThatFailsLeavesTheGameRunning(t *testing.T) {
	g := started(1)
	r, err := save.Record(&fullDisk{100}, g)
	must.OK(t, err, g.Step(100))
	_, err = save.Record(io.Discard, g)
	wantError(t, err, game.ErrBusy)
	wantError(t, r.Stop(), errBroken, "tick 60")
}

func FuzzReplay(f *testing.F) {
	g := started(1)
	file := record(f, g, func() { stepWithInput(f, g, 3) }, save.Detailed())
	data, manifest, err := save.Unpack(file)
	must.OK(f, err)
	f.Add(data, manifest)
	f.Fuzz(func(t *testing.T, data, manifest []byte) {
		g := sample(1)
		if err := replay(save.Pack(file, data, manifest), g); errors.Is(err, game.ErrPanic) {
			t.Fatal(err)
		}
		must.OK(t, load(saved(t, g), sample(1)))
	})
}
