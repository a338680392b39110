package script_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/motion"
)

// slowWindow runs a game with four ticks to a frame. It returns end after limit frames, or when the game is stopped.
func slowWindow(limit int, end error) script.Option {
	return script.Live(func(g *game.Game) error {
		for ; limit > 0 && !g.TakeStop(); limit-- {
			if err := g.Frame(400 * time.Millisecond); err != nil {
				return err
			}
		}
		return end
	})
}

func TestALiveScriptTakesTurnsWithItsGame(t *testing.T) {
	const text = `{tick_rate: 10, steps: [tick: 3, expect: {event: Computation, count: 3}, tick: 2, expect: {event: Computation, count: 5}]}`
	broken := errors.New("no GPU")
	for name, c := range map[string]struct {
		opts       []script.Option
		met, ticks int
		want       error
	}{
		"to the end":           {[]script.Option{slowWindow(100, nil)}, 2, 5, nil},
		"and lingers, paused":  {[]script.Option{slowWindow(100, nil), script.Linger()}, 2, 5, nil},
		"until it is closed":   {[]script.Option{slowWindow(1, nil)}, 1, 4, script.ErrStopped},
		"until the loop fails": {[]script.Option{slowWindow(1, broken)}, 1, 4, broken},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := script.Play("live", strings.NewReader(text), c.opts...)
			if ticks := int(result.Game.Engine().Tick()); !errors.Is(err, c.want) || result.Met != c.met || ticks != c.ticks {
				t.Errorf("met %d in %d ticks: %v", result.Met, ticks, err)
			}
		})
	}
}

func TestAScriptWithNoTickIsShownOnlyIfItLingers(t *testing.T) {
	for want, more := range map[bool][]script.Option{false: nil, true: {script.Linger()}} {
		shown := false
		show := script.Live(func(g *game.Game) error {
			shown = g.Engine().Paused()
			return nil
		})
		if _, err := script.Play("still", strings.NewReader("steps: []"), append(more, show)...); err != nil || shown != want {
			t.Errorf("shown: %t, want %t: %v", shown, want, err)
		}
	}
}

func TestAScriptPlaysAGameThatIsBuiltInGo(t *testing.T) {
	build := script.Setup(func(g *game.Game) error {
		return errors.Join(g.AddScene(scene.New("cave")), g.AddSystem("cave", motion.System()))
	})
	for text, want := range map[string]string{
		`steps: [activate: cave, expect: {active: [cave]}]`: "<nil>",
		`{entities: [{name: a, components: {Transform2d: {}, Velocity: {}}}], steps: [register: {scene: cave, system: motion, entity: a}]}`: "<nil>",
		`steps: [activate: cafe]`: `did you mean "cave"`,
		`scenes: [{id: cave}]`:    "cave",
		`steps: [hold: {action: Space, ticks: 3}, expect: {event: Released, count: 0}, tick: 1, expect: {event: Released, count: 1}, expect: {event: Computation, count: 4}]`: "<nil>",
		`steps: [hold: {action: Space}]`:            "ticks",
		`steps: [hold: {action: Space, ticks: -1}]`: "want a count",
		`steps: [hold: {action: fly, ticks: 1}]`:    "fly",
	} {
		if _, err := script.Play("built", strings.NewReader(text), build); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
