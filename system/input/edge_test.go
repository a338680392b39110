package input_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

func TestOnlyTheFirstTickAfterAPressSeesIt(t *testing.T) {
	r := newFixture(t)
	var pressed, down []bool
	eventbus.Subscribe(r.EventBus(), func(system.Computation) {
		pressed, down = append(pressed, r.controller(r.hero).Pressed("jump")), append(down, r.controller(r.hero).Down("jump"))
	})
	for _, ticks := range []int{0, 0, 3} {
		r.frame(ticks, keys("Space"))
	}
	if !slices.Equal(pressed, []bool{true, false, false}) || !slices.Equal(down, []bool{true, true, true}) {
		t.Errorf("pressed %v, down %v", pressed, down)
	}
	r.expectLog(&r.events, "+jump")
}

func TestEdgesWithinOneTickAllArriveInOrder(t *testing.T) {
	r := newFixture(t)
	for _, report := range []input.Report{keys("Space"), keys(), keys("X"), keys("Space"), keys()} {
		r.frame(0, report)
	}
	r.frame(1, keys())
	r.expectLog(&r.events, "+jump -jump +fire -fire +jump -jump")
	r.expectLog(&r.heroEvents, "+jump -jump +jump -jump +fire -fire")
	if p := r.in.Player(1); !p.Pressed("jump") || !p.Released("jump") || p.Down("jump") {
		t.Errorf("the record is %+v", p)
	}
	if r.frame(1, keys()); *r.in.Player(1) != (input.Record{}) {
		t.Errorf("a tick later it is %+v", r.in.Player(1))
	}
}

func TestAHeldKeyIsReleasedWhenTheFocusOrTheWindowGoes(t *testing.T) {
	r := newFixture(t)
	r.frame(1, keys("D"))
	r.frame(1, input.Report{})
	r.frame(1, keys("D"))
	r.must(r.feed.Close(), r.Step(1))
	r.expectLog(&r.events, "+right -right +right -right")
}

func TestHoldingEscapeMakesOneTransition(t *testing.T) {
	r := newFixture(t)
	r.must(
		r.AddSystem("play", input.OnPress("Escape", func(*system.Context) error { return r.PushScene("menu") })),
		r.AddSystem("menu", input.OnPress("pause", func(*system.Context) error { return r.PopScene() })))
	var log []string
	eventbus.Subscribe(r.EventBus(), func(scene.Paused) { log = append(log, "open") })
	eventbus.Subscribe(r.EventBus(), func(scene.Resumed) { log = append(log, "close") })
	for _, want := range []string{"open", "close"} {
		for range 10 {
			r.frame(1, keys("Escape"))
		}
		r.frame(1, keys())
		r.expectLog(&log, want)
	}
}

func TestFireReleasedDuringAPauseIsUpOnResume(t *testing.T) {
	r := newFixture(t)
	drawn := 0
	r.must(r.AddSystem("play", system.New("draw", func(c *system.Context) error {
		system.On(c, func(system.Render) { drawn++ })
		return nil
	})))
	r.frame(1, keys("X"))
	r.must(r.PushScene("menu"))
	r.frame(2, keys("Space"))
	r.expectLog(&r.heroEvents, "+fire")
	r.must(r.PopScene())
	r.frame(1, keys("Space"))
	r.expectLog(&r.heroEvents, "-fire")
	if c := r.controller(r.hero); c.Down("fire") || !c.Released("fire") || !c.Down("jump") || c.Pressed("jump") || drawn != 3 {
		t.Errorf("%d frames drawn, and the controller is %+v", drawn, c.Record)
	}
}

func TestALongEnginePauseNeitherOverflowsNorLosesARelease(t *testing.T) {
	for name, busy := range map[string]func(int) input.Report{
		"a fast mouse": func(i int) input.Report { return input.Report{Cursor: mgl32.Vec2{float32(i)}} },
		"a mashed key": func(i int) input.Report { return keys([]input.Control{"Q", "E"}[i%2]) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newFixture(t)
			delivered := 0
			eventbus.Subscribe(r.EventBus(), func(input.Report) { delivered++ })
			r.frame(1, keys("X"))
			r.Engine().Pause()
			for i := range eventbus.MaxPosted + 1 {
				report := busy(i)
				report.Held, report.Wheel = append(report.Held, keys("X").Held...), mgl32.Vec2{1, 0}
				r.frame(1, report)
			}
			end := input.Report{Cursor: mgl32.Vec2{7, 9}}
			r.frame(1, end)
			r.Engine().Resume()
			r.frame(1, end)
			turned := r.in.Wheel[0]
			r.frame(1, end)
			r.expectLog(&r.events, "+fire -fire")
			if turned += r.in.Wheel[0]; delivered > input.MaxReports+2 || r.in.Cursor != end.Cursor || turned != eventbus.MaxPosted+1 {
				t.Errorf("%d reports, cursor %v, wheel %v", delivered, r.in.Cursor, turned)
			}
		})
	}
}

