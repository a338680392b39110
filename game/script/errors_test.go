package script_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// prelude is the start of a valid script. A test appends a step, which is then on line 5.
const prelude = `scenes: [{id: desert, systems: [motion, rules]}, {id: cave}]
entities: [{name: ship, scene: desert, components: {Transform2d: {position: [1, 2]}, Life: {points: 3}}}]
steps:
- activate: desert
- `

func wantError(t *testing.T, err error, unmet bool, texts ...string) {
	t.Helper()
	if err == nil || errors.Is(err, script.ErrUnmet) != unmet {
		t.Fatalf("got error %v, want one for which ErrUnmet is %t", err, unmet)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("got error %q, want one with %q", err, text)
		}
	}
}

func TestAMalformedStepStopsTheScriptFromStarting(t *testing.T) {
	for step, want := range map[string]string{
		"tik: 1":                        `unknown step "tik" (did you mean "tick"?)`,
		"{tick: 1, fail: true}":         `did you mean "fails"?`,
		"{tick: 1, pop: }":              `"tick" and "pop" are in one step`,
		"{tick: 1, fails: 2}":           "fails: want true or false",
		"{fails: true}":                 "want a step",
		"":                              "want a step",
		"[tick]":                        "want a mapping",
		"tick":                          "tick: want a count",
		"tick: -1":                      "want a count from 0 to 10000000",
		"tick: 1.5":                     "want a count",
		"tick: 10000001":                "want a count",
		"frame: 16":                     "want a duration such as 16ms",
		"frame: -1s":                    "not negative",
		"pop: desert":                   "pop: want a mapping",
		"activate: dessert":             `unknown scene "dessert" (did you mean "desert"?)`,
		"activate:":                     "want a name",
		"switch: {from: desert}":        `missing key "to"`,
		"remove: shop":                  `unknown entity "shop" (did you mean "ship"?)`,
		"spawn:":                        "want an entity",
		"spawn: {nam: a}":               `unknown key "nam" (did you mean "name"?)`,
		"spawn: {parent: shop}":         `unknown entity "shop"`,
		"freeze: shop":                  `unknown entity "shop"`,
		"publish: {event: Hti}":         `unknown event "Hti" (did you mean "Hit"?)`,
		"expect: {}":                    "nothing is expected",
		"expect: {entity: ship}":        "nothing is expected of the entity",
		"expect: {position: [1, 2]}":    `"position" needs the key "entity"`,
		"expect: {event: Hit}":          "add count",
		"expect: {active: [cav]}":       `did you mean "cave"?`,
		"set: {entity: ship}":           `missing key "components"`,
		"{tick: many, fails: true}":     "want a count",
		"{remove: [ship], fails: true}": "want a name",

		"attach: {entity: ship, keep: wrld}":                                  `did you mean "world"?`,
		"register: {scene: desert, system: moton, entity: ship}":              `unknown system "moton" (did you mean "motion"?)`,
		"register: {scene: cave, system: motion, entity: ship}":               `scene "cave" does not list the system "motion"`,
		"unset: {entity: ship, component: Lif}":                               `unknown component "Lif" (did you mean "Life"?)`,
		"set: {entity: ship, components: {GlobalTransform: {}}}":              "unknown component",
		"set: {entity: ship, components: {Life: {max_pints: 1}}}":             `Life: unknown key "max_pints" (did you mean "max_points"?)`,
		"set: {entity: ship, components: {Follow: {target: shop}}}":           `unknown entity "shop"`,
		"set: {entity: ship, components: {Velocity3d: {linear: [1, 2]}}}":     `want a list of 3, got [1, 2] (did you mean "Velocity"?)`,
		"set: {entity: ship, components: {Velocity: {}, Velocity3d: {}}}":     "not both",
		"register: {scene: cave, system: moton, entity: ship}":                `unknown system "moton" (did you mean "motion"?)`,
		"unset: {entity: ship, component: Lithium}":                           `unknown component "Lithium" (the nearest known name is "Light")`,
		"switch: {from: desert, to: null}":                                    "to: want a name",
		"set: {entity: ship, components: {Transform3d: {rotation: 90}}}":      `did you mean "Transform2d"?`,
		"publish: {event: Hit, value: {damag: 1}}":                            `did you mean "damage"?`,
		"expect: {with: [Life], count: -1}":                                   "not negative",
		"expect: {with: [Lief], count: 1}":                                    `unknown component "Lief"`,
		"expect: {with: [Life], scene: cav, count: 1}":                        `unknown scene "cav"`,
		"expect: {with: [Life], scene: cave}":                                 `needs the key "count"`,
		"expect: {with: [Life], event: Hit, count: 1}":                        "two steps",
		"expect: {scene: cave}":                                               `needs the key "with"`,
		"expect: {event: Hit, count: 1, at_least: 1}":                         "exclude each other",
		"wait: {until: {active: [cave]}}":                                     "ticks",
		"wait: {until: {active: [cav]}, ticks: 1}":                            `unknown scene "cav"`,
		"wait: {until: {active: [cave]}, ticks: 10000001}":                    "want a count",
		"expect: {event: Hit, count: -1}":                                     "not negative",
		"expect: {resource: Taly, value: {}}":                                 `did you mean "Tally"?`,
		"expect: {resource: Tally, value: {hit: 1}}":                          `did you mean "hits"?`,
		"expect: {entity: ship, position: [1]}":                               "want a list of 2 or 3",
		"expect: {entity: ship, position: [.nan, 2]}":                         "want a finite number",
		"expect: {entity: ship, matrix: [[1, 0, 0, 0]]}":                      "matrix: want a list of 3",
		"expect: {entity: ship, layer: 0, within: .inf}":                      "within: want a finite number",
		"expect: {entity: ship, layer: 0, within: -1}":                        "not negative",
		"expect: {entity: ship, alive: false, layer: 0}":                      "not alive has no layer",
		"expect: {entity: shop, alive: false}":                                `unknown entity "shop"`,
		"{set: {entity: ship, components: {DrawLayer: .nan}}, fails: true}":   "want a finite number",
		"{set: {entity: ship, components: {Lif: {}}}, fails: true}":           "unknown component",
		"{transfer: {entity: ship, from: desert, into: cave}, fails: true}":   `unknown key "into"`,
		"{spawn: {components: {Transform2d: {scale: [1e39, 1]}}}, fails: on}": "too large for a float32",
	} {
		t.Run(step, func(t *testing.T) {
			result, err := play(prelude + step)
			wantError(t, err, false, "s.yaml:5: ", want)
			if result.Game != nil {
				t.Error("the script started")
			}
		})
	}
}

