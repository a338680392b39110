package inspect_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/sheettest"
	"github.com/diorama/diorama/system/render"
)

func TestEditsAreCheckedAgainstTheSpritesSheetFile(t *testing.T) {
	g := game.New()
	render.DisplayOf(g.World()).Assets = sheettest.Hero()
	must.Get(g.AddEntity(render.Sprite{Image: "hero.json"}, render.SpriteSheet{}, render.Animation{}))
	g.Engine().Pause()
	c := start(t, g)
	for _, e := range []struct{ typ, path, good, bad, reason string }{
		{"render.Animation", "playing", "run", "fly", `no clip "fly"`},
		{"render.SpriteSheet", "frame", "5", "6", "no frame 6"},
		{"render.Sprite", "image", "hero.json", "hero.json#hero 0.aseprite", `no clip "run"`},
	} {
		c.ask("edit", edit(e.typ, e.path, e.good))
		response, body := c.send(c.request("edit", edit(e.typ, e.path, e.bad)))
		if response.StatusCode != http.StatusUnprocessableEntity || !strings.Contains(body, e.reason) {
			t.Errorf("%s.%s = %s: %s: %.200s", e.typ, e.path, e.bad, response.Status, body)
		}
	}
}
