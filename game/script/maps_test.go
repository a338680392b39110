package script_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/game/script"
)

func playWithMap(text string) (script.Result, error) {
	return script.Play("s.yaml", strings.NewReader(text), script.Audit(), script.Assets(fstest.MapFS{
		"hero.yaml": {Data: []byte(`prefabs: {Hero: {components: {Body: {}, Collider: {}, Velocity: {linear: [60, 0]}}}}`)},
		"maps/château fort.tmx": {Data: []byte(`<map orientation="orthogonal" width="8" height="1" tilewidth="16" tileheight="16"><objectgroup name="things">
			<object id="1" name="hero" type="Hero" width="8" height="8"/><object id="2" x="40" width="8" height="8"/>
			<object id="3" name="eye" x="5"><properties><property name="Camera2d.follow" type="object" value="1"/></properties><point/></object>
			</objectgroup></map>`)},
	}))
}

func TestASceneGetsItsMapAtTheStartAndAtEachRestart(t *testing.T) {
	result, err := playWithMap(`
prefabs: [hero.yaml, {Ghost: {prefab: Hero, components: {Collider: {shape: {radius: 1}}}}}]
scenes: [{id: a, systems: [motion, collision], map: ./maps/château fort.tmx}]
entities: [{name: ghost, scene: a, prefab: Ghost, components: {Transform2d: {position: [0, 50]}, Camera2d: {follow: eye}}}]
steps:
  - expect: {entity: hero, position: [4, -4], parent: things, components: {TiledObject: {class: Hero}}}
  - activate: a
  - tick: 60
  - expect: {entity: hero, position: [36, -4]}
  - expect: {entity: ghost, position: [60, 50]}
  - restart: a
  - expect: {entity: hero, position: [4, -4]}
  - expect: {entity: eye, components: {Camera2d: {follow: hero}}}
  - expect: {entity: ghost, components: {Camera2d: {follow: eye}}}`)
	if err != nil || result.Met != 6 || result.Game.World().Len() != 6 {
		t.Errorf("%d expectations held: %v", result.Met, err)
	}
}

func TestErrorsOfMapsAndPrefabsHaveTheScriptsLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nscenes: [{id: a, map: none.tmx}]":               "s.yaml:2: map: none.tmx: file does not exist",
		"\nscenes: [{id: a, map: ../a.tmx}]":               "s.yaml:2: map: ../a.tmx: ",
		"\nprefabs: [none.yaml]":                           "s.yaml:2: prefabs: none.yaml: ",
		"prefabs: hero.yaml\nentities: [{prefab: Herro}]":  `s.yaml:2: unknown prefab "Herro" (did you mean "Hero"?)`,
		"prefabs:\n  A: {components: {DrawLayer: higher}}": "s.yaml:2: DrawLayer: want a finite number",
	} {
		if _, err := playWithMap(text); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
