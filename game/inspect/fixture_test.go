package inspect_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"go.uber.org/goleak"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/inspect"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type Cargo struct {
	Crates uint8
	Target entity.ID
}

type Ping struct{ N int }

// newShipGame returns a paused game with a ship, 1v1, that moves a unit a tick, and its flag, 2v1. Each tick has 100 pings.
func newShipGame(t testing.TB) *game.Game {
	t.Helper()
	g := game.New(game.Seed(1))
	must.OK(t, gametest.Scene("sea", gametest.System(motion.System()), gametest.System(render.System()),
		gametest.System(system.New("sonar", func(c *system.Context) error {
			system.On(c, func(Ping) {})
			system.On(c, func(system.Computation) {
				for i := range 100 {
					system.Emit(c, Ping{i})
				}
			})
			return nil
		})),
		gametest.Entity("ship", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}}, Cargo{Crates: 3}, render.Sprite{Size: optional.XY(4, 4)}),
		gametest.Child("ship", "Red Flag", transform.Transform2d{}))(g))
	g.Engine().Pause()
	return g
}

// client sends the requests that the page would.
type client struct {
	t    testing.TB
	game *game.Game
	*inspect.Inspector
}

// serve serves a game that is not running.
func serve(t testing.TB, g *game.Game) client {
	t.Helper()
	inspector, err := inspect.Serve(g)
	must.OK(t, err)
	t.Cleanup(func() {
		must.OK(t, inspector.Close())
		http.DefaultClient.CloseIdleConnections()
	})
	return client{t, g, inspector}
}

// start serves a game, and runs it until the test ends.
func start(t testing.TB, g *game.Game) client {
	t.Helper()
	c, ended := serve(t, g), make(chan error)
	go func() { ended <- g.Start(context.Background()) }()
	t.Cleanup(func() {
		g.Stop()
		must.OK(t, <-ended)
	})
	return c
}

// betweenTicks runs f between ticks, and waits for it.
func (c client) betweenTicks(f func()) {
	done := make(chan struct{})
	c.game.Do(func() {
		defer close(done)
		f()
	})
	<-done
}

func (c client) hash() (hash uint64) {
	c.betweenTicks(func() { hash = c.game.Hash() })
	return hash
}

func (c client) request(endpoint, body string) *http.Request {
	r, err := http.NewRequestWithContext(c.t.Context(), http.MethodPost, c.URL()+"api/"+endpoint, strings.NewReader(body))
	must.OK(c.t, err)
	return r
}

func (c client) send(r *http.Request) (*http.Response, string) {
	c.t.Helper()
	response, err := http.DefaultClient.Do(r)
	must.OK(c.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must.OK(c.t, err)
	return response, string(body)
}

// reply has the fields of every response that the tests look at.
type reply struct {
	Tick   uint64
	Paused bool
	Speed  float64
	Scenes []struct{ Name, Status string }
	Stats  game.Stats
	Events []struct {
		Serial, Tick uint64
		Name, Text   string
	}
	Counts []struct{ Count int }

	Rows []struct{ ID, Name string }
	Next string

	UUID    string
	Missing []string
	Systems []struct {
		Scene, System, Why string
		In                 bool
	}
}

func (c client) ask(endpoint, query string) (a reply) {
	c.t.Helper()
	response, body := c.send(c.request(endpoint, query))
	if response.StatusCode != http.StatusOK {
		c.t.Fatalf("%s %s: %s: %s", endpoint, query, response.Status, body)
	}
	must.OK(c.t, json.Unmarshal([]byte(body), &a))
	return a
}

// step runs one tick.
func (c client) step() {
	before := c.ask("control", `{"Do": "step"}`).Tick
	for tick := before; tick == before; {
		c.betweenTicks(func() { tick = c.game.Engine().Tick() })
	}
}
