package swarm_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
)

var centre = mgl32.Vec2{672, -672}

// pillar is the middle of a wall of 32 by 32 pixels, from the arena's centre.
var pillar = mgl32.Vec2{128, -80}

// rule is a check that starts in an arena with no waves, and a player who has no weapon.
type rule struct {
	name  string
	check func(t *testing.T, g *game.Game)
}

func checkRules(t *testing.T, rules []rule) {
	t.Helper()
	var cases []gametest.Case
	for _, r := range rules {
		cases = append(cases, gametest.Case{Name: r.name, Setup: atTitle, Check: func(t *testing.T, g *game.Game) {
			startRun(t, g)
			disarm(t, g)
			r.check(t, g)
		}})
	}
	gametest.Run(t, cases)
}

// disarm takes away every keeper's waves and weapons.
func disarm(t *testing.T, g *game.Game) {
	t.Helper()
	for _, id := range inArena[swarm.Wave](t, g) {
		must.OK(t, g.RemoveEntity(id))
	}
	for _, id := range inArena[swarm.Weapon](t, g) {
		entity.Get[swarm.Perk](g.World(), id).Level = 0
	}
}

func perkOf(t *testing.T, g *game.Game, title string) *swarm.Perk {
	t.Helper()
	for _, id := range inArena[swarm.Perk](t, g) {
		if perk := entity.Get[swarm.Perk](g.World(), id); perk.Title == title {
			return perk
		}
	}
	t.Fatalf("there is no perk %q", title)
	return nil
}

// place spawns a prefab at an offset from the arena's centre. An enemy stands still, since it follows nobody. A shot is player 1's.
func place(t *testing.T, g *game.Game, prefab string, offset mgl32.Vec2) entity.ID {
	t.Helper()
	library := prefabs.New(swarm.Player{}, swarm.Perk{}, swarm.Boost{}, swarm.Weapon{}, swarm.Owner{}, swarm.Shot{}, swarm.Enemy{}, swarm.Wave{}, swarm.Burrow{}, swarm.Drops{}, swarm.Loot{}, navigation.Agent{})
	must.OK(t, library.Load(assets, "swarm/prefabs.yaml"))
	home, err := g.Home("arena")
	must.OK(t, err)
	id, err := library.Spawn(home, prefab, swarm.Owner{Keeper: keeperOf(g, 1)}, transform.Transform2d{Position: centre.Add(offset)})
	must.OK(t, err)
	return id
}

func offsetOf(g *game.Game, id entity.ID) mgl32.Vec2 {
	pose, _ := transform.Global(g.World(), id)
	return pose.Position2d().Sub(centre)
}

func near(t *testing.T, got, want mgl32.Vec2, within float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= within) {
		t.Errorf("it is at %v, want %v within %v", got, want, within)
	}
}

func TestWalking(t *testing.T) {
	checkRules(t, []rule{
		{"a key walks the player at its speed", func(t *testing.T, g *game.Game) {
			gametest.Hold(t, g, "D", 60)
			near(t, offsetOf(g, keeperOf(g, 1)), mgl32.Vec2{72, 0}, 0.1)
		}},
		{"a gamepad does too, and a diagonal is no faster", func(t *testing.T, g *game.Game) {
			gametest.Press(t, g, "PadLeft")
			gametest.Hold(t, g, "PadUp", 60)
			near(t, offsetOf(g, keeperOf(g, 1)), mgl32.Vec2{-50.9, 50.9}, 0.1)
		}},
		{"the player walks towards the mouse while its button is down", func(t *testing.T, g *game.Game) {
			gametest.MoveCursor(t, g, 240, 200)
			gametest.Hold(t, g, "MouseLeft", 30)
			gametest.Step(t, g, 10)
			near(t, offsetOf(g, keeperOf(g, 1)), mgl32.Vec2{0, -36}, 0.1)
		}},
		{"a wall stops the player", func(t *testing.T, g *game.Game) {
			entity.Get[transform.Transform2d](g.World(), keeperOf(g, 1)).Position = centre.Add(pillar).Sub(mgl32.Vec2{40, 0})
			gametest.Hold(t, g, "right", 60)
			near(t, offsetOf(g, keeperOf(g, 1)), pillar.Sub(mgl32.Vec2{20, 0}), 0.1)
		}},
	})
}

