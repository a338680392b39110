package tiled_test

import (
	"errors"
	"image/color"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestAnObjectInheritsFromItsTileAndItsTemplate(t *testing.T) {
	hp := func(value string) string { return properties(property("hp", "int", value)) }
	for _, key := range []string{"type", "class"} {
		set := sheet(1, `<tile id="0" `+key+`="Enemy">`+hp("20")+`</tile>`)
		l := play(t, filesOf(tmx("", set, objects(
			`<object name="own" gid="1">`+hp("30")+`</object>`, `<object name="tile's" gid="1"/>`, `<object template="t/a.tx"/>`,
			`<object name="changed" template="t/a.tx" width="5">`+hp("50")+`</object>`, `<object name="other tile" template="t/a.tx" gid="2"/>`)),
			"set.tsx", set, "t/a.tx", `<template><tileset firstgid="9" source="../set.tsx"/><object name="template's" gid="9" width="7" height="9">`+
				properties(property("Enemy.hp", "int", "40"), property("cry", "file", "a.wav"))+`</object></template>`))
		for name, want := range map[string]Enemy{
			"own": {HP: 30, Speed: 3}, "tile's": {HP: 20, Speed: 3}, "template's": {HP: 40, Speed: 3, Cry: "t/a.wav"},
			"changed": {HP: 50, Speed: 3, Cry: "t/a.wav"}, "other tile": {HP: 40},
		} {
			if got := component[Enemy](l, name); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %s is %+v, want %+v", key, name, got, want)
			}
		}
		if got := component[tiled.Object](l, "changed"); got.Class != "Enemy" || got.Size != (mgl32.Vec2{5, 9}) {
			t.Errorf("%s: the object is %+v", key, got)
		}
		if children := slices.Collect(l.World().Children(l.named("own"))); len(children) != 1 {
			t.Errorf("%s: its children are %v, and the prefab has one", key, children)
		}
	}
}

func TestPropertiesSetFieldsAndReferencesBecomeEntities(t *testing.T) {
	for name, m := range map[string]string{
		"XML": tmx("", objects(`<object id="1" name="a" type="Enemy">`, properties(
			`<property name="Enemy" type="class">`+properties(property("tint", "color", "#80ff0000"), property("target", "object", "2"))+`</property>`,
			`<property name="route" type="list"><item type="object" value="2"/><item type="object" value="0"/><item value="a"/></property>`,
			property("home", "string", "[1, 2.5]"), property("cry", "string", "[null]"), property("angry", "bool", "true"), property("speed", "string", "7"),
			property("Door.to", "string", "null"), property("DrawLayer", "float", "4"), property("Text", "string", "plain"), property("friend", "object", "2"),
		), `</object><object id="2" name="b"/>`)),
		"JSON": tmj(`"layers": [{"type": "objectgroup", "objects": [{"id": 1, "name": "a", "type": "Enemy", "properties": [
			{"name": "Enemy", "type": "class", "value": {"tint": "#80ff0000", "target": 2, "angry": true, "speed": 7}},
			{"name": "route", "type": "list", "value": [{"type": "object", "value": 2}, {"type": "object", "value": 0}, {"value": "a"}]},
			{"name": "home", "value": "[1, 2.5]"}, {"name": "cry", "value": "[null]"}, {"name": "Door", "value": "{to: 'null'}"},
			{"name": "friend", "type": "object", "value": 2}]}, {"id": 2, "name": "b"}]}]`),
	} {
		l := play(t, filesOf(m))
		for range 2 { // the second time, of the entities that a restart makes
			a, b := l.named("a"), l.named("b")
			want := Enemy{10, 7, b, []entity.ID{b, 0, a}, mgl32.Vec2{1, 2.5}, color.NRGBA{R: 255, A: 128}, "[null]", true}
			if got := component[Enemy](l, "a"); !reflect.DeepEqual(got, want) || component[Door](l, "a").To != "null" {
				t.Errorf("%s: got %+v and %+v, want %+v", name, got, component[Door](l, "a"), want)
			}
			if friend, _ := component[tiled.Properties](l, "a").Get("friend"); friend.Entity != b {
				t.Errorf("%s: the friend is %+v", name, friend)
			}
			entity.Get[Enemy](l.World(), a).Route[0] = 0
			l.ok(l.RestartScene("level"))
		}
	}
}

