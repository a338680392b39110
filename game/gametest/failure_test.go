package gametest_test

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// These four return a test that uses the kit in one way.

func caseWithCheck(check func(*testing.T, *game.Game)) func(*testing.T) {
	return func(t *testing.T) { gametest.Run(t, []gametest.Case{{Setup: sea(), Ticks: 2, Check: check}}) }
}

func caseWithPart(part gametest.Part) func(*testing.T) {
	return func(t *testing.T) { gametest.Run(t, []gametest.Case{{Setup: sea(part), Ticks: 2}}) }
}

func scriptTest(src string) func(*testing.T) {
	return func(t *testing.T) {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "a.yml"), []byte(src), 0o600); err != nil {
			t.Fatal(err)
		}
		gametest.RunScripts(t, dir)
	}
}

func oldSaveTest(sprite render.Sprite) func(*testing.T) {
	return func(t *testing.T) { gametest.RunSaves(t, oldSaves(t, sprite), gametest.Case{Setup: drawnSea}) }
}

const noMotion = `entity "ship" has a motion.Velocity, but scene "sea" has no motion system: add motion.System()`

// becalmed returns a test of a ship whose scene has no motion system.
func becalmed(check func(*testing.T, *game.Game)) func(*testing.T) {
	setup := gametest.Scene("sea", gametest.Entity("ship", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}}))
	return func(t *testing.T) { gametest.Run(t, []gametest.Case{{Setup: setup, Ticks: 2, Check: check}}) }
}

func TestAMissingSystemAloneFailsNoTest(t *testing.T) {
	becalmed(func(t *testing.T, g *game.Game) { gametest.Position2d(t, g, "ship", 0, 0) })(t)
}

func damageShip(w *entity.World) {
	ship, _ := w.Named("ship")
	entity.Get[Health](w, ship).Points--
}

type readers struct {
	Health []Health `cache:"read"`
}

