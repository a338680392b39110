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
	c, twin := start(t, newShipGame(t)), newShipGame(t)
	var file bytes.Buffer
	var recorder *save.Recorder
	var err error
	c.betweenTicks(func() { recorder, err = save.Record(&file, c.game) })
	must.OK(t, err)
	c.step()
	c.ask("edit", edit("transform.Transform2d", "position", "[30, 40]"))
	c.step()
	c.ask("edit", edit("inspect_test.Cargo", "crates", "9")) // with no tick after it
	c.betweenTicks(func() { err = recorder.Stop() })
	if must.OK(t, err, save.Replay(&file, twin)); twin.Hash() != c.hash() {
		t.Error("the replay ends in another state")
	}
}

// The world removes entities by a slower path when entity.Removed has an observer, as it has while a page is open.
func TestLookingAtAGameThatAddsAndRemovesEntitiesKeepsItsHash(t *testing.T) {
	churningGame := func() *game.Game {
		g := newShipGame(t)
		must.OK(t, g.AddSystem("sea", system.New("tide", func(c *system.Context) error {
			var spawned []entity.ID
			system.On(c, func(system.Computation) {
				for range 5 {
					id, err := c.Spawn(transform.Transform2d{}, render.Sprite{})
					c.Fail(err)
					spawned = append(spawned, id)
				}
				c.Fail(c.RemoveEntity(spawned[2]))
				c.Fail(c.RemoveEntity(spawned[0]))
				spawned = append(spawned[3:], spawned[1])
			})
			return nil
		})))
		return g
	}
	addAndRemove := func(g *game.Game) error {
		first, _ := g.AddEntity(Cargo{})
		_, _ = g.AddEntity(Cargo{Crates: 1})
		return g.RemoveEntity(first)
	}
	c, twin := start(t, churningGame()), churningGame()
	for tick := range 5 {
		for endpoint, query := range map[string]string{"state": "{}", "entity": `{"ID": "2v1"}`, "entities": `{"Search": "sprite"}`} {
			c.ask(endpoint, query)
		}
		if _, picture := c.send(c.request("frame", "{}")); picture[1:4] != "PNG" {
			t.Fatalf("the frame is %.100s", picture)
		}
		var err error
		c.betweenTicks(func() { err = addAndRemove(c.game) })
		c.step()
		if must.OK(t, err, addAndRemove(twin), twin.Step(1)); c.hash() != twin.Hash() {
			t.Fatalf("the hashes differ after tick %d", tick+1)
		}
	}
}
