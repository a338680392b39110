package swarm

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

// These matter only in company, since alone a menu stops the night and a fall ends it.
const (
	reviveTicks  = 10 * 60
	shelterTicks = 5 * 60 // without bites, after joining, after a revival, and for choosing a perk
)

// colours tell the keepers apart.
var colours = [input.MaxPlayers]render.Color{gold, blue, render.RGB(104, 220, 72), render.RGB(255, 120, 200),
	cream, render.RGB(255, 138, 48), render.RGB(108, 240, 220), render.RGB(170, 130, 255)}

// night keeps the time, has keepers join, fall and revive, and ends or stops the night.
func (r rules) night() system.System {
	return system.New("night", func(c *system.Context) error {
		run, enemies := runOf(c), system.NewCache[struct{ _ []Enemy }](c)
		system.On(c, func(system.Computation) {
			run.Ticks++
			r.admit(c)
			for id, player := range keepers(c) {
				updateKeeper(c, id, player)
			}
			standing := standingKeepers(c)
			justFell := func(id entity.ID) bool { return playerOf(c, id).RevivesAt == run.Ticks+reviveTicks }
			if len(standing) > 0 && slices.ContainsFunc(run.Keepers[:], justFell) {
				retarget(c, enemies.IDs(), standing)
			}
			switch {
			case len(standing) == 0:
				for _, player := range keepers(c) {
					player.Paused = false
					system.Emit(c, Scored{player.Number, player.Kills, run.Ticks / 60})
				}
				system.Emit(c, sound.Play{File: "sounds/swarm/dusk.wav", Group: effects, Confirmed: true})
				c.Fail(scene.StageOf(c).PushScene(over))
			case allInMenus(c):
				c.Fail(scene.StageOf(c).PushScene(stopped))
			}
		})
		return nil
	})
}

// playing reports whether a player is present, and may have a keeper.
func playing(c *system.Context, player int) bool {
	w := c.World().Simulation()
	return input.Of(w).Present(player) && (player == 1 || entity.Resource[Coop](w).On)
}

// admit gives a keeper to each player who has none. A latecomer starts beside a standing keeper.
func (r rules) admit(c *system.Context) {
	w, run := c.World(), runOf(c)
	for i, id := range run.Keepers {
		if id != 0 || !playing(c, i+1) {
			continue
		}
		id = r.spawn(c, "Player")
		player := entity.Get[Player](w, id)
		player.Number = i + 1
		if standing := standingKeepers(c); run.Ticks > 0 && len(standing) > 0 {
			player.SafeUntil = run.Ticks + shelterTicks
			entity.Get[transform.Transform2d](w, id).Position = positionOf(c, standing[0])
		}
		for _, marker := range []string{"Ring", "Dot"} {
			entity.Get[render.Shape](w, r.spawn(c, marker, entity.ChildOf(id))).Stroke = colours[i]
		}
		run.Keepers[i] = id
	}
}

// updateKeeper has a keeper fall, revive or reach a new level. Leaving counts as a fall, so a player who comes back is revived.
func updateKeeper(c *system.Context, id entity.ID, p *Player) {
	now, present := runOf(c).Ticks, playing(c, p.Number)
	if !present {
		p.Health, p.Paused = 0, false
	}
	switch {
	case !p.standing() && p.RevivesAt == 0:
		p.Health, p.Choosing, p.RevivesAt = 0, false, now+reviveTicks
	case !p.standing() && present && now >= p.RevivesAt:
		p.Health, p.RevivesAt, p.SafeUntil = p.MaxHealth/2, 0, now+shelterTicks
	case p.standing() && !p.Choosing && p.Experience >= p.needed():
		p.Choosing, p.SafeUntil = true, now+shelterTicks
		play(c, "sounds/swarm/level.wav", id)
	}
	opacity := entity.Get[render.Opacity](c.World(), id)
	if *opacity = render.Alpha(1); !present {
		*opacity = render.Alpha(0)
	} else if !p.standing() {
		*opacity = render.Alpha(0.4)
	}
}

func standingKeepers(c *system.Context) []entity.ID {
	all := runOf(c).Keepers
	return slices.DeleteFunc(all[:], func(id entity.ID) bool { return !playerOf(c, id).standing() })
}

// allInMenus reports whether every player has a menu open. So one player's menu stops the night only if that player is alone.
func allInMenus(c *system.Context) bool {
	for i, id := range runOf(c).Keepers {
		if player := playerOf(c, id); playing(c, i+1) && !player.Paused && !player.Choosing {
			return false
		}
	}
	return true
}

func resuming() system.System {
	return system.New("resuming", func(c *system.Context) error {
		system.On(c, func(system.Computation) {
			if !allInMenus(c) {
				c.Fail(scene.StageOf(c).PopScene())
			}
		})
		return nil
	})
}