func TestATapBehindManyMovesIsNotLost(t *testing.T) {
	r := newFixture(t)
	for i := range 10 * input.MaxMoves {
		r.frame(0, input.Report{Cursor: mgl32.Vec2{float32(i)}})
	}
	r.frame(0, keys("Space"))
	r.frame(1, keys())
	r.expectLog(&r.events, "+jump -jump")
}

func TestAfterARestoreTheDevicesWin(t *testing.T) {
	r := newFixture(t)
	r.frame(1, keys("D"))
	held, err := r.Snapshot()
	r.frame(1, keys())
	r.must(err, r.Restore(held))
	if !r.in.Player(1).Down("right") {
		t.Error("the snapshot lacks the key")
	}
	r.frame(1, keys())
	r.expectLog(&r.events, "+right -right -right")
}

func TestAKeyHeldThroughARestoreIsNotPressedAgain(t *testing.T) {
	for name, held := range map[string]input.Report{"a key": keys("X"), "a finger": {Touches: []input.Touch{{}}}} {
		for when, reportWaits := range map[string]bool{"": false, ", with a report waiting": true} {
			t.Run(name+when, func(t *testing.T) {
				r := newFixture(t)
				eventbus.Subscribe(r.EventBus(), func(input.ControlPressed) { r.events = append(r.events, "control") })
				r.frame(1, keys("D"))
				then, err := r.Snapshot()
				r.frame(1, held)
				if r.events, r.heroEvents = nil, nil; reportWaits {
					r.frame(0, input.Report{Held: held.Held, Touches: held.Touches, Cursor: mgl32.Vec2{1, 1}})
				}
				r.must(err, r.Restore(then))
				r.frame(1, held)
				r.expectLog(&r.events, "-right")
				r.expectLog(&r.heroEvents, "-right")
				if c := r.controller(r.hero); !c.Down("fire") || c.Pressed("fire") {
					t.Errorf("the controller has %+v", c.Active)
				}
				r.frame(1, keys("Space"))
				r.expectLog(&r.events, "control -fire +jump")
			})
		}
	}
}

func TestNoEdgeIsLostOrDoubledAndPostedEventsAloneRepeatTheGame(t *testing.T) {
	proptest.Check(t, func(rt *rapid.T) {
		live, replay := newFixture(t), newFixture(t)
		posted, hashes := map[uint64][]input.Report{}, map[uint64]uint64{}
		eventbus.Subscribe(live.EventBus(), func(r input.Report) { posted[live.Engine().Tick()] = append(posted[live.Engine().Tick()], r) })
		var want []string
		down := false
		for range rapid.IntRange(1, 40).Draw(rt, "frames") {
			held := rapid.SliceOfDistinct(rapid.SampledFrom([]input.Control{"D", "ArrowRight", "Q"}), rapid.ID).Draw(rt, "held")
			if now := slices.Contains(held, "D") || slices.Contains(held, "ArrowRight"); now != down {
				down, want = now, append(want, map[bool]string{true: "+right", false: "-right"}[now])
			}
			ticks := rapid.IntRange(0, 3).Draw(rt, "ticks")
			if live.frame(ticks, keys(held...)); ticks > 0 {
				hashes[live.Engine().Tick()] = live.Hash()
			}
		}
		live.must(live.Step(1))
		if !slices.Equal(live.events, want) || !slices.Equal(live.heroEvents, want) {
			rt.Fatalf("events %v, acts %v, want %v", live.events, live.heroEvents, want)
		}
		for n := uint64(1); n <= live.Engine().Tick(); n++ {
			post := func() (err error) {
				for _, r := range posted[n] {
					err = errors.Join(err, eventbus.Post(replay.EventBus(), r))
				}
				return err
			}
			before, err := replay.Snapshot()
			replay.must(err, post(), replay.Step(2), replay.Restore(before), post(), replay.Step(1))
			if hash, known := hashes[n]; known && hash != replay.Hash() {
				rt.Fatalf("the replay differs at tick %d", n)
			}
		}
	})
}