func TestEnemies(t *testing.T) {
	checkRules(t, []rule{
		{"one finds its way round a wall, and bites", func(t *testing.T, g *game.Game) {
			entity.Get[navigation.Agent](g.World(), place(t, g, "Brute", pillar.Mul(1.3))).Follow = keeperOf(g, 1)
			gametest.Step(t, g, 200)
			gametest.Equal(t, g, "health before it has come", 100, playerOf(g).Health)
			gametest.Step(t, g, 120)
			if playerOf(g).Health == 100 {
				t.Error("the player has not been bitten")
			}
		}},
		{"bites add up", func(t *testing.T, g *game.Game) {
			place(t, g, "Mite", mgl32.Vec2{-6, 0})
			place(t, g, "Slime", mgl32.Vec2{6, 0})
			gametest.Step(t, g, 15)
			gametest.Equal(t, g, "health", 100-2-4, playerOf(g).Health)
		}},
		{"but only to a limit", func(t *testing.T, g *game.Game) {
			place(t, g, "Brute", mgl32.Vec2{-9, 0})
			place(t, g, "Brute", mgl32.Vec2{9, 0})
			gametest.Step(t, g, 15)
			gametest.Equal(t, g, "health", 100-7, playerOf(g).Health)
		}},
		{"a wave waits for its time, comes from out of sight, and stops at its limit", func(t *testing.T, g *game.Game) {
			_, err := g.Spawn("arena", entity.ChildOf(keeperOf(g, 1)), swarm.Wave{Enemy: "Mite", From: 1, Count: 10, Limit: 25}, ability.Alarm{Ticks: 5, Repeat: true})
			must.OK(t, err)
			gametest.Step(t, g, 55)
			gametest.Count[swarm.Enemy](t, g, 0, "arena")
			gametest.Step(t, g, 30)
			gametest.Count[swarm.Enemy](t, g, 25, "arena")
			for _, id := range inArena[swarm.Enemy](t, g) {
				agent, _ := entity.Value[navigation.Agent](g.World(), id)
				if at := offsetOf(g, id); at.Len() < 240 || agent.Follow != keeperOf(g, 1) {
					t.Errorf("an enemy at %v follows %v", at, agent.Follow)
				}
			}
		}},
	})
}

func TestWeapons(t *testing.T) {
	var rules []rule
	for title, inRange := range map[string]float32{"Embers": 120, "Wisps": 42, "Beacon": 90, "Bell": 30, "Flasks": 90} {
		rules = append(rules, rule{title + " kills what is in its range, once it has been chosen", func(t *testing.T, g *game.Game) {
			target, distant := place(t, g, "Mite", mgl32.Vec2{inRange, 0}), place(t, g, "Mite", mgl32.Vec2{-260, 0})
			gametest.Step(t, g, 200)
			gametest.Equal(t, g, "kills without it", 0, playerOf(g).Kills)
			perkOf(t, g, title).Level = 2
			gametest.Step(t, g, 250)
			gametest.Equal(t, g, "kills", 1, playerOf(g).Kills)
			gametest.Equal(t, g, "which are alive", []bool{false, true}, []bool{g.World().Alive(target), g.World().Alive(distant)})
		}})
	}
	checkRules(t, append(rules,
		rule{"an ember is spent on two enemies", func(t *testing.T, g *game.Game) {
			for _, offset := range []mgl32.Vec2{{100, 6}, {100, -6}, {106, 0}} {
				entity.Get[navigation.Agent](g.World(), place(t, g, "Mite", offset)).Radius = 1
			}
			place(t, g, "Ember", mgl32.Vec2{100, 0})
			gametest.Step(t, g, 2)
			gametest.Equal(t, g, "kills", 2, playerOf(g).Kills)
			gametest.Count[swarm.Shot](t, g, 0)
		}},
		rule{"might multiplies damage, and a blast throws a survivor back for a moment", func(t *testing.T, g *game.Game) {
			brute := place(t, g, "Brute", mgl32.Vec2{60, 0})
			playerOf(g).Might = 1.5
			place(t, g, "Blast", mgl32.Vec2{50, 0})
			gametest.Step(t, g, 60)
			gametest.Equal(t, g, "health", 70-9, entity.Get[swarm.Enemy](g.World(), brute).Health)
			near(t, offsetOf(g, brute), mgl32.Vec2{60 + 18, 0}, 2)
		}},
	))
}

