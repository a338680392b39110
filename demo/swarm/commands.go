package swarm

import (
	"errors"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui"
)

// The commands, by which a player's menus act on the simulation. One may come from
// another machine and be some ticks old, so its handler ignores what is no longer possible.
type (
	// Proceed starts a night, from the title or after the last night, or else goes back to the title.
	Proceed struct{ ToTitle bool }
	// Pause opens or closes the player's pause menu.
	Pause struct{ Open bool }
	// GiveUp has the player's keeper fall.
	GiveUp struct{}
	// Choose takes a card, from 0, of those that were dealt at a level. The level keeps a double click from choosing twice.
	Choose struct{ Level, Card int }
)

// send returns a handler that sends a command for this machine's player.
func send[E any](command E) ui.Handler {
	return func(c *system.Context) error { return input.Send(c, 1, command) }
}

// commands handles the commands of a night, whether it is running or stopped.
func commands() system.System {
	return system.New("commands", func(c *system.Context) error {
		onSent(c, func(_ entity.ID, p *Player, e Pause) { p.Paused = e.Open })
		onSent(c, func(_ entity.ID, p *Player, _ GiveUp) { p.Health, p.Paused, p.Choosing = 0, false, false })
		onSent(c, func(id entity.ID, p *Player, e Choose) {
			if cards := deal(c, id); p.Choosing && e.Level == p.Level && e.Card >= 0 && e.Card < len(cards) {
				levelUp(c, id, cards[e.Card].ID)
			}
		})
		return nil
	})
}

// onSent subscribes to a command, and drops those of a player who has no keeper.
func onSent[E any](c *system.Context, handle func(keeper entity.ID, p *Player, command E)) {
	input.OnSent(c, func(player int, command E) {
		if id := runOf(c).Keepers[player-1]; id != 0 {
			handle(id, entity.Get[Player](c.World(), id), command)
		}
	})
}

// proceeding leaves the title or the end of a night when any player asks. Of several commands in one tick, the last counts.
func proceeding() system.System {
	type request struct{ Asked, ToTitle bool }
	return system.New("proceeding", func(c *system.Context) error {
		stage, wanted := scene.StageOf(c), system.State[request](c)
		input.OnSent(c, func(_ int, e Proceed) { *wanted = request{true, e.ToTitle} })
		system.On(c, func(system.Computation) {
			switch {
			case !wanted.Asked:
			case c.Scene() == over && wanted.ToTitle:
				c.Fail(errors.Join(stage.PopScene(), stage.SwitchScene(arena, title)))
			case c.Scene() == over:
				c.Fail(errors.Join(stage.PopScene(), stage.RestartScene(arena)))
			case !wanted.ToTitle:
				c.Fail(errors.Join(stage.RestartScene(arena), stage.SwitchScene(title, arena)))
			}
			*wanted = request{}
		})
		return nil
	})
}
