package inspect_test

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
)

type Crew struct{ Ages []int }

func (c *Crew) Validate() error {
	if c.Ages[0] < 18 {
		return errors.New("the captain is too young")
	}
	return nil
}

func TestAnEditThatBreaksAComponentsRulesIsRefused(t *testing.T) {
	var strip bytes.Buffer
	must.OK(t, png.Encode(&strip, image.NewRGBA(image.Rect(0, 0, 16, 8))))
	g := game.New()
	render.DisplayOf(g.World()).Assets = fstest.MapFS{"strip.png": {Data: strip.Bytes()}}
	_, err := g.AddEntity(Crew{[]int{40, 12}}, ability.Abilities{{Name: "sail"}},
		ability.Lifetime{Ticks: 9}, ability.Alarm{Ticks: 9}, input.Controller{}, motion.MoveTo{}, motion.FadeTo{},
		collision.Collider{Shape: collision.Circle(1)}, collision.Collider3d{Radius: 1}, collision.Body{},
		render.Shape{Radius: 1}, render.Animation{Clips: []render.Clip{{Name: "bob", Frames: []int{0}}}}, render.Tilemap{CellSize: mgl32.Vec2{1, 1}},
		render.Sprite{Image: "strip.png"}, render.SpriteSheet{Grid: render.Grid{Width: 8, Height: 8}})
	must.OK(t, err)
	g.Engine().Pause()
	c := start(t, g)
	for _, e := range []struct{ typ, path, good, bad, reason string }{
		{"inspect_test.Crew", "ages", "[50, 12]", "[12, 50]", "too young"},
		{"ability.Abilities", "0.charges", "2", "-2", "negative"},
		{"ability.Lifetime", "ticks", "2", "-2", "-2 ticks"},
		{"ability.Alarm", "ticks", "2", "-2", "-2 ticks"},
		{"input.Controller", "player", "8", "9", "from 0 to 8"},
		{"motion.MoveTo", "ticks", "2", "-2", "negative"},
		{"motion.FadeTo", "delay", "2", "-2", "negative"},
		{"collision.Collider", "shape.radius", "2", "-2", "shape"},
		{"collision.Collider3d", "radius", "2", "-2", "above 0"},
		{"collision.Body", "max_slope", "30", "120", "right angle"},
		{"render.Shape", "radius", "2", "-2", "not negative"},
		{"render.Animation", "playing", "bob", "sink", `no clip "sink"`},
		{"render.Tilemap", "cell_size", "[2, 2]", "[0, 2]", "above 0"},
		{"render.SpriteSheet", "frame", "1", "2", "no frame 2"},
	} {
		c.ask("edit", edit(e.typ, e.path, e.good))
		before := c.hash()
		response, body := c.send(c.request("edit", edit(e.typ, e.path, e.bad)))
		if response.StatusCode != http.StatusUnprocessableEntity || !strings.Contains(body, e.reason) || c.hash() != before {
			t.Errorf("%s.%s = %s: %s: %.200s", e.typ, e.path, e.bad, response.Status, body)
		}
	}
}

func TestAPrivateComponentCannotBeEdited(t *testing.T) {
	g := game.New()
	must.OK(t, gametest.Scene("cave", gametest.System(ability.System()), gametest.Entity("bat", ability.Lifetime{Ticks: 9}))(g))
	g.Engine().Pause()
	c := start(t, g)
	for _, path := range []string{"entity", "clock", "first"} {
		if _, body := c.send(c.request("edit", edit("ability.timerOwner", path, "77"))); !strings.Contains(body, "0 components named ability.timerOwner") {
			t.Errorf("an edit of %s gets %.200s", path, body)
		}
	}
}