func TestLootAndLevels(t *testing.T) {
	checkRules(t, []rule{
		{"a slime leaves a spark where it dies", func(t *testing.T, g *game.Game) {
			must.OK(t, g.RemoveEntity(place(t, g, "Slime", mgl32.Vec2{80, 0})))
			gametest.Count[swarm.Loot](t, g, 1)
			near(t, offsetOf(g, inArena[swarm.Loot](t, g)[0]), mgl32.Vec2{80, 0}, 0)
		}},
		{"loot within reach is collected, and other loot is not", func(t *testing.T, g *game.Game) {
			place(t, g, "Spark", mgl32.Vec2{30, 0})
			place(t, g, "Spark", mgl32.Vec2{-50, 0})
			gametest.Step(t, g, 30)
			gametest.Equal(t, g, "experience", 1, playerOf(g).Experience)
			gametest.Count[swarm.Loot](t, g, 1)
		}},
		{"a heart heals no further than full health", func(t *testing.T, g *game.Game) {
			playerOf(g).Health = 90
			place(t, g, "Heart", mgl32.Vec2{})
			gametest.Step(t, g, 10)
			gametest.Equal(t, g, "health", 100, playerOf(g).Health)
		}},
		{"enough experience stops the game for a choice, once for each level", func(t *testing.T, g *game.Game) {
			playerOf(g).Experience = 4 + 8 + 1
			for range 2 {
				gametest.Step(t, g, 3)
				showing(t, g, "perks", "arena", "stopped")
				gametest.Click(t, g, "card 2")
			}
			gametest.Step(t, g, 3)
			showing(t, g, "", "arena")
			gametest.Equal(t, g, "level and experience", [2]int{3, 1}, [2]int{playerOf(g).Level, playerOf(g).Experience})
		}},
		{"a perk at its highest level is not offered, and a boost adds to the player", func(t *testing.T, g *game.Game) {
			_, perks := gametest.Query[swarm.Perk](t, g)
			for _, perk := range slices.DeleteFunc(perks, func(p swarm.Perk) bool { return p.Title == "Heart" }) {
				perkOf(t, g, perk.Title).Level = perk.Max
			}
			playerOf(g).Experience = 4
			gametest.Step(t, g, 2)
			if _, err := ui.Find(g.Stage, "card 2"); !errors.Is(err, ui.ErrNotFound) {
				t.Errorf("looking for a second card gives %v", err)
			}
			gametest.Hold(t, g, "PadSouth", 1)
			gametest.Step(t, g, 1)
			gametest.Equal(t, g, "the player", swarm.Player{Number: 1, Health: 130, MaxHealth: 130, Speed: 72, Reach: 34, Might: 1, Level: 2}, *playerOf(g))
			gametest.Equal(t, g, "the perk's level", 1, perkOf(t, g, "Heart").Level)
		}},
	})
}

// die ends the run with a number of kills.
func die(t *testing.T, g *game.Game, kills int) {
	t.Helper()
	playerOf(g).Kills, playerOf(g).Health = kills, 0
	gametest.Step(t, g, 2)
	showing(t, g, "", "arena", "over")
}

func TestPausingAndEnding(t *testing.T) {
	loseFocus := func(t *testing.T, g *game.Game) { must.OK(t, eventbus.Post(g.EventBus(), input.FocusChanged{})) }
	var rules []rule
	for name, interrupt := range map[string]func(*testing.T, *game.Game){
		"the pause key":    func(t *testing.T, g *game.Game) { gametest.Hold(t, g, "Escape", 1) },
		"the HUD's button": func(t *testing.T, g *game.Game) { gametest.Click(t, g, "pause") },
		"losing the focus": loseFocus,
	} {
		rules = append(rules, rule{name + " stops the clock until Resume", func(t *testing.T, g *game.Game) {
			before := runOf(g).Ticks
			interrupt(t, g)
			gametest.Step(t, g, 20)
			showing(t, g, "pause", "arena", "stopped")
			gametest.Click(t, g, "Resume")
			gametest.Step(t, g, 5)
			gametest.Equal(t, g, "ticks", before+1+5, runOf(g).Ticks)
		}})
	}
	checkRules(t, append(rules,
		rule{"death wins over a level-up and a pause in the same tick", func(t *testing.T, g *game.Game) {
			playerOf(g).Experience = 100
			loseFocus(t, g)
			die(t, g, 0)
		}},
		rule{"giving up asks first, and keeps the score", func(t *testing.T, g *game.Game) {
			playerOf(g).Kills = 7
			gametest.Click(t, g, "pause")
			gametest.Click(t, g, "Give up")
			showing(t, g, "pause", "arena", "stopped")
			gametest.Click(t, g, "Yes")
			gametest.Step(t, g, 2)
			showing(t, g, "", "arena", "over")
			gametest.Equal(t, g, "scores", []swarm.Score{{Name: "Keeper", Kills: 7}}, swarm.HighScores.Get(g.World()))
		}},
		rule{"trying again starts afresh, and the best five scores are kept", func(t *testing.T, g *game.Game) {
			for _, kills := range []int{30, 10, 60, 20, 50, 40, 5} {
				die(t, g, kills)
				gametest.Click(t, g, "Try again")
			}
			gametest.Equal(t, g, "kills and health", []int{0, 100}, []int{playerOf(g).Kills, int(playerOf(g).Health)})
			var kills []int
			for _, score := range swarm.HighScores.Get(g.World()) {
				kills = append(kills, score.Kills)
			}
			gametest.Equal(t, g, "scores", []int{60, 50, 40, 30, 20}, kills)
		}},
		rule{"the title starts a new run after an old one", func(t *testing.T, g *game.Game) {
			die(t, g, 9)
			gametest.Click(t, g, "Title")
			startRun(t, g)
			gametest.Step(t, g, 2)
			gametest.Active(t, g, "arena")
			gametest.Equal(t, g, "the run", swarm.Run{Keepers: [8]entity.ID{gametest.Named(t, g, "player")}, Ticks: 2, Seed: runOf(g).Seed}, *runOf(g))
			gametest.Equal(t, g, "kills", 0, playerOf(g).Kills)
		}},
	))
}