func TestAMalformedFileIsRefused(t *testing.T) {
	for src, want := range map[string]string{
		"seed: 1\nscene: []":                     `s.yaml:2: unknown key "scene" (did you mean "scenes"?)`,
		"- tick: 1":                              "s.yaml:1: want a mapping",
		"tick_rate: 0":                           "tick_rate: want a whole number from 1 to",
		"tick_rate: 1e9":                         "tick_rate: want a whole number from 1 to",
		"seed: -1":                               "seed: want a whole number from 0",
		"steps: {tick: 1}":                       "steps: want a list",
		"scenes:\n- {systems: []}":               `s.yaml:2: missing key "id"`,
		"scenes:\n- id: a\n- id: a":              "s.yaml:3: ",
		"scenes:\n- {id: a, systems: [moton]}":   `s.yaml:2: unknown system "moton" (did you mean "motion"?)`,
		"entities:\n- name: a\n- name: a":        `s.yaml:3: duplicate entity name "a" (also at line 2)`,
		"entities:\n- {name: a, scene: b}":       `s.yaml:2: scene: unknown scene "b"`,
		"entities:\n- {name: a, parent: a}":      "s.yaml:2: parent cycle: a → a",
		"steps:\n- tick: 9000000\n- tick: 2e6\n": "s.yaml:3: tick: the script runs more than the limit",

		"scenes:\n- {id: a, systems: [motion, motion]}":                                     "s.yaml:2: ",
		"entities:\n- {name: c, parent: a}\n- {name: a, parent: b}\n- {name: b, parent: a}": "s.yaml:3: parent cycle: a → b → a",
		"entities:\n- {name: a, parent: b}\nsteps:\n- spawn: {name: b}":                     `s.yaml:2: the parent "b" is spawned later`,
		"entities:\n- {name: a, components: {Transform2d: {}, Transform3d: {}}}":            `s.yaml:2: entity "a": `,
		"scenes: [{id: s, systems: [motion]}]\nentities:\n- {register: {s: [motion]}}":      "s.yaml:3: ",
	} {
		t.Run(src, func(t *testing.T) {
			_, err := play(src)
			wantError(t, err, false, want)
		})
	}
}

