package tiled_test

import (
	"errors"
	"fmt"
	"maps"

	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
)

type (
	Health struct{ Points, Max int }
	Speed  float32
	Pack   map[string]Stack
	Stack  struct{ Count, Limit int }
	Armour struct{ Plates int } // only a prefab has it
)

// Lever must work something.
type Lever struct {
	Works entity.ID
	Delay int
}

func (l *Lever) Validate() error {
	if l.Works == 0 {
		return errors.New("it works nothing")
	}
	return nil
}

// loadWith loads a map whose one object is a Mule with some properties.
func loadWith(t *testing.T, inside ...string) (*tiled.Map, error) {
	t.Helper()
	l := prefabs.New(Health{}, Speed(0), Pack{}, Lever{})
	if err := l.Add("Mule", factories.NewPrefab(Pack{"hay": {1, 5}, "salt": {2, 5}}, Armour{})); err != nil {
		t.Fatal(err)
	}
	return tiled.Load(filesOf(tmx("", objects(`<object id="1" name="a" type="Mule">`+properties(inside...)+`</object>`))), "m", l)
}

func class(name string, members ...string) string {
	return `<property name="` + name + `" type="class">` + properties(members...) + `</property>`
}

func TestAMisspeltComponentIsRefusedWithItsName(t *testing.T) {
	for p, meant := range map[string]string{
		property("Helth.max", "int", "3"):                  "Health",
		property("Helth.max", "string", "many"):            "Health",
		property("health.max", "int", "3"):                 "Health",
		property("Haelth", "string", "{max: 3}"):           "Health",
		class("Helth", property("max", "int", "3")):        "Health",
		property("Colider.shape.radius", "float", "3"):     "Collider",
		property("Transform.position", "string", "[1, 2]"): "Transform2d",
		property("Armor.plates", "int", "3"):               "Armour",
		property("Sped", "float", "3"):                     "Speed",
		property("draw_layer", "float", "3"):               "DrawLayer",
		property("Pakc.hay.count", "int", "3"):             "Pack",
	} {
		_, err := loadWith(t, p)
		if text := fmt.Sprint(err); !strings.Contains(text, `object 1 "a": property "`) || !strings.Contains(text, `(did you mean "`+meant+`"?)`) {
			t.Errorf("%s: got %v, want a mention of %s", p, err, meant)
		}
	}
}

func TestOtherPropertiesStayPlainAndTheirPrefixesAreListed(t *testing.T) {
	m, err := loadWith(t,
		property("Quest.max", "int", "3"), property("Wealth.coins", "int", "3"), property("SpriteFlash.tint", "color", "#ffffff"),
		property("ai.state", "string", "idle"), property("text.en", "string", "Hello"), property("v1.2", "bool", "true"), property(".", "string", ""),
		property("health", "int", "3"), property("Helth", "int", "3"), property("seed", "int", "3"), property("Sped", "string", "away"),
		class("Wealth", property("coins", "int", "3")), property("Stealth", "string", "{}"))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := m.Summary().PlainPrefixes, []string{"Quest", "SpriteFlash", "Wealth"}; !slices.Equal(got, want) {
		t.Errorf("the prefixes are %q, want %q", got, want)
	}
}

func TestPropertiesAmendAMapAndLeaveItsOtherKeys(t *testing.T) {
	m, err := loadWith(t, property("Pack.hay.count", "int", "4"), property("Pack.rope.count", "int", "1"))
	if err != nil {
		t.Fatal(err)
	}
	g := game.New()
	must.Get(m.Spawn(g.GameHome()))
	mule, _ := g.World().Named("a")
	if got, _ := entity.Value[Pack](g.World(), mule); !maps.Equal(got, Pack{"hay": {4, 5}, "salt": {2, 5}, "rope": {1, 0}}) {
		t.Errorf("got %v", got)
	}
}

func TestSolidMayBeOfAnyTypeThatSpellsTruth(t *testing.T) {
	got := map[string]string{}
	for typ, value := range map[string]string{"bool": "true", "string": "true", "int": "1", "file": "rock.png"} {
		layer := strings.Replace(row("", "1"), "<data", properties(property("solid", typ, value))+"<data", 1)
		got[typ] = play(t, filesOf(tmx("", sheet(1, ""), layer))).colliderAt(8, 8)
	}
	if want := map[string]string{"bool": "solid", "string": "solid", "int": "solid", "file": "nothing"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAmendingAMapCannotTakeTimeWithoutBound(t *testing.T) {
	l, pack := prefabs.New(), Pack{}
	for i := range 1000 {
		pack[fmt.Sprint(i)] = Stack{}
	}
	// Nearly all of the limit goes on the points of templates, which is quicker.
	filler := strings.Repeat(`<object template="a.tx"/>`, 998)
	mules := strings.Repeat(`<object type="Mule">`+properties(property("Pack.hay.count", "int", "1"))+`</object>`, 20)
	template := `<template><object><polyline points="` + strings.Repeat("0,0 ", 10_000) + `"/></object></template>`
	err := l.Add("Mule", factories.NewPrefab(pack))
	if err == nil {
		_, err = tiled.Load(filesOf(tmx("", objects(mules, filler)), "a.tx", template), "m", l)
	}
	if !errors.Is(err, tiled.ErrLimit) || !strings.Contains(err.Error(), "Pack.hay.count") {
		t.Error(err)
	}
}

func TestAComponentThatCanBeWrongIsAskedAtTheLoad(t *testing.T) {
	for p, want := range map[string]string{
		property("Lever.delay", "int", "3"):      `object 1 "a": its Lever: it works nothing`,
		property("Lever.works", "object", "1"):   "<nil>",
		property("Body.max_slope", "int", "120"): `object 1 "a": its Body: `,
		property("Abilities", "string", "[{}]"):  `object 1 "a": its Abilities: `,
	} {
		if _, err := loadWith(t, p); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", p, err, want)
		}
	}
}
