package inspect_test

import (
	"fmt"
	"image/color"
	"image/png"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func edit(typ, path, text string) string {
	return fmt.Sprintf(`{"ID": "1v1", "Type": %q, "Path": %q, "Text": %q}`, typ, path, text)
}

func TestAnEditReplacesOneField(t *testing.T) {
	g := newShipGame(t)
	ship, _ := g.World().Named("ship")
	flag, _ := g.World().Named("Red Flag")
	c := start(t, g)
	for _, e := range []struct {
		path, text string
		want       any
	}{
		{"position", "[3, 4]", transform.Transform2d{Position: mgl32.Vec2{3, 4}}},
		{"rotation", "90", transform.Transform2d{Position: mgl32.Vec2{3, 4}, Rotation: transform.Degrees(90)}},
		{"tint", `"#ff8000"`, render.Sprite{Size: optional.XY(4, 4), Tint: render.RGB(255, 128, 0)}},
		{"target", "Red Flag", Cargo{3, flag}},
		{"target", "1v1", Cargo{3, ship}},
		{"target", "nothing", Cargo{3, 0}},
	} {
		c.ask("edit", edit(reflect.TypeOf(e.want).String(), e.path, e.text))
		c.betweenTicks(func() {
			for _, got := range g.World().Components(ship) {
				if reflect.TypeOf(got) == reflect.TypeOf(e.want) && got != e.want {
					t.Errorf("%s = %s gives %+v", e.path, e.text, got)
				}
			}
		})
	}
}

func TestABadRequestIsRefusedWithItsReasonAndChangesNothing(t *testing.T) {
	c := start(t, newShipGame(t))
	before := c.hash()
	for _, r := range []struct{ endpoint, query, reason string }{
		{"edit", edit("transform.Transform2d", "position", "[7, .nan]"), "want a finite number"},
		{"edit", edit("transform.Transform2d", "position", "[7]"), "want a list of 2"},
		{"edit", edit("transform.Transform2d", "position", "[7,"), "invalid YAML"},
		{"edit", edit("transform.Transform2d", "rotation", ""), "got nothing"},
		{"edit", edit("transform.Transform2d", "rotation", "1\n- 2"), "want one value"},
		{"edit", edit("transform.Transform2d", "size", "1"), `no part "size"`},
		{"edit", edit("transform.GlobalTransform", "position", "[1, 1, 1]"), `no part "position"`},
		{"edit", edit("inspect_test.Cargo", "crates", "256"), "from 0 to 255"},
		{"edit", edit("inspect_test.Cargo", "target", "kraken"), "no entity kraken"},
		{"edit", edit("render.Sprite", "image", "missing.png"), "missing.png"},
		{"edit", edit("render.Text", "value", "ahoy"), "0 components named render.Text"},
		{"edit", edit("inspect_test.Cargo", "crates", strings.Repeat("1", 70_000)), "at most 64 KiB"},
		{"entity", `{"ID": "1v2"}`, "no entity 1v2"},
		{"entity", `{"ID": "99999999999v1"}`, "no entity"},
		{"entities", `{"Parent": "0v0"}`, "no entity"},
		{"entities", `{"Search": "a b c d e f g h i"}`, "8 words at most"},
		{"control", `{"Do": "speed", "Speed": -1}`, "the speed is -1"},
		{"control", `{"Do": "jump"}`, "not pause"},
		{"state", `{"Snice": 1}`, "unknown field"},
	} {
		response, body := c.send(c.request(r.endpoint, r.query))
		if response.StatusCode/100 != 4 || !strings.Contains(body, r.reason) || c.hash() != before {
			t.Errorf("%.120s: %s: %s", r.query, response.Status, body)
		}
	}
}

func TestTheTreeIsListedAndSearchedAPageAtATime(t *testing.T) {
	g := newShipGame(t)
	reef, err := g.AddEntity(entity.Name("reef"))
	must.OK(t, err)
	for i := range 20_250 {
		id, err := g.AddEntity(entity.ChildOf(reef), entity.Name(fmt.Sprint("coral-", i)))
		if must.OK(t, err); i >= 250 && i < 20_249 {
			must.OK(t, g.RemoveEntity(id))
		}
	}
	c := start(t, g)
	for query, want := range map[string]string{
		`"Search": " "`:                 "2, ship to reef",
		`"Parent": "1v1"`:               "1, Red Flag to Red Flag",
		`"Parent": "3v1"`:               "251, coral-0 to coral-20249",
		`"Search": "CORAL"`:             "251, coral-0 to coral-20249",
		`"Search": "flag red"`:          "1, Red Flag to Red Flag",
		`"Search": "cargo"`:             "1, ship to ship",
		`"Search": "sea"`:               "2, ship to Red Flag",
		`"Search": "transform2d flag"`:  "1, Red Flag to Red Flag",
		`"Search": "3v1"`:               "1, reef to reef",
		`"Search": "transform2d coral"`: "0",
		`"Search": "` + c.ask("entity", `{"ID": "2v1"}`).UUID + `"`: "1, Red Flag to Red Flag",
	} {
		var names []string
		for from, more := "", true; more; more = from != "" {
			page := c.ask("entities", fmt.Sprintf(`{%s, "From": %q}`, query, from))
			for _, row := range page.Rows {
				names = append(names, row.Name)
			}
			if from = page.Next; len(page.Rows) > 100 {
				t.Errorf("%s: a page has %d rows", query, len(page.Rows))
			}
		}
		got := fmt.Sprint(len(names))
		if len(names) > 0 {
			got += fmt.Sprintf(", %s to %s", names[0], names[len(names)-1])
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestTheDetailsSayWhyAnEntityIsOrIsNotInASystem(t *testing.T) {
	g := newShipGame(t)
	ship, _ := g.World().Named("ship")
	must.OK(t, g.AddScene(scene.New("port")), g.AddSystem("port", motion.System()), g.AddSystem("port", render.System()),
		g.RegisterEntity("port", "motion", ship), g.EnableSystem("port", "motion", false), g.DeregisterEntity("sea", "render", ship))
	c := start(t, g)
	for _, want := range []struct {
		id, place string
		in        bool
		why       string
	}{
		{"1v1", "sea/motion", true, "entered in the scene, and fits"},
		{"1v1", "sea/render", false, "deregistered"},
		{"1v1", "sea/sonar", false, "no cache"},
		{"1v1", "port/motion", true, "the system is disabled"},
		{"1v1", "port/render", false, "neither registered nor entered"},
		{"2v1", "sea/motion", false, "needs motion.Velocity"},
		{"2v1", "port/", false, "neither entered"},
	} {
		systems, found := c.ask("entity", `{"ID": "`+want.id+`"}`).Systems, false
		for _, s := range systems {
			found = found || s.Scene+"/"+s.System == want.place && s.In == want.in && strings.Contains(s.Why, want.why)
		}
		if !found {
			t.Errorf("want %+v, got %+v", want, systems)
		}
	}
	for id, want := range map[string]string{
		"1v1": `entity "ship" has a render.Sprite, but is not registered with system "render" of scene "sea": call RegisterEntity`,
		"2v1": "",
	} {
		if got := strings.Join(c.ask("entity", `{"ID": "`+id+`"}`).Missing, "; "); got != want {
			t.Errorf("%s: want %q, got %q", id, want, got)
		}
	}
}

func TestAnInspectedGameShowsItsStateAndKeepsItsHash(t *testing.T) {
	c, twin := start(t, newShipGame(t)), newShipGame(t)
	c.ask("state", "{}")
	c.step()
	s := c.ask("state", "{}")
	if s.Tick != 1 || !s.Paused || fmt.Sprint(s.Scenes) != "[{sea running}]" || len(s.Stats.Ticks) != 1 || len(s.Stats.Systems) < 5 {
		t.Errorf("the state is %+v", s)
	}
	if got := fmt.Sprint(s.Counts, len(s.Events), s.Events[2]); got != "[{100}] 16 {3 1 inspect_test.Ping {n: 2}}" {
		t.Errorf("the events are %s", got)
	}
	response, body := c.send(c.request("frame", "{}"))
	picture, err := png.Decode(strings.NewReader(body))
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %.100s: %v", response.Status, body, err)
	}
	if ship, sea := picture.At(322, 180), picture.At(318, 180); ship != (color.NRGBA{255, 255, 255, 255}) || sea == ship {
		t.Errorf("the frame has %v for the ship, and %v where it was", ship, sea)
	}
	c.step()
	if events := c.ask("state", `{"Since": 16}`).Events; len(events) != 16 || events[0].Tick != 2 {
		t.Errorf("the later events are %v", events)
	}
	if must.OK(t, twin.Step(2)); c.hash() != twin.Hash() {
		t.Error("inspecting changed the game")
	}
	if s := c.ask("control", `{"Do": "speed", "Speed": 0}`); s.Speed != 0 || c.ask("control", `{"Do": "resume"}`).Paused {
		t.Errorf("the speed is %v, or the game stays paused", s.Speed)
	}
}

type unprintable struct{}

func (unprintable) MarshalText() ([]byte, error) { panic("no comment") }

func TestAValueThatPanicsWhenShownDoesNotFailTheGame(t *testing.T) {
	g := game.New()
	_, err := g.AddEntity(unprintable{})
	must.OK(t, err)
	topic := eventbus.Of[unprintable](g.EventBus())
	c := start(t, g)
	c.ask("state", "{}")
	c.betweenTicks(func() { topic.Publish(unprintable{}) })
	_, body := c.send(c.request("entity", `{"ID": "1v1"}`))
	if events := c.ask("state", "{}").Events; !strings.Contains(body, "no comment") || !strings.Contains(fmt.Sprint(events), "no comment") {
		t.Errorf("the entity is %s, and the events are %v", body, events)
	}
}
