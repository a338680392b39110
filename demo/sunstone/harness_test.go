package sunstone_test

import (
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
)

// levelCase is a test that starts a new game, teleports the player to cell x, y of a map, and calls play.
type levelCase struct {
	name string
	x, y float32
	play func(*session)
}

func runLevelCases(t *testing.T, level string, list []levelCase) {
	t.Helper()
	var cases []gametest.Case
	for _, c := range list {
		cases = append(cases, gametest.Case{Name: c.name, Setup: buildWith(save.MemorySlot()), Check: func(t *testing.T, g *game.Game) {
			s := &session{t, g}
			s.newGame()
			if level == "tomb" {
				s.inventory()[sunstone.Key] = 1
				s.teleport(110, 15)
				s.tap("up", 45)
			}
			s.teleport(c.x, c.y)
			c.play(s)
		}})
	}
	gametest.Run(t, cases)
}

func buildWith(slot save.Slot) func(*game.Game) error {
	return func(g *game.Game) error { return sunstone.Build(g, os.DirFS(".."), slot) }
}

// session shortens the calls that every test makes.
type session struct {
	*testing.T
	g *game.Game
}

func newSession(t *testing.T, slot save.Slot) *session {
	s := &session{t, gametest.New()}
	s.must(buildWith(slot)(s.g))
	return s
}

// newQuickSession is newSession without the audit of every tick, for large tables and for games that only prepare or inspect a save.
func newQuickSession(t *testing.T, slot save.Slot) *session {
	s := &session{t, game.New(game.Seed(1))}
	s.must(buildWith(slot)(s.g))
	return s
}

func (s *session) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *session) want(what string, want, got any) {
	s.Helper()
	gametest.Equal(s, s.g, what, want, got)
}

func (s *session) wait(ticks int)             { gametest.Step(s, s.g, ticks) }
func (s *session) press(key string)           { gametest.Press(s, s.g, key) }
func (s *session) hold(key string, ticks int) { gametest.Hold(s, s.g, key, ticks) }

func (s *session) tap(key string, wait int) {
	s.hold(key, 1)
	s.wait(wait)
}

// choose clicks some buttons in turn.
func (s *session) choose(buttons ...string) {
	s.Helper()
	for _, text := range buttons {
		gametest.Click(s, s.g, text)
		s.wait(2)
	}
}

func (s *session) newGame() {
	s.Helper()
	s.choose("New game")
	s.wait(45)
}

// focus returns the text of the button that has the focus.
func (s *session) focus() string {
	for _, text := range []string{"Yes", "No", "New game", "Continue", "Quit", "Resume", "Save", "Load", "Quit to title", "The end"} {
		if found, err := ui.Find(s.g.Stage, text); err == nil && found.Focused {
			return text
		}
	}
	return ""
}

// post posts an event, as the window would, and runs the game until that has had its effect.
func post[E any](s *session, event E) {
	s.must(eventbus.Post(s.g.EventBus(), event))
	s.wait(2)
}

// until runs the game until something holds, and fails the test if that takes ten seconds.
func (s *session) until(what string, holds func() bool) {
	s.Helper()
	for i := 0; !holds(); i++ {
		if i == 600 {
			s.Fatalf("never: %s; the player is at %v", what, s.cellOf("player"))
		}
		s.wait(1)
	}
}

// component returns a component of the entity with a name.
func component[T any](s *session, name string) *T {
	s.Helper()
	return entity.Get[T](s.g.World(), gametest.Named(s, s.g, name))
}

func (s *session) health() int                   { return component[sunstone.Health](s, "player").Points }
func (s *session) inventory() sunstone.Inventory { return *component[sunstone.Inventory](s, "player") }
func (s *session) body() collision.Body          { return *component[collision.Body](s, "player") }
func (s *session) rising() bool                  { return component[motion.Velocity](s, "player").Linear[1] > 0 }

// cellOf returns an entity's position in cells, as the editor counts them: Y is down.
func (s *session) cellOf(name string) mgl32.Vec2 {
	p := component[transform.GlobalTransform](s, name).Position2d()
	return mgl32.Vec2{p[0] / 16, -p[1] / 16}
}

func (s *session) teleport(x, y float32) {
	s.must(render.Teleport(s.g.World(), gametest.Named(s, s.g, "player"), mgl32.Vec2{16 * x, -16 * y}))
	s.wait(2)
}

// recordEvents collects the events of a type from now on.
func recordEvents[E any](s *session) *[]E {
	var events []E
	eventbus.Subscribe(s.g.EventBus(), func(e E) { events = append(events, e) })
	return &events
}
