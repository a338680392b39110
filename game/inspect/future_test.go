package inspect_test

import (
	"bytes"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestEditsMadeWhileRecordingAreReplayed(t *testing.T) {
	c, twin := start(t, harbour(t)), harbour(t)
	var file bytes.Buffer
	var recorder *save.Recorder
	var err error
	c.between(func() { recorder, err = save.Record(&file, c.game) })
	must.OK(t, err)
	c.step()
	c.ask("edit", edit("transform.Transform2d", "position", "[30, 40]"))
	c.step()
	c.ask("edit", edit("inspect_test.Cargo", "crates", "9")) // with no tick after it
	c.between(func() { err = recorder.Stop() })
	if must.OK(t, err, save.Replay(&file, twin)); twin.Hash() != c.hash() {
		t.Error("the replay ends in another state")
	}
}

// Removal takes another path when its event is heard, as it is by an open page.
func TestLookingAtAGameThatAddsAndRemovesEntitiesKeepsItsHash(t *testing.T) {
	churning := func() *game.Game {
		g := harbour(t)
		must.OK(t, g.AddSystem("sea", system.New("tide", func(c *system.Context) error {
			var afloat []entity.ID
			system.On(c, func(system.Computation) {
				for range 5 {
					id, err := c.Spawn(transform.Transform2d{}, render.Sprite{})
					c.Fail(err)
					afloat = append(afloat, id)
				}
				c.Fail(c.RemoveEntity(afloat[2]))
				c.Fail(c.RemoveEntity(afloat[0]))
				afloat = append(afloat[3:], afloat[1])
			})
			return nil
		})))
		return g
	}
	between := func(g *game.Game) error {
		first, _ := g.AddEntity(Cargo{})
		_, _ = g.AddEntity(Cargo{Crates: 1})
		return g.RemoveEntity(first)
	}
	c, twin := start(t, churning()), churning()
	for tick := range 5 {
		for what, question := range map[string]string{"state": "{}", "entity": `{"ID": "2v1"}`, "entities": `{"Search": "sprite"}`} {
			c.ask(what, question)
		}
		if _, picture := c.send(c.request("frame", "{}")); picture[1:4] != "PNG" {
			t.Fatalf("the frame is %.100s", picture)
		}
		var err error
		c.between(func() { err = between(c.game) })
		c.step()
		if must.OK(t, err, between(twin), twin.Step(1)); c.hash() != twin.Hash() {
			t.Fatalf("the hashes differ after tick %d", tick+1)
		}
	}
}
