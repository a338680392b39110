package inspect

import (
	"fmt"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/bridge"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/schedule"
)

func storeOf(g *game.Game) *ecs.World { return (*ecs.World)(g.World()) }

func hostOf(g *game.Game) *schedule.Host { return bridge.Of(g.World()).Host }

type stateQuestion struct {
	Since uint64 // the serial of the last event that the page has
}

// state is all that the page shows of the game as a whole.
type state struct {
	clock
	Run      string
	Entities int
	Failure  string
	Scenes   []sceneState
	Stats    game.Stats
	Events   []event
	Counts   []eventCount
}

type clock struct {
	Tick   uint64
	Rate   int
	Paused bool
	Speed  float64
}

type sceneState struct {
	Name, Status string
	Systems      []string
	Disabled     []string
}

func (in *Inspector) state(q stateQuestion) (state, error) {
	g, start := in.game, time.Now()
	s := state{
		clock: in.clock(), Run: in.run, Entities: g.World().Len(), Stats: g.Stats(),
		Events: in.watch.events.since(q.Since), Counts: in.watch.events.counts(),
	}
	if err := g.Err(); err != nil {
		s.Failure = err.Error()
	}
	for _, scene := range hostOf(g).Scenes() {
		status := [...]string{schedule.Inactive: "inactive", schedule.Paused: "paused", schedule.Running: "running"}[scene.Status()]
		row := sceneState{Name: scene.Name, Status: status}
		for _, m := range scene.Members() {
			if row.Systems = append(row.Systems, m.Name()); !m.Enabled() {
				row.Disabled = append(row.Disabled, m.Name())
			}
		}
		s.Scenes = append(s.Scenes, row)
	}
	in.watch.renew(patience + 2*restFactor*time.Since(start))
	return s, nil
}

func (in *Inspector) clock() clock {
	e := in.game.Engine()
	return clock{e.Tick(), e.TickRate(), e.Paused(), e.Speed()}
}

type command struct {
	Do    string
	Speed float64
}

func (in *Inspector) control(c command) (_ clock, err error) {
	switch e := in.game.Engine(); c.Do {
	case "pause":
		e.Pause()
	case "resume":
		e.Resume()
	case "step":
		e.Nudge()
	case "speed":
		err = e.SetSpeed(c.Speed)
	default:
		err = fmt.Errorf("%q is not pause, resume, step or speed", c.Do)
	}
	return in.clock(), err
}