func TestAPrefabsOwnPictureReplacesTheTile(t *testing.T) {
	l := play(t, filesOf(tmx("", sheet(1, ""), objects(`<object name="a" type="Twin" gid="1"/><object name="b" type="Enemy" gid="1"/>`))))
	if a, b := component[render.Sprite](l, "a"), component[render.Sprite](l, "b"); a.Image != "own.png" || b.Image != "sheet.png" {
		t.Errorf("the images are %q and %q", a.Image, b.Image)
	}
}

func TestASpawnThatFailsHalfwayLeavesNothing(t *testing.T) {
	unique, g := prefabs.New(), game.New()
	if err := unique.Add("One", factories.NewPrefab(uuid.Max)); err != nil {
		t.Fatal(err)
	}
	files := filesOf(tmx("", sheet(1, ""), row("", "1"), objects(`<object type="One"/><object type="One"/>`)))
	if id, err := tiled.Spawn(g.GameHome(), files, "m", unique); err == nil || id != 0 || g.World().Len() != 0 {
		t.Errorf("it gave %v, %v, and left %d entities", id, err, g.World().Len())
	}
	if _, err := tiled.Spawn(nil, files, "m", nil); !errors.Is(err, factories.ErrPrefab) {
		t.Errorf("with no home it gave %v", err)
	}
}

func TestABlankColourIsUnsetAndTransparentBlackIsNot(t *testing.T) {
	tinted := func(name, tint string) string {
		return `<object name="` + name + `" gid="1">` + properties(property("Sprite.tint", "color", tint)) + `</object>`
	}
	l := play(t, filesOf(tmx("", sheet(1, ""), objects(tinted("blank", ""), tinted("clear", "#00000000")))))
	if a, b := component[render.Sprite](l, "blank").Tint, component[render.Sprite](l, "clear").Tint; a.IsSet() || b != render.RGBA(0, 0, 0, 0) {
		t.Errorf("the tints are %v and %v", a, b)
	}
}

func TestTheClassOfAMapOrALayerIsKeptAndPicksAPrefab(t *testing.T) {
	for name, m := range map[string]string{
		"XML": tmx(`class="Cave"`, `<group name="g" class="Enemy" offsetx="3">`+properties(property("hp", "int", "4"))+`<objectgroup name="plain"/></group>`),
		"JSON": tmj(`"class": "Cave", "layers": [{"type": "group", "name": "g", "class": "Enemy", "offsetx": 3,
			"properties": [{"name": "hp", "value": 4}], "layers": [{"type": "objectgroup", "name": "plain"}]}]`),
	} {
		l := play(t, filesOf(m))
		root, _ := entity.Value[tiled.Class](l.World(), l.World().Parent(l.named("g")))
		if _, has := entity.Value[tiled.Class](l.World(), l.named("plain")); has || root != "Cave" || component[tiled.Class](l, "g") != "Enemy" {
			t.Errorf("%s: the classes are %q and %q, and the plain layer has one: %v", name, root, component[tiled.Class](l, "g"), has)
		}
		if enemy, pose := component[Enemy](l, "g"), component[transform.Transform2d](l, "g"); enemy.HP != 4 || pose.Position != (mgl32.Vec2{3, 0}) {
			t.Errorf("%s: the layer has %+v at %v", name, enemy, pose.Position)
		}
		if m, err := tiled.Load(filesOf(m), "m", library()); err != nil || !slices.Equal(m.Summary().PlainClasses, []string{"Cave"}) {
			t.Errorf("%s: the class with no prefab is not listed: %v", name, err)
		}
	}
}
