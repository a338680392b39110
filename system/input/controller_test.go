package input_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/input"
)

func TestCodeAndAPlayerFillTheSameActionsAndAxes(t *testing.T) {
	r := newFixture(t)
	bot := r.spawn(0)
	for i, step := range []struct {
		reports []input.Report
		code    func(*input.Controller)
	}{
		{[]input.Report{keys("A")}, func(c *input.Controller) { c.Steer("left", "right", -3) }},
		{nil, func(*input.Controller) {}},
		{[]input.Report{keys("A", "Space"), keys("A")}, func(c *input.Controller) { c.Press("jump"); c.Release("jump") }},
		{[]input.Report{keys()}, func(c *input.Controller) { c.Set("left", float32(math.NaN())) }},
		{nil, func(*input.Controller) {}},
	} {
		for _, report := range step.reports {
			r.frame(0, report)
		}
		step.code(r.controller(bot))
		r.must(r.Step(1))
		if player, code := r.controller(r.hero).Active, r.controller(bot).Active; player != code {
			t.Errorf("step %d: the player has %+v, and code %+v", i, player, code)
		}
	}
	r.expectLog(&r.heroEvents, "+left +jump -jump -left")
}

func TestASwappedRecordMirrorsActionsAndAxes(t *testing.T) {
	r := newFixture(t)
	twin := r.spawn(0)
	r.frame(1, keys("D", "W"))
	c := r.controller(twin)
	c.Next = r.controller(r.hero).Record
	c.Next.Swap("left", "right")
	r.must(r.Step(1))
	if c = r.controller(twin); !c.Pressed("left") || c.Down("right") || (mgl32.Vec2{c.Value("x"), c.Value("y")}) != (mgl32.Vec2{-1, 1}) {
		t.Errorf("the twin has %+v", c.Record)
	}
}

func TestChangingAControllersPlayerReleasesWhatWasHeld(t *testing.T) {
	r := newFixture(t)
	r.frame(1, keys("X"))
	r.controller(r.hero).Player = 0
	r.frame(2, keys("X"))
	r.expectLog(&r.heroEvents, "+fire -fire")
}

func TestEachOfTwoScenesHearsAControllersEdge(t *testing.T) {
	r := newFixture(t)
	r.must(r.AddSystem("menu", input.System()), r.Enter("menu", r.hero), r.ActivateScene("menu"))
	c := r.controller(r.hero)
	c.Player = 0
	c.Press("jump")
	r.must(r.Step(2))
	r.expectLog(&r.heroEvents, "+jump +jump")
}

func TestHundredsOfTapsInATickStillAlternate(t *testing.T) {
	r := newFixture(t)
	c := r.controller(r.hero)
	c.Player = 0
	for range 300 {
		c.Release("jump")
		c.Press("jump")
	}
	r.must(r.Step(1))
	r.expectLog(&r.heroEvents, strings.Repeat("+jump -jump ", 254)+"+jump")
}

func TestAControllerWithNoSuchPlayerFailsTheGame(t *testing.T) {
	r := newFixture(t)
	r.spawn(input.MaxPlayers + 1)
	if err := r.Step(1); !errors.Is(err, input.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	r := newFixture(t)
	bot, held := r.spawn(0), input.Report{Held: append(keys("D", "Space").Held, pad(2, "PadLeftStickUp", 0.7))}
	r.frame(2, held)
	steer := float32(0)
	if n := testing.AllocsPerRun(50, func() {
		steer += 0.02
		r.controller(bot).Steer("left", "right", steer-0.5)
		r.frame(1, held)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSettingAnAxisFailsTheGame(t *testing.T) {
	r := newFixture(t)
	r.controller(r.spawn(0)).Set("x", 0.5)
	if err := r.Step(1); !errors.Is(err, input.ErrInvalid) || !strings.Contains(err.Error(), `Steer("left", "right"`) {
		t.Errorf("got %v", err)
	}
}