// failures are tests that must fail, with what each must print.
var failures = []struct {
	name string
	test func(*testing.T)
	want string
}{
	{"position2d", caseWithCheck(func(t *testing.T, g *game.Game) { gametest.Position2d(t, g, "ship", 2, 0.002) }),
		`tick 2: entity "ship": position: expected [2 0.002], actual [2 0]`},
	{"old_save", oldSaveTest(render.Sprite{Image: "renamed.png"}), "tick 0: drawing: "},
	{"no_saves", func(t *testing.T) { gametest.RunSaves(t, t.TempDir(), gametest.Case{}) }, "no .sav or .save file"},
	{"position3d", caseWithCheck(func(t *testing.T, g *game.Game) { gametest.Position3d(t, g, "flag", 2, 1, 0) }),
		`tick 2: entity "flag": position: expected [2 1 0], actual [2 1 2]`},
	{"nan", caseWithCheck(func(t *testing.T, g *game.Game) {
		entity.Get[transform.Transform2d](g.World(), gametest.Named(t, g, "ship")).Position = mgl32.Vec2{float32(math.NaN()), 0}
		gametest.Position2d(t, g, "ship", 0, 0)
	}), "actual [NaN "},
	{"component", caseWithCheck(func(t *testing.T, g *game.Game) { gametest.Component(t, g, "ship", Health{4}) }),
		`tick 2: entity "ship": Health: expected {Points:4}, actual {Points:3}`},
	{"no_component", caseWithCheck(func(t *testing.T, g *game.Game) { gametest.Component(t, g, "flag", Health{}) }),
		"actual no such component"},
	{"alive", caseWithCheck(func(t *testing.T, g *game.Game) { gametest.Alive(t, g, "ship", false) }),
		`entity "ship": alive: expected false, actual true`},
	{"no_entity", caseWithCheck(func(t *testing.T, g *game.Game) { gametest.Position2d(t, g, "whale", 0, 0) }),
		`entity "whale": alive: expected true, actual false`},
	{"active", caseWithCheck(func(t *testing.T, g *game.Game) { gametest.Active(t, g) }),
		"active scenes: expected [], actual [sea]"},
	{"count", caseWithCheck(func(t *testing.T, g *game.Game) { gametest.Count[Health](t, g, 2, "sea") }),
		`entities with gametest_test.Health in ["sea"]: expected 2, actual 1`},
	{"query", caseWithCheck(func(t *testing.T, g *game.Game) { gametest.Query[Health](t, g, "see") }), `unknown scene "see"`},
	{"state", caseWithCheck(func(t *testing.T, g *game.Game) { gametest.State[Health](t, g, "see") }), `unknown scene "see"`},
	{"missing_system", becalmed(func(t *testing.T, g *game.Game) { gametest.Position2d(t, g, "ship", 2, 0) }), noMotion},
	{"missing_system_own_check", becalmed(func(t *testing.T, _ *game.Game) { t.Fatal("it has not moved") }), noMotion},
	{"missing_system_script", scriptTest(`scenes: [{id: sea}]
entities: [{name: ship, scene: sea, components: {Transform2d: {}, Velocity: {linear: [60, 0]}}}]
steps: [activate: sea, tick: 2, expect: {entity: ship, position: [2, 0]}]`), noMotion},
	{"setup", caseWithPart(gametest.Child("whale", "calf")), `setup: entity "calf": no entity is named "whale"`},
	{"write_through_read", caseWithPart(gametest.System(system.Each("sneak", func(_ system.Computation, r readers) { r.Health[0].Points++ }))),
		`system "sneak"`},
	{"stale_pointer_in_check", caseWithCheck(func(t *testing.T, g *game.Game) {
		health := entity.Get[Health](g.World(), gametest.Named(t, g, "ship"))
		gametest.Step(t, g, 1)
		health.Points++
	}), "gametest_test.Health was written through a pointer"},
	{"system_changes_render", caseWithPart(gametest.System(system.New("painter", func(c *system.Context) error {
		system.On(c, func(system.Render) { damageShip(c.World()) })
		return nil
	}))), `system "painter"`},
	{"subscriber_changes_render", caseWithPart(func(g *game.Game, _ string) error {
		eventbus.Subscribe(g.EventBus(), func(system.Render) { damageShip(g.World()) })
		return nil
	}), "tick 1: a Render handler changed the simulation"},
	{"no_cases", func(t *testing.T) { gametest.Run(t, nil) }, "no cases"},
	{"script", scriptTest("entities: [{name: a}]\nsteps: [tick: 3, expect: {entity: a, layer: 1}]"),
		`a.yml:2: tick 3: entity "a": layer: expected 1, actual 0`},
	{"no_golden_image", scriptTest("steps: [screenshot: a.png]"), "DIORAMA_UPDATE_GOLDEN=1"},
	{"idle_script", scriptTest("steps: [tick: 1]"), "the script expects nothing"},
	{"no_scripts", func(t *testing.T) { gametest.RunScripts(t, t.TempDir()) }, "no .yaml or .yml file"},
	{"no_folder", func(t *testing.T) { gametest.RunScripts(t, "nowhere") }, "reading nowhere"},
}

// TestFailuresAppear runs the failures in a second process and reads its report.
func TestFailuresAppear(t *testing.T) {
	const child = "GAMETEST_RUN_FAILURES"
	if os.Getenv(child) != "" {
		for _, f := range failures {
			t.Run(f.name, f.test)
		}
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run=^TestFailuresAppear$")
	cmd.Env = append(os.Environ(), child+"=1", gametest.UpdateVariable+"=", "TMPDIR="+t.TempDir())
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		t.Fatalf("the failures ended with %v:\n%s", err, out)
	}
	for _, f := range failures {
		_, report, failed := strings.Cut(string(out), "--- FAIL: TestFailuresAppear/"+f.name+" ")
		report, _, _ = strings.Cut(report, "\n    --- FAIL")
		if !failed || !strings.Contains(report, f.want) || !strings.Contains(report, " failure_test.go:") {
			t.Errorf("%s: want a failure at the caller's line with %q, got %q", f.name, f.want, report)
		}
	}
}