func TestAnUnmetExpectationShowsExpectedAndActual(t *testing.T) {
	for step, want := range map[string]string{
		"expect: {entity: ship, position: [1, 2.002]}":            `tick 0: entity "ship": position: expected [1, 2.002], actual [1, 2]`,
		"expect: {entity: ship, position: [1, 2.2], within: 0.1}": "actual [1, 2]",
		"expect: {entity: ship, position: [1, 2, 3]}":             "actual [1, 2, 0]",
		"expect: {entity: ship, layer: 1}":                        "layer: expected 1, actual 0",
		"expect: {entity: ship, alive: false}":                    "alive: expected false, actual true",
		"expect: {entity: ship, parent: ship}":                    "parent: expected ship, actual nothing",
		"expect: {entity: ship, components: {Life: {points: 4}}}": "Life.points: expected 4, actual 3",
		"expect: {entity: ship, components: {Frozen: {}}}":        "Frozen: expected the component, actual none",
		"expect: {entity: ship, without: [Life]}":                 "Life: expected nothing, actual {points: 3, max_points: 0}",
		"expect: {active: [cave]}":                                "active scenes: expected [cave], actual [desert]",
		"expect: {with: [Life], scene: cave, count: 1}":           `entities with [Life] in scene "cave": count: expected 1, actual 0`,
		"expect: {event: Activated, count: 2}":                    `event "Activated": count: expected 2, actual 1`,
		"expect: {event: Activated, at_least: 2}":                 `event "Activated": at_least: expected 2, actual 1`,
		"expect: {with: [Life], at_least: 2}":                     "entities with [Life]: at_least: expected 2, actual 1",
		"wait: {until: {active: [cave]}, ticks: 7}":               "tick 7: active scenes: expected [cave], actual [desert]",
		"expect: {resource: Tally, value: {hits: 1}}":             "resource Tally.hits: expected 1, actual 0",
		"{tick: 2, fails: true}":                                  "tick 2: tick: expected an error, actual none",

		"expect: {entity: ship, uuid: 5d1a0a3e-7c1b-4f6e-9b52-0d6c3a8e4f17}":         "uuid: expected 5d1a0a3e",
		"expect: {entity: ship, matrix: [[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 2, 0]]}": "actual [[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 1, 0]]",
	} {
		t.Run(step, func(t *testing.T) {
			_, err := play(prelude + step)
			wantError(t, err, true, "s.yaml:5: ", want)
		})
	}
}

func TestErrorsDuringPlay(t *testing.T) {
	const wrong = "expect: {entity: ship, layer: 1}\n- "
	setNaN := script.Step("setNaN", func(g *game.Game, id entity.ID) error {
		entity.Get[transform.Transform2d](g.World(), id).Position[0] = float32(math.NaN())
		return nil
	})
	for _, c := range []struct {
		name, steps string
		unmet       bool
		want        string
	}{
		{"a refused step", "remove: ship\n- remove: ship", false, `s.yaml:6: tick 0: remove: entity "ship" has been removed`},
		{"a failing system", "publish: {event: Crash}\n- tick: 1", false, "out of sand"},
		{"a removed entity has no position", "remove: ship\n- expect: {entity: ship, position: [0, 0]}", true, "expected true, actual false"},
		{"NaN is near nothing", "setNaN: ship\n- expect: {entity: ship, position: [0, 2], within: 1e300}", true, "actual [NaN, "},
		{"play goes on after an unmet expectation", wrong + "tick: 4\n- " + wrong + "pop", true, "s.yaml:7: tick 4: "},
		{"but not for ever", strings.Repeat(wrong, 30) + "pop", true, "s.yaml:24: stopped after 20"},
		{"each malformed step is reported", "tik: 1\n- tok: 1", false, "?)\ns.yaml:6: unknown step"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := play(prelude+c.steps, setNaN)
			wantError(t, err, c.unmet, c.want)
		})
	}
}

func TestADissimilarEntityOrSceneIsNotSuggested(t *testing.T) {
	for step, want := range map[string]string{
		"remove: dart":    `s.yaml:5: unknown entity "dart"`,
		"activate: ocean": `s.yaml:5: activate: unknown scene "ocean"`,
	} {
		if _, err := play(prelude + step); err == nil || err.Error() != want {
			t.Errorf("got error %v, want %s", err, want)
		}
	}
}

func TestAScriptAddsNoSystemOfItsOwn(t *testing.T) {
	result, err := play(prelude + "tick: 1")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"(script)", "script"} {
		err := result.Game.EnableSystem("cave", name, false)
		if err == nil || !strings.HasSuffix(err.Error(), `unknown system "`+name+`"`) {
			t.Errorf("got error %v, want an unknown system and no hint", err)
		}
	}
}

func TestAHandlersPanicFailsTheStepThatCausedIt(t *testing.T) {
	_, err := play(prelude+"remove: ship", script.Setup(func(g *game.Game) error {
		eventbus.Subscribe(g.EventBus(), func(entity.Removed) { panic("too late") })
		return nil
	}))
	wantError(t, err, false, "s.yaml:5: ", "too late")
}

func TestTheAuditCatchesAChangeDuringRender(t *testing.T) {
	changeInRender := script.Setup(func(g *game.Game) error {
		eventbus.Subscribe(g.EventBus(), func(system.Render) { entity.Resource[Tally](g.World()).Hits++ })
		return nil
	})
	for _, step := range []string{"tick: 1", "frame: 1ms"} {
		if _, err := play(prelude+step, changeInRender); err != nil {
			t.Errorf("with no audit: %v", err)
		}
		_, err := play(prelude+step, changeInRender, script.Audit())
		wantError(t, err, false, "s.yaml:5: ", "Render")
	}
}

// FuzzPlay checks that no input panics, and that every error says where it is.
func FuzzPlay(f *testing.F) {
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range files {
		src, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(src))
	}
	f.Add(prelude + "expect: {entity: ship, position: [1, 2]}")
	f.Fuzz(func(t *testing.T, src string) {
		if _, err := play(src); err != nil && !strings.HasPrefix(err.Error(), "s.yaml:") {
			t.Errorf("an error with no place: %v", err)
		}
	})
}
