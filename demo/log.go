package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
)

// eventLog prints a game's events. It subscribes by name, so it runs beside the
// game loop, on copies of the events, and must not look into the world.
type eventLog struct {
	out   io.Writer
	quiet bool
	brief bool // leave out the events that are no part of the story
	tick  uint64
}

func (l *eventLog) subscribe(g *game.Game) error {
	if l.quiet {
		return nil
	}
	for _, name := range g.EventBus().Names() {
		if _, err := g.EventBus().SubscribeNamed(name, func(e any) { l.hear(name, e) }); err != nil {
			return err
		}
	}
	return nil
}

func (l *eventLog) hear(name string, event any) {
	var text string
	switch e := event.(type) {
	case system.Computation:
		l.tick = e.Tick
		return
	case render.Faded:
		text = fmt.Sprintf("from %s to %s", e.From, e.To)
	case scene.Activated:
		text = e.Scene
	case scene.Deactivated:
		text = e.Scene
	case scene.Transferred:
		text = fmt.Sprintf("entity %v, from %s to %s", e.Entity, e.From, e.To)
	case Crossed:
		text = fmt.Sprintf("%s (%v) goes through the %s, carrying: %s", e.Who, e.UUID, e.Door, strings.Join(e.Carrying, ", "))
	case Hurt:
		text = fmt.Sprintf("%s loses %d health to the %s, and has %d left", e.Who, e.Amount, e.By, e.Left)
	case Heal:
		text = fmt.Sprintf("entity %v regains up to %d health", e.Entity, e.Amount)
	default:
		if l.brief {
			return
		}
		text = fmt.Sprintf("%+v", e)
	}
	fmt.Fprintf(l.out, "  tick %3d  %-12s %s\n", l.tick, name, text)
}

// say is a step of the demo's own: it shows a line, and prints it after the events so far.
func (l *eventLog) say(g *game.Game, text string) error {
	caption(g, text)
	g.EventBus().Wait()
	_, err := fmt.Fprintln(l.out, text)
	return err
}
