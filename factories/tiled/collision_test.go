package tiled_test

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func TestShapesBecomeColliders(t *testing.T) {
	object := func(attributes, inside string) string {
		return objects(`<object x="10" y="20" ` + attributes + `>` + inside + `</object>`)
	}
	const box = `width="40" height="20"`
	yes, no := properties(property("solid", "bool", "true")), properties(property("solid", "bool", "false"))
	layer := func(inside string) string {
		return `<layer width="1" height="1">` + inside + `<data encoding="csv">1</data></layer>`
	}
	round := `<tile id="0"><objectgroup><object width="16" height="16"><ellipse/></object></objectgroup></tile>`
	for _, c := range []struct {
		name, attributes, tiles, body string
		in, out                       [2]float32
		want                          string
	}{
		{"rectangle", "", "", object(box, ""), [2]float32{49, 39}, [2]float32{51, 39}, "solid"},
		{"turned", "", "", object(box+` rotation="90"`, ""), [2]float32{-9, 59}, [2]float32{11, 21}, "solid"},
		{"ellipse", "", "", object(box, "<ellipse/>"), [2]float32{48, 30}, [2]float32{40, 39.5}, "solid"},
		{"capsule", "", "", object(box, "<capsule/>"), [2]float32{40, 39.5}, [2]float32{49, 39}, "solid"},
		{"concave", "", "", object("", `<polygon points="0,0 30,0 30,30 15,5 0,30"/>`), [2]float32{39, 45}, [2]float32{25, 40}, "solid"},
		{"point", "", "", object("", "<point/>"), [2]float32{10, 20}, [2]float32{}, "nothing"},
		{"with a class", "", "", object(box+` type="Zone"`, ""), [2]float32{11, 21}, [2]float32{}, "sensor"},
		{"made solid", "", "", object(box+` type="Zone"`, properties(property("Collider.sensor", "bool", "false"))), [2]float32{11, 21}, [2]float32{}, "solid"},
		{"prefab with no shape", "", "", object(`gid="1" type="Door"`, ""), [2]float32{25, 5}, [2]float32{27, 5}, "sensor"},
		{"isometric", `orientation="isometric" tilewidth="32"`, "", object(`width="16" height="16"`, ""), [2]float32{68, 23}, [2]float32{68, 17}, "solid"},
		{"stretched tile", "", round, object(`gid="1" width="64" height="16"`, ""), [2]float32{72, 12}, [2]float32{72, 5}, "solid"},
		{"tile's shape", "", round, layer(""), [2]float32{15, 8}, [2]float32{15, 1}, "solid"},
		{"solid tile", "", `<tile id="0">` + yes + `</tile>`, layer(""), [2]float32{15, 1}, [2]float32{17, 1}, "solid"},
		{"solid layer", "", "", layer(yes), [2]float32{15, 1}, [2]float32{17, 1}, "solid"},
		{"passable layer", "", round, layer(no), [2]float32{8, 8}, [2]float32{}, "nothing"},
		{"diamond on a tile", "", `<grid orientation="isometric" width="16" height="8"/><tile id="0"><objectgroup><object width="8" height="8"/></objectgroup></tile>`,
			layer(""), [2]float32{14, 12}, [2]float32{14, 9}, "solid"},
	} {
		l := play(t, filesOf(tmx(c.attributes, sheet(1, c.tiles), c.body)))
		if in, out := l.colliderAt(c.in[0], c.in[1]), l.colliderAt(c.out[0], c.out[1]); in != c.want || out != "nothing" {
			t.Errorf("%s: inside is %s and outside %s", c.name, in, out)
		}
	}
}

func TestALineOrACrossedPolygonHasItsEdges(t *testing.T) {
	for element, want := range map[string]int{"polyline": 3, "polygon": 4} {
		l := play(t, filesOf(tmx("", objects(`<object name="it"><`+element+` points="0,0 8,8 8,0 0,8"/></object>`))))
		if got := component[collision.Collider](l, "it").Shape.Parts; len(got) != want {
			t.Errorf("the %s has the parts %v", element, got)
		}
	}
}

func TestABodyWalksIsStoppedByTilesAndLeavesByADoor(t *testing.T) {
	l := play(t, filesOf(tmx(`width="8" height="2"`,
		sheet(1, `<tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>`),
		`<layer><data encoding="csv">0,0,0,0,0,0,0,1, 1,1,1,1,1,1,1,1</data></layer>`,
		objects(`<object name="hero" type="Hero" x="40" y="12"><point/></object>`,
			`<object type="Door" width="16" height="16">`, properties(property("to", "string", "cellar")), `</object>`))))
	hero, w := l.named("hero"), l.World()
	l.ok(l.AddScene(scene.New("cellar")))
	l.ok(l.AddSystem("level", system.New("doors", func(c *system.Context) error {
		system.On(c, func(e collision.Entered) {
			if door, is := entity.Value[Door](w, e.Other); is {
				c.Fail(l.SwitchScene("level", door.To))
			}
		})
		return nil
	})))
	walk := func(speed float32) {
		for range 120 {
			entity.Get[motion.Velocity](w, hero).Linear = [2]float32{speed, -30}
			l.ok(l.Step(1))
		}
	}
	walk(60)
	at, _ := transform.Global(w, hero)
	if body := component[collision.Body](l, "hero"); at.Position2d() != [2]float32{108, -12} || !body.OnWall() || !body.OnFloor() {
		t.Errorf("the hero is at %v, with %+v", at.Position2d(), body)
	}
	if walk(-60); !slices.Equal(l.ActiveScenes(), []string{"cellar"}) {
		t.Errorf("the active scenes are %v", l.ActiveScenes())
	}
}
