package script_test

import (
	"go/token"
	"reflect"
	"strings"
	"testing"

	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/internal/testing/must"
)

func TestAnEntityOfEveryBuiltInSystemCanBeCopiedToAnotherGame(t *testing.T) {
	const systems = "scenes: [{id: s, systems: [input, ability, motion, collision, render, sound]}]\n"
	from := must.Get(script.Play("from.yaml", strings.NewReader(systems+`
entities:
  - name: hero
    scene: s
    components:
      Transform2d: {position: [3, 4]}
      Velocity: {linear: [6, 0]}
      Gravity: {}
      Collider: {shape: {radius: 2}}
      Body: {}
      Controller: {}
      FadeTo: {to: 0, ticks: 40}
      Shape: {}
      Abilities: [{name: dash, cooldown: 30, spent: 1}]
      Alarm: {ticks: 7, repeat: true}
      Lifetime: {ticks: 50}
steps: [{activate: s}, {tick: 5}]`))).Game
	to := must.Get(script.Play("to.yaml", strings.NewReader(systems+"steps: [{activate: s}]"), script.Audit())).Game

	components := from.World().Components(gametest.Named(t, from, "hero"))
	for _, c := range components {
		if typ := reflect.TypeOf(c); !token.IsExported(typ.Name()) {
			t.Errorf("Components returns %v; mark it with entity.Private", typ)
		}
	}
	copied := must.Get(to.Spawn("s", components...))
	gametest.Step(t, to, 49)
	gametest.Equal(t, to, "alive before its own lifetime ends", true, to.World().Alive(copied))
	gametest.Step(t, to, 1)
	gametest.Equal(t, to, "alive after it", false, to.World().Alive(copied))
}
