package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/demo/swarm/bot"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/game/settings"
)

// demoGame is a game that -game can name.
type demoGame struct {
	name, title string
	scriptName  string // for reports
	note        string // marks a recording of its script

	// buildForPlayer sets the game up for -play, with the player's saves and settings.
	buildForPlayer func(*game.Game) error
	// playthrough plays the game's script, and keeps saves and settings in memory.
	playthrough func(...script.Option) (script.Result, error)
}

var (
	//go:embed playthrough.yaml
	sunstoneScript []byte
	//go:embed swarm/playthrough.yaml
	swarmScript []byte
)

const sunstoneScriptName, swarmScriptName = "playthrough.yaml", "swarm/playthrough.yaml"

var games = []*demoGame{sunstoneGame, swarmGame}

var sunstoneGame = &demoGame{
	name: "sunstone", title: "Sunstone", scriptName: sunstoneScriptName, note: "Sunstone, version 2",
	buildForPlayer: func(g *game.Game) error { return sunstone.Build(g, assets, save.UserSlot("diorama-sunstone", "game")) },
	playthrough:    func(opts ...script.Option) (script.Result, error) { return playSunstone(sunstone.Build, opts) },
}

var swarmGame = &demoGame{
	name: "swarm", title: "Swarm", scriptName: swarmScriptName, note: "Swarm, version 2",
	buildForPlayer: func(g *game.Game) error { return g.Apply(settings.Open("diorama-swarm"), game.Setup(buildSwarm)) },
	playthrough:    playSwarm,
}

func gameNamed(name string) (*demoGame, error) {
	var names []string
	for _, g := range games {
		if g.name == name {
			return g, nil
		}
		names = append(names, g.name)
	}
	return nil, fmt.Errorf("there is no game %q: the games are %s", name, strings.Join(names, " and "))
}

func playSunstone(build func(*game.Game, fs.FS, save.Slot) error, opts []script.Option) (script.Result, error) {
	setup := script.Setup(func(g *game.Game) error { return build(g, assets, save.MemorySlot()) })
	return script.Play(sunstoneScriptName, bytes.NewReader(sunstoneScript), append([]script.Option{setup}, opts...)...)
}

func buildSwarm(g *game.Game) error { return swarm.Build(g, assets) }

// playSwarm plays Swarm's script, in which the step "bot" says whether the bot is careful. It chooses perks from the first such step on.
func playSwarm(opts ...script.Option) (script.Result, error) {
	var player bot.Bot
	result, err := script.Play(swarmScriptName, bytes.NewReader(swarmScript), append([]script.Option{
		script.Setup(buildSwarm), script.Step("bot", player.Play),
	}, opts...)...)
	return result, errors.Join(player.Err(), err)
}
