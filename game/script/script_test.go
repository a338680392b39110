package script_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

type (
	Life    struct{ Points, MaxPoints int }
	Follow  struct{ Target entity.ID }
	Bag     struct{ Coins []int }
	Frozen  struct{}
	Tally   struct{ Hits int }
	Restart struct{ Scene string }
	Fire    struct{}
	Crash   struct{}
	Hit     struct {
		Who    entity.ID
		Damage int
	}
)

func rules() system.System {
	return system.New("rules", func(c *system.Context) error {
		check := func(err error) {
			if err != nil {
				c.Fail(err)
			}
		}
		system.On(c, func(e Hit) {
			entity.Get[Life](c.World(), e.Who).Points -= e.Damage
			entity.Resource[Tally](c.World()).Hits++
		})
		system.On(c, func(e Restart) { check(scene.StageOf(c).RestartScene(e.Scene)) })
		system.On(c, func(Crash) { c.Fail(errors.New("out of sand")) })
		system.On(c, func(Fire) {
			_, err := c.Spawn(entity.Name("bullet"), transform.Transform2d{})
			check(err)
		})
		return nil
	})
}

// spend has a cache of Bag. No option names Bag, so scripts know it only because the game does.
func spend() system.System {
	return system.Each("spend", func(_ system.Computation, b struct{ Bag []Bag }) {
		for _, bag := range b.Bag {
			bag.Coins[0]--
		}
	})
}

func options() []script.Option {
	return []script.Option{
		script.System(rules), script.System(spend),
		script.Component[Life]("Life"), script.Component[Follow]("Follow"), script.Component[Frozen]("Frozen"),
		script.Resource[Tally]("Tally"),
		script.Event[Hit]("Hit"), script.Event[Restart]("Restart"), script.Event[Fire]("Fire"), script.Event[Crash]("Crash"),
		script.Step("freeze", func(g *game.Game, id entity.ID) error { return entity.Set(g.World(), id, Frozen{}) }),
	}
}

func play(src string, opts ...script.Option) (script.Result, error) {
	return script.Play("s.yaml", strings.NewReader(src), append(options(), opts...)...)
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestScripts(t *testing.T) { gametest.RunScripts(t, "testdata", options()...) }

func TestScriptsWithoutTheAudit(t *testing.T) {
	for _, name := range []string{"entities", "events", "restart", "steps"} {
		if result, err := script.PlayFile("testdata/"+name+".yaml", options()...); err != nil || result.Met == 0 {
			t.Errorf("%s: %d met, error %v", name, result.Met, err)
		}
	}
}

func TestTheManualsExampleHolds(t *testing.T) {
	page, err := os.ReadFile("../../docs/scripts.md")
	if err != nil {
		t.Fatal(err)
	}
	_, src, _ := strings.Cut(string(page), "```yaml")
	src, _, _ = strings.Cut(src, "```")
	if result, err := script.Play("scripts.md", strings.NewReader(src)); err != nil || result.Met == 0 {
		t.Errorf("%d met, error %v", result.Met, err)
	}
}

func TestTheSeedIsFixedUnlessGiven(t *testing.T) {
	uuidWith := func(seed string) string {
		result, err := play(seed + "\nentities: [{name: a}]")
		if err != nil {
			t.Fatal(err)
		}
		return result.Game.World().UUID(gametest.Named(t, result.Game, "a")).String()
	}
	if first, again, other := uuidWith(""), uuidWith(""), uuidWith("seed: 18446744073709551615"); first != again || first == other {
		t.Errorf("UUIDs by default %s and %s, with another seed %s", first, again, other)
	}
}

func TestANilOptionDoesNothing(t *testing.T) {
	if result, err := play("steps: [expect: {active: []}]", nil); err != nil || result.Met != 1 {
		t.Errorf("%d met, error %v", result.Met, err)
	}
}

func TestTypesThatTheGameWasGivenGoByTheirGoNames(t *testing.T) {
	type Lantern struct{ Oil int }
	give := script.Setup(func(g *game.Game) error { return g.AddTypes(Lantern{}) })
	result, err := play(`{entities: [{name: a, components: {Lantern: {oil: 2}}}], steps: [expect: {entity: a, components: {Lantern: {oil: 2}}}]}`, give)
	if err != nil || result.Met != 1 {
		t.Errorf("%d met, error %v", result.Met, err)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	nothing := func(*game.Game, int) error { return nil }
	for want, opt := range map[string]script.Option{
		`already a component named "Velocity"`: script.Component[Life]("Velocity"),
		`already a system named "rules"`:       script.System(rules),
		`already a step named "tick"`:          script.Step("tick", nothing),
		`a step cannot be named "fails"`:       script.Step("fails", nothing),
		`"Hit"`:                                script.Event[Life]("Hit"),
		"no sand":                              script.Setup(func(*game.Game) error { return errors.New("no sand") }),
	} {
		if _, err := play("steps: []", opt); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}
