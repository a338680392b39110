package scene_test

import (
	"bytes"
	"cmp"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

type Answer struct{ N int }

func popWith(n int) step {
	return func(g *game.Game) error { return scene.PopWith(g.Stage, Answer{n}) }
}

// newDialogGame returns a game in which "play" is paused under "ask". Every scene logs its answers, and "play" its resuming.
// On tick 2 the steps run, each as a handler of its own.
func newDialogGame(t *testing.T, steps ...step) *game.Game {
	t.Helper()
	g := gametest.New(game.Types(Log{}))
	listen := system.New("listen", func(c *system.Context) error {
		system.On(c, func(e Answer) { logf(c.World(), "%s hears %d", c.Scene(), e.N) })
		system.On(c, func(e scene.Resumed) {
			if e.Scene == c.Scene() {
				logf(c.World(), "%s resumed", e.Scene)
			}
		})
		return nil
	})
	for _, id := range []string{"play", "ask", "sure"} {
		must.OK(t, g.AddScene(scene.New(id, scene.Systems(listen))))
	}
	must.OK(t, g.ActivateScene("play"), g.PushScene("ask"))
	for _, s := range steps {
		eventbus.Subscribe(g.EventBus(), func(e system.Computation) {
			if e.Tick == 2 {
				must.OK(t, s(g))
			}
		})
	}
	return g
}

func TestAResultReachesTheSceneThatResumes(t *testing.T) {
	for name, test := range map[string]struct {
		steps []step
		want  string
	}{
		"one result":               {[]step{popWith(1)}, "play resumed, play hears 1"},
		"the first result wins":    {[]step{popWith(1), popWith(2), pop}, "play resumed, play hears 1"},
		"a plain pop comes first":  {[]step{pop, popWith(2)}, "play resumed"},
		"before the next push":     {[]step{popWith(1), push("ask")}, "play resumed, play hears 1"},
		"only one level resumes":   {[]step{push("sure"), popWith(1)}, "ask resumed, ask hears 1"},
		"after a switch of dialog": {[]step{switchTo("ask", "sure"), popWith(1)}, "play resumed, play hears 1"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newDialogGame(t, test.steps...)
			gametest.Step(t, g, 2)
			checkLog(t, g, test.want)
		})
	}
}

func TestAResultIsHeardOnceWheneverTheGameWasSaved(t *testing.T) {
	for ticks := range 4 {
		g, loaded := newDialogGame(t, popWith(1)), newDialogGame(t, popWith(1))
		gametest.Step(t, g, ticks)
		var file bytes.Buffer
		snapshot := must.Get(g.Snapshot())
		must.OK(t, save.Write(&file, g), save.Read(&file, loaded), g.Step(4), g.Restore(snapshot), g.Step(4), loaded.Step(4))
		gametest.Equal(t, g, "hash", g.Hash(), loaded.Hash())
		checkLog(t, g, "play resumed, play hears 1")
		checkLog(t, loaded, "play resumed, play hears 1")
	}
}

func TestARefusedPopPublishesNoResult(t *testing.T) {
	g := newDialogGame(t)
	eventbus.Subscribe(g.EventBus(), func(system.Render) { must.OK(t, expectError(system.ErrRendering, popWith(1))(g)) })
	undone := system.New("undone", func(*system.Context) error { return cmp.Or(popWith(2)(g), entity.ErrDead) })
	must.OK(t, g.Frame(0), expectError(entity.ErrDead, func(g *game.Game) error { return g.AddSystem("ask", undone) })(g))
	must.OK(t, popWith(3)(g), expectError(scene.ErrState, popWith(4))(g))
	checkLog(t, g, "play resumed, play hears 3")

	g = newDialogGame(t)
	must.OK(t, g.Install(system.New("parallel", func(c *system.Context) error {
		system.On(c, func(system.Computation) { c.Parallel(2, func(int) { c.Fail(popWith(1)(g)) }) })
		return nil
	})))
	must.OK(t, expectError(system.ErrParallel, func(g *game.Game) error { return g.Step(1) })(g))
	checkLog(t, g, "")
}
