package inspect

import (
	"fmt"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/internal/schedule"
)

func worldOf(g *game.Game) *ecs.World { return (*ecs.World)(g.World()) }

func scenesOf(g *game.Game) []*schedule.Scene { return gamestate.Of(g.World()).Scenes.All() }

// monitor reports the state of the game as a whole, and controls its clock. While a page keeps polling,
// it has the game time its systems, and logs its events. It is used only on the game's goroutine.
type monitor struct {
	game          *game.Game
	runID         string // tells this inspector from an earlier one on the same port, so that an old page reloads
	events        eventLog
	stopMeasuring func()      // nil while no page is polling
	idleTimer     *time.Timer // calls stop once the polls cease
}

type stateQuery struct {
	Since uint64 // the serial number of the last event that the page has
}

// gameState is all that the page shows of the game as a whole.
type gameState struct {
	clockState
	Run      string // the monitor's runID
	Entities int
	Failure  string
	Scenes   []sceneState
	Stats    game.Stats
	Events   []loggedEvent
	Counts   []eventCount
}

type clockState struct {
	Tick   uint64
	Rate   int
	Paused bool
	Speed  float64
}

type sceneState struct {
	Name, Status string
	Systems      []string
	Disabled     []string // those of the Systems that are disabled
}

// state answers the page's poll, which also keeps the measuring going.
func (m *monitor) state(q stateQuery) (gameState, error) {
	g, start := m.game, time.Now()
	s := gameState{
		clockState: m.clock(), Run: m.runID, Entities: g.World().Len(), Stats: g.Stats(),
		Events: m.events.since(q.Since), Counts: m.events.counts(),
	}
	if err := g.Err(); err != nil {
		s.Failure = err.Error()
	}
	for _, scene := range scenesOf(g) {
		status := [...]string{schedule.Inactive: "inactive", schedule.Paused: "paused", schedule.Running: "running"}[scene.Status()]
		row := sceneState{Name: scene.Name, Status: status}
		for _, system := range scene.Systems() {
			if row.Systems = append(row.Systems, system.Name()); !system.Enabled() {
				row.Disabled = append(row.Disabled, system.Name())
			}
		}
		s.Scenes = append(s.Scenes, row)
	}
	m.keepMeasuring(timeout + 2*pollDelayFactor*time.Since(start)) // well beyond the delay that the page will be told
	return s, nil
}

// keepMeasuring starts timing systems and logging events, or goes on, until there has been no call for a period.
func (m *monitor) keepMeasuring(period time.Duration) {
	if m.stopMeasuring == nil {
		m.stopMeasuring = m.game.Measure()
		m.idleTimer = time.AfterFunc(period, func() { m.game.Do(m.stop) })
	}
	m.idleTimer.Reset(period)
	m.events.observe(m.game)
}

// stop ends the timing and the logging, so that a game with no open page pays for neither.
func (m *monitor) stop() {
	if m.stopMeasuring != nil {
		m.idleTimer.Stop()
		m.stopMeasuring()
		m.stopMeasuring = nil
		m.events.detach()
	}
}

func (m *monitor) clock() clockState {
	e := m.game.Engine()
	return clockState{e.Tick(), e.TickRate(), e.Paused(), e.Speed()}
}

type clockCommand struct {
	Do    string
	Speed float64 // for "speed"
}

func (m *monitor) control(c clockCommand) (_ clockState, err error) {
	switch e := m.game.Engine(); c.Do {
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
	return m.clock(), err
}
