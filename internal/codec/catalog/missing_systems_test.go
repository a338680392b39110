package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
)

func TestAComponentWithoutItsSystemIsNamedInOneSentence(t *testing.T) {
	type parts = []gametest.Part
	const noMotion = `entity "ship" has a motion.Velocity, but scene "space" has no motion system: add motion.System()`
	ship := func(components ...any) gametest.Part {
		return gametest.Entity("ship", append(components, transform.Transform2d{})...)
	}
	then := func(f func(g *game.Game, ship entity.ID) error) gametest.Part {
		return func(g *game.Game, _ string) error { return f(g, gametest.Named(t, g, "ship")) }
	}
	disable := func(name string) gametest.Part {
		return func(g *game.Game, sceneID string) error { return g.EnableSystem(sceneID, name, false) }
	}
	alsoInDock := func(activate bool) gametest.Part {
		return then(func(g *game.Game, id entity.ID) error {
			must.OK(t, g.AddScene(scene.New("dock", scene.Systems(motion.System()))), g.Enter("dock", id))
			if activate {
				return g.ActivateScene("dock")
			}
			return nil
		})
	}
	moving, withMotion := ship(motion.Velocity{}), gametest.System(motion.System())
	steer := gametest.System(system.Each("steer", func(system.Computation, struct{ V []motion.Velocity }) {}))
	for name, test := range map[string]struct {
		parts parts
		want  string
	}{
		"it has the system":             {parts{withMotion, moving}, ""},
		"no system":                     {parts{moving}, noMotion},
		"only the game's own system":    {parts{steer, moving}, noMotion},
		"one sentence for a system":     {parts{ship(motion.Velocity{}, motion.Gravity{}, motion.MoveTo{})}, noMotion},
		"another active scene has it":   {parts{moving, alsoInDock(true)}, ""},
		"only an inactive scene has it": {parts{moving, alsoInDock(false)}, noMotion},
		"the game moves it":             {parts{ship(motion.Velocity{}, motion.External{})}, ""},
		"collision moves it":            {parts{gametest.System(collision.System()), ship(motion.Velocity{}, collision.Body{}, collision.Collider{})}, ""},
		"a map that is only solid":      {parts{gametest.System(collision.System()), ship(render.Tilemap{})}, ""},
		"a style for descendants":       {parts{ship(render.Opacity{})}, ""},
		"sound plays while disabled":    {parts{gametest.System(sound.System()), disable("sound"), ship(sound.Listener{})}, ""},
		"two systems": {parts{ship(input.Controller{}, motion.Velocity{})},
			noMotion + `; entity "ship" has an input.Controller, but scene "space" has no input system: add input.System()`},
		"a before ui": {parts{ship(ui.Widget{})}, `entity "ship" has a ui.Widget, but scene "space" has no ui system: add ui.System()`},
		"disabled": {parts{withMotion, disable("motion"), moving},
			`entity "ship" has a motion.Velocity, but system "motion" of scene "space" is disabled: call EnableSystem`},
		"deregistered": {parts{withMotion, moving, then(func(g *game.Game, id entity.ID) error { return g.DeregisterEntity("space", "motion", id) })},
			`entity "ship" has a motion.Velocity, but is not registered with system "motion" of scene "space": call RegisterEntity`},
		"no scene": {parts{withMotion, moving, then(func(g *game.Game, id entity.ID) error { return g.Leave("space", id) })},
			`entity "ship" has a motion.Velocity, but is in no scene: put it in one with Enter`},
	} {
		g := game.New()
		must.OK(t, gametest.Scene("space", test.parts...)(g))
		hash := g.Hash()
		if got := strings.Join(catalog.MissingSystemsOf(g.Stage).Of(gametest.Named(t, g, "ship")), "; "); got != test.want || g.Hash() != hash {
			t.Errorf("%s: got %q, want %q and the same hash", name, got, test.want)
		}
	}
}

func TestABuiltInSystemIsKnownUnderAnotherName(t *testing.T) {
	builtIns := []system.System{
		motion.System(), collision.System(), ability.System(), input.System(), sound.System(), light.System(), particles.System(), render.System(),
	}
	for _, left := range builtIns {
		g := game.New()
		must.OK(t, g.AddScene(scene.New("s")))
		for _, s := range builtIns {
			if s.Name() != left.Name() {
				must.OK(t, g.AddSystem("s", system.New("my "+s.Name(), s.Setup)))
			}
		}
		id := must.Get(g.Spawn("s", transform.Transform2d{}, motion.Velocity{}, collision.Collider{}, ability.Abilities{}, input.Controller{},
			sound.Listener{}, light.Light{}, particles.Emitter{}, render.Sprite{}))
		if got := catalog.MissingSystemsOf(g.Stage).Of(id); len(got) != 1 || !strings.HasSuffix(got[0], "add "+left.Name()+".System()") {
			t.Errorf("without %s: got %q", left.Name(), got)
		}
	}
}

func TestAFailureNamesItsOwnEntityFirstAndEachCauseOnce(t *testing.T) {
	g := game.New()
	must.OK(t, gametest.Scene("s", gametest.Entity("", render.Sprite{}), gametest.Entity("", render.Text{}),
		gametest.Entity("raft", motion.Velocity{}), gametest.Entity("ship", motion.Velocity{}))(g))
	missing := catalog.MissingSystemsOf(g.Stage)
	gametest.Equal(t, g, "lines", `
entity "ship" has a motion.Velocity, but scene "s" has no motion system: add motion.System()
entity 1v1 has a render.Sprite, but scene "s" has no render system: add render.System()`, missing.ForFailure(`entity "ship": position`))
	gametest.Equal(t, g, "the second time", "", missing.ForFailure(`entity "ship": layer`))

	for i := range 20 {
		must.OK(t, gametest.Scene(fmt.Sprint(i), gametest.Entity("", input.Controller{}))(g))
	}
	gametest.Equal(t, g, "new lines, of five at most", 3, strings.Count(missing.ForFailure(`"ship"`), "\n"))
}
