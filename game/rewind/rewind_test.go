package rewind_test

import (
	"errors"
	"runtime"
	"testing"
	"weak"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/rewind"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

// marked returns a history of five moments, after running some ticks with a mark for each.
func marked(t *testing.T, ticks int) (*game.Game, *rewind.History) {
	t.Helper()
	g := gametest.New()
	h, err := rewind.New(g, 5)
	must.OK(t, err)
	for range ticks {
		must.OK(t, g.Step(1), h.Mark())
	}
	return g, h
}

func TestGoingBack(t *testing.T) {
	for name, c := range map[string]struct{ marks, back, tick, left int }{
		"with no moment, it does nothing":        {0, 1, 1, 0},
		"by none, it returns to the latest mark": {3, 0, 3, 3},
		"by some":                                {4, 2, 2, 2},
		"it stops at the oldest":                 {3, 100, 1, 1},
		"a full history has lost the oldest":     {13, 100, 9, 1},
	} {
		t.Run(name, func(t *testing.T) {
			g, h := marked(t, c.marks)
			must.OK(t, g.Step(1), h.Back(c.back))
			gametest.Equal(t, g, "tick, moments", [2]int{c.tick, c.left}, [2]int{int(g.Engine().Tick()), h.Len()})
		})
	}
}

func TestNewMarksFollowTheMomentGoneBackTo(t *testing.T) {
	g, h := marked(t, 7)
	must.OK(t, h.Back(2), g.Step(10), h.Mark(), h.Back(2))
	gametest.Equal(t, g, "tick", 4, int(g.Engine().Tick()))
}

func TestAnotherRestoreEmptiesIt(t *testing.T) {
	g, h := marked(t, 3)
	now, err := g.Snapshot()
	must.OK(t, err, g.Restore(now))
	gametest.Equal(t, g, "moments", 0, h.Len())
}

func TestTheGameDoesNotKeepADroppedHistory(t *testing.T) {
	g, h := marked(t, 3)
	dropped := weak.Make(h)
	runtime.GC()
	gametest.Equal(t, g, "collected", true, dropped.Value() == nil)
	now, err := g.Snapshot()
	must.OK(t, err, g.Restore(now), g.Restore(now))
}

func TestRefusalsLoseNoMoment(t *testing.T) {
	g, h := marked(t, 9)
	var mark, back error
	eventbus.Subscribe(g.EventBus(), func(system.Computation) { mark, back = h.Mark(), h.Back(1) })
	must.OK(t, g.Step(1))
	_, none := rewind.New(g, 0)
	_, many := rewind.New(g, rewind.MaxMoments+1)
	_, noGame := rewind.New(nil, 5)
	for i, c := range [][2]error{
		{mark, game.ErrBusy}, {back, game.ErrBusy},
		{h.Back(-1), game.ErrArgument}, {none, game.ErrArgument}, {many, game.ErrArgument}, {noGame, game.ErrArgument},
	} {
		if !errors.Is(c[0], c[1]) {
			t.Errorf("call %d: got %v, want %v", i, c[0], c[1])
		}
	}
	must.OK(t, h.Back(100))
	gametest.Equal(t, g, "the oldest tick", 5, int(g.Engine().Tick()))
}

func TestAFailedTickIsNotMarked(t *testing.T) {
	g, h := marked(t, 3)
	eventbus.Subscribe(g.EventBus(), func(system.Computation) { panic("halfway") })
	if stepErr, markErr := g.Step(1), h.Mark(); stepErr == nil || !errors.Is(markErr, game.ErrPanic) {
		t.Fatalf("Step gave %v, and Mark %v", stepErr, markErr)
	}
	must.OK(t, h.Back(0))
	gametest.Equal(t, g, "tick, moments", [2]int{3, 3}, [2]int{int(g.Engine().Tick()), h.Len()})
}
