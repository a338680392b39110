package game_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
)

type (
	Hero   struct{ Player, Gold int }
	heroes struct {
		ID   []entity.ID
		Hero []Hero
	}
	Buy struct{ Item string }
)

func ExampleLocal() {
	follow := system.New("follow", func(c *system.Context) error {
		sim := c.Simulation()
		system.NewCache[heroes](sim).OnEnter(func(id entity.ID) {
			hero, _ := entity.Value[Hero](sim.World(), id)
			c.Must(c.Spawn(entity.ChildOf(id), transform.Transform2d{Position: mgl32.Vec2{0, 20}},
				render.Text{Value: fmt.Sprint("Player ", hero.Player)}))
			if hero.Player == input.Seat(c, 1) {
				c.Must(c.Spawn(entity.Name("camera"), entity.ChildOf(id), transform.Transform2d{}, render.Camera2d{}))
			}
		})
		return nil
	})

	aiming := system.New("aiming", func(c *system.Context) error {
		system.On(c, func(system.Computation) {
			if w := c.World(); input.Of(w).Player(1).Down("fire") {
				camera, _ := w.Named("camera")
				view := render.ViewOf(w, camera, render.DisplayOf(w).LogicalSize())
				c.Fail(input.SetAim(c, 1, view.ToWorld(input.Of(w).Cursor)))
			}
		}, system.In(system.Input))
		return nil
	})

	seating := system.New("seating", func(c *system.Context) error {
		all := system.NewCache[heroes](c)
		system.On(c, func(system.Computation) {
			var seated [input.MaxPlayers + 1]bool
			for batch := range all.Batches() {
				for _, hero := range batch.Hero {
					seated[hero.Player] = true
				}
			}
			for player := 1; player <= input.MaxPlayers; player++ {
				if input.Of(c.World()).Present(player) && !seated[player] {
					c.Must(c.Spawn(Hero{Player: player}, transform.Transform2d{}))
				}
			}
		})
		input.OnSent(c, func(player int, e Buy) {
			fmt.Println("player", player, "asks for", e.Item) // check here that they can pay
		})
		return nil
	})

	shop := scene.New("shop", scene.Systems(render.System()), ui.Menu(ui.Dialog(
		ui.Button("Buy a rope", ui.Send(Buy{Item: "rope"})),
		ui.Button("Close", ui.PopScene))))

	ticks := func(c *system.Context) uint64 { return c.Simulation().Ticks() }
	town := scene.New("town",
		scene.Systems(seating, render.System()),
		scene.Local(
			scene.Systems(follow, aiming, render.System()),
			ui.HUD(ui.Labelf("%d", ticks).At(ui.Top), ui.Button("Shop", ui.PushScene("shop")).At(ui.TopRight))))
	g := game.New(game.Scenes(town), game.Local(game.Setup(func(local *game.Game) error { return local.AddScene(shop) })))

	for _, err := range []error{g.Step(1), g.Local().PushScene("shop"), g.Step(1), eventbus.Post(g.EventBus(), input.Injected{Name: "Enter", Value: 1}), g.Step(3)} {
		if err != nil {
			log.Fatal(err)
		}
	}
	camera, _ := g.Local().World().Named("camera")
	fmt.Println("the camera follows", g.Local().World().Anchored(camera), "and the simulation has", g.World().Len(), "entity")
	// Output:
	// player 1 asks for rope
	// the camera follows 1v1 and the simulation has 1 entity
}
