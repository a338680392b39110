package main

import (
	"fmt"
	"io"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// eventLog prints a game's events. It subscribes by name, so it runs on another goroutine
// than the game loop, on copies of the events, and must not read the world.
type eventLog struct {
	out   io.Writer
	story bool   // print scene changes and the games' own events
	all   bool   // print every other named event too
	tick  uint64 // of the latest Computation event
}

func (l *eventLog) subscribe(g *game.Game) error {
	if !l.story && !l.all {
		return nil
	}
	for _, name := range g.EventBus().Names() {
		if _, err := g.EventBus().SubscribeNamed(name, func(e any) { l.print(name, e) }); err != nil {
			return err
		}
	}
	return nil
}

func (l *eventLog) print(name string, event any) {
	var text string
	switch e := event.(type) {
	case system.Computation:
		l.tick = e.Tick
		return
	case scene.Activated:
		text = e.Scene
	case scene.Deactivated:
		text = e.Scene
	case scene.Transferred:
		text = fmt.Sprintf("entity %v, from %s to %s", e.Entity, e.From, e.To)
	case sunstone.Crossed:
		text = fmt.Sprintf("from the %s to the %s", e.From, e.To)
	case sunstone.Hurt:
		text = fmt.Sprintf("the %s, by the %s, with %d health left", e.Who, e.By, e.Left)
	case sunstone.Died:
		text = "the " + e.Who
	case sunstone.Revived:
		text = fmt.Sprintf("at %v", e.At)
	case sunstone.Collected:
		text = fmt.Sprintf("%s, and has %d", e.Item, e.Have)
	case sunstone.Notice:
		text = e.Text
	case swarm.Chosen:
		text = fmt.Sprintf("%s, by player %d", e.Title, e.Player)
	case swarm.Scored:
		text = fmt.Sprintf("player %d, %v", e.Player, swarm.Score{Kills: e.Kills, Seconds: e.Seconds})
	default:
		if !l.all {
			return
		}
		text = fmt.Sprintf("%+v", e)
	}
	fmt.Fprintf(l.out, "  tick %4d  %-12s %s\n", l.tick, name, text)
}

// say implements the script step "say". It waits until the events so far have been printed, and then prints a line.
func (l *eventLog) say(g *game.Game, text string) error {
	g.EventBus().Wait()
	_, err := fmt.Fprintln(l.out, text)
	return err
}
