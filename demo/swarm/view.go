package swarm

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform/fmath"
)

// KeeperOf returns the keeper of this machine's player to a local system, or zero if there is none yet.
func KeeperOf(c *system.Context) entity.ID {
	if seat := input.Seat(c, 1); seat > 0 {
		return runOf(c).Keepers[seat-1]
	}
	return 0
}

// me returns a copy of that keeper's component.
func me(c *system.Context) Player { return playerOf(c, KeeperOf(c)) }

func (r rules) populateView(c *system.Context) error {
	r.spawn(c, "Camera")
	r.spawn(c, "Minimap")
	r.spawn(c, "MinimapFrame")
	return nil
}

// view is the arena's local system. It points the cameras at this player's keeper, shakes them, and handles the mouse and the window.
func view() system.System {
	return system.New("view", func(c *system.Context) error {
		w := c.World()
		named := func(name string) entity.ID { id, _ := w.Named(name); return id }
		system.On(c, func(system.Computation) {
			keeper := KeeperOf(c)
			entity.Get[render.Camera2d](w, named("camera")).Follow = keeper
			entity.Get[render.Camera2d](w, named("minimap")).Follow = keeper

			// Each change of aim costs the other peers a rollback. So the aim is a rounded direction, which walking does not change.
			var aim mgl32.Vec2
			way := render.ViewOf(w, named("camera"), resolution).ToWorld(input.Of(w).Cursor).Sub(positionOf(c, keeper))
			if input.Of(w).Player(1).Down("MouseLeft") && fmath.Len2(way) > 4 {
				way = way.Normalize().Mul(16)
				aim = mgl32.Vec2{mgl32.Round(way.X(), 0), mgl32.Round(way.Y(), 0)}
			}
			c.Fail(input.SetAim(c, 1, aim))
		})
		system.On(c.Simulation(), func(e Shaken) {
			if e.Keeper == KeeperOf(c) {
				c.Fail(entity.Set(w, named("camera"), render.Shake{Strength: e.Strength, Seconds: 0.25}))
			}
		})
		system.On(c, func(e input.FocusChanged) {
			if !e.Focused && playerCount(c) == 1 { // in company a pause would stop nothing
				c.Fail(input.Send(c, 1, Pause{true}))
			}
		})
		return nil
	})
}

func playerCount(c *system.Context) (n int) {
	for i := range input.MaxPlayers {
		if playing(c, i+1) {
			n++
		}
	}
	return n
}

func hud() scene.Option {
	health := func(c *system.Context) float32 { return me(c).Health / me(c).MaxHealth }
	experience := func(c *system.Context) float32 { return float32(me(c).Experience) / float32(me(c).needed()) }
	elapsed := func(c *system.Context) clock { return clock(runOf(c).Ticks / 60) }
	revival := func(c *system.Context) int { return (me(c).RevivesAt - runOf(c).Ticks + 59) / 60 }
	return ui.HUD(
		ui.Column(
			ui.Row(ui.Image("art/swarm/heart.png"), ui.Bar(health).Color(red).Width(72)),
			ui.Row(ui.Labelf("%d", func(c *system.Context) int { return me(c).Level }).Centered().Width(13), ui.Bar(experience).Color(blue).Width(72)),
		).Gap(0).Padding(4, 2).Background(shade).At(ui.TopLeft),
		ui.Column(
			ui.Labelf("%v", elapsed).TextSize(16).Centered(),
			ui.Labelf("You rise in %d", revival).Color(gold).ShowIf(func(c *system.Context) bool { return revival(c) > 0 && len(standingKeepers(c)) > 0 }),
		).Padding(6, 0).Background(shade).At(ui.Top),
		ui.Row(
			ui.Labelf("%d slain", func(c *system.Context) int { return me(c).Kills }).Padding(6, 5).Background(shade),
			ui.Button("II", send(Pause{true})).Named("pause"),
		).At(ui.TopRight),
		ui.TouchControls())
}

// connectionStatus returns the local scene that says how a match is going. It is always active, and shows nothing with no match.
func connectionStatus() *scene.Scene {
	text := func(c *system.Context) string {
		switch m := rollback.Of(c.World()); {
		case m == nil:
			return ""
		case m.Status() == rollback.Playing:
			return fmt.Sprintf("Player %d, %d online", input.Seat(c, 1), playerCount(c))
		case m.Status() == rollback.Waiting, m.Status() == rollback.Stalled:
			return "Waiting for other players"
		case m.Err() != nil:
			return "Offline: " + m.Err().Error()
		default:
			return fmt.Sprint("Online: ", m.Status())
		}
	}
	online := func(c *system.Context) bool { return rollback.Of(c.World()) != nil }
	return scene.New("status", scene.Systems(render.System()),
		ui.HUD(ui.Label(text).Named("status").Centered().Padding(6, 2).Background(shade).ShowIf(online).At(ui.Bottom)))
}
