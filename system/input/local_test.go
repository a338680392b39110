package input_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

type purchase struct {
	Item  string
	Count int
}

// framedGame is a game with one scene, whose simulation logs all that it hears of its players.
type framedGame struct {
	*game.Game
	local *system.Context // nil unless the game has local input
	log   []string
}

func newFramedGame(t testing.TB, withLocalInput bool) *framedGame {
	t.Helper()
	g := new(framedGame)
	logging := system.New("log", func(c *system.Context) error {
		note := func(e any) { g.log = append(g.log, strings.TrimPrefix(fmt.Sprintf("%T%v", e, e), "input.")) }
		system.On(c, func(e input.Pressed) { note(e) })
		system.On(c, func(e input.Released) { note(e) })
		system.On(c, func(e input.ControlPressed) { note(e) })
		system.On(c, func(e input.Joined) { note(e) })
		system.On(c, func(e input.Left) { note(e) })
		system.On(c, func(e input.FocusChanged) { note(e) })
		input.OnSent(c, func(player int, e purchase) { g.log = append(g.log, fmt.Sprint(player, " buys ", e)) })
		return nil
	})
	opts := []scene.Option{scene.Systems(logging)}
	if withLocalInput {
		opts = append(opts, scene.Local(scene.Systems(input.System(), system.New("hand", func(c *system.Context) error {
			g.local = c
			return nil
		}))))
	}
	g.Game = game.New(game.Seed(1), game.Scenes(scene.New("shop", opts...)))
	must.OK(t, g.Err())
	return g
}

// expect runs a tick, and checks what the simulation has heard since the last call.
func (g *framedGame) expect(t *testing.T, want string) {
	t.Helper()
	gametest.Step(t, g.Game, 1)
	gametest.Equal(t, g.Game, "heard", want, strings.Join(g.log, " "))
	g.log = nil
}

func TestLocalInputReachesTheSimulationAsTheDevicesWould(t *testing.T) {
	controls := []input.Level{{Control: "Space"}, {Control: "A"}, {Control: "D"}, {Control: "Q"}, {Control: "PadSouth", Pad: 2}, {Control: "PadLeftStickUp", Pad: 1}}
	names := []string{"jump", "left", "right", "up", "confirm", "x", "y", "Space", "Q", "PadSouth", "PadLeftStickUp"}
	direct, framed := newFramedGame(t, false), newFramedGame(t, true)
	feeds := []*input.Feed{input.NewFeed(direct.EventBus()), input.NewFeed(framed.EventBus())}
	random, presses := rand.New(rand.NewPCG(3, 4)), 0
	for tick := range 3000 {
		for range random.IntN(3) {
			l := &controls[random.IntN(len(controls))]
			if l.Value = float32(random.IntN(2)); l.Pad == 1 {
				l.Value *= random.Float32()
			}
			held := slices.DeleteFunc(slices.Clone(controls), func(l input.Level) bool { return l.Value == 0 })
			must.OK(t, feeds[0].Send(input.Report{Held: held}), feeds[1].Send(input.Report{Held: held}))
		}
		must.OK(t, direct.Step(1), framed.Step(1))
		for player := 1; player <= 2; player++ {
			want, got := input.Of(direct.World()).Player(player), input.Of(framed.World()).Player(player)
			for _, n := range names {
				if want.Down(n) != got.Down(n) || want.Pressed(n) != got.Pressed(n) || want.Released(n) != got.Released(n) ||
					math.Abs(float64(want.Value(n)-got.Value(n))) > 0.01 {
					t.Fatalf("tick %d: player %d's %s differs:\n%v\n%v", tick, player, n, want, got)
				}
			}
		}
		framed.log = slices.DeleteFunc(framed.log, func(line string) bool { return strings.HasPrefix(line, "Joined") })
		slices.Sort(direct.log)
		if slices.Sort(framed.log); !slices.Equal(direct.log, framed.log) {
			t.Fatalf("tick %d: heard %v, and with the devices %v", tick, framed.log, direct.log)
		}
		presses, direct.log, framed.log = presses+len(direct.log), nil, nil
	}
	if presses < 1000 {
		t.Errorf("there were only %d events", presses)
	}
}

func TestTheMouseAndTheScreenStayOutOfTheHash(t *testing.T) {
	still, moving := newFramedGame(t, true), newFramedGame(t, true)
	for i := range 20 {
		gametest.MoveCursor(t, moving.Game, float32(i), 3)
		if must.OK(t, still.Step(1), moving.Step(1)); still.Hash() != moving.Hash() {
			t.Fatal(must.Get(save.Diff(still.Game, moving.Game)))
		}
	}
	gametest.Equal(t, moving.Game, "cursor", mgl32.Vec2{19, 3}, input.DevicesOf(moving.World()).Cursor)
	gametest.Press(t, moving.Game, "MouseLeft")
	moving.expect(t, "ControlPressed{MouseLeft 0} Pressed{fire 1 [19 3]}")
}

func TestWhatALocalSystemClaimsNeverReachesTheSimulation(t *testing.T) {
	g, blocking := newFramedGame(t, true), true
	system.On(g.local, func(e input.RawDone) {
		if blocking {
			e.Block()
		}
	})
	gametest.Press(t, g.Game, "Space")
	g.expect(t, "")
	blocking = false
	g.expect(t, "")
	gametest.Equal(t, g.Game, "held with no press", true, input.Of(g.World()).Player(1).Down("jump"))
	gametest.Release(t, g.Game, "Space")
	g.expect(t, "Released{jump 1 [0 0]}")
}

func TestBothGamesShareTheBindings(t *testing.T) {
	g := newFramedGame(t, true)
	must.OK(t, input.Of(g.World()).Bind("jump", "J"), input.Of(g.Local().World()).Bind("fire", "J"))
	gametest.Press(t, g.Game, "J")
	g.expect(t, "ControlPressed{J 0} Pressed{jump 1 [0 0]} Pressed{fire 1 [0 0]}")
}

func TestCommandsAndAimsAreInput(t *testing.T) {
	g := newFramedGame(t, true)
	var recording bytes.Buffer
	recorder := must.Get(save.Record(&recording, g.Game))
	must.OK(t, input.Send(g.local, 1, purchase{"rope", 2}), input.Send(g.local, 1, "another type"), input.Send(g.local, 2, purchase{"<b>", 1}))
	must.OK(t, input.SetAim(g.local, 1, mgl32.Vec2{4, -5}))
	gametest.Press(t, g.Game, "jump")
	const heard = "1 buys {rope 2} Joined{2} 2 buys {<b> 1} Pressed{jump 1 [0 0]}"
	g.expect(t, heard)
	gametest.Step(t, g.Game, 5)
	must.OK(t, recorder.Stop())

	for _, withLocalInput := range []bool{false, true} {
		again := newFramedGame(t, withLocalInput)
		must.OK(t, save.Replay(bytes.NewReader(recording.Bytes()), again.Game))
		gametest.Equal(t, again.Game, "heard", heard, strings.Join(again.log, " "))
		gametest.Equal(t, again.Game, "aim", mgl32.Vec2{4, -5}, input.Of(again.World()).Aim(1))
		again.log = nil
		gametest.Press(t, again.Game, "fire")
		gametest.Step(t, again.Game, 2)
		if in := input.Of(again.World()).Player(1); in.Down("jump") || !in.Down("fire") {
			t.Errorf("after the replay the player holds %v", in)
		}
	}
}

func TestManyCommandsArriveInOrder(t *testing.T) {
	g := newFramedGame(t, true)
	var want []string
	for i := range input.MaxCommands {
		must.OK(t, input.Send(g.local, 1, purchase{Count: i}))
		want = append(want, fmt.Sprintf("1 buys { %d}", i))
	}
	if err := input.Send(g.local, 1, purchase{}); !errors.Is(err, input.ErrInvalid) {
		t.Errorf("one too many gave %v", err)
	}
	must.OK(t, g.Step(30))
	gametest.Equal(t, g.Game, "heard", want, g.log)
}

func TestBadCommandsAreRefused(t *testing.T) {
	g := newFramedGame(t, true)
	for want, err := range map[string]error{
		"export its fields":   input.Send(g.local, 1, struct{ secret int }{1}),
		"unsupported value":   input.Send(g.local, 1, math.NaN()),
		"the limit is 400":    input.Send(g.local, 1, strings.Repeat("x", 400)),
		"the player is 0":     input.Send(g.local, 0, purchase{}),
		"only a local system": input.Send(g.local.Simulation(), 1, purchase{}),
		"is not finite":       input.SetAim(g.local, 1, mgl32.Vec2{float32(math.Inf(1))}),
	} {
		if !errors.Is(err, input.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should say %q", err, want)
		}
	}
}

func TestALoadDoesNotLeaveKeysStuck(t *testing.T) {
	g := newFramedGame(t, true)
	gametest.Press(t, g.Game, "left")
	g.expect(t, "Pressed{left 1 [0 0]}")
	before := must.Get(g.Snapshot())
	gametest.Release(t, g.Game, "left")
	gametest.Press(t, g.Game, "right")
	g.expect(t, "Released{left 1 [0 0]} Pressed{right 1 [0 0]}")
	must.OK(t, g.Restore(before))
	g.expect(t, "Released{left 1 [0 0]}")
	gametest.Equal(t, g.Game, "x", float32(1), input.Of(g.World()).Player(1).Value("x"))
}

func TestATakenOverSamplerFeedsAnotherSeat(t *testing.T) {
	g := newFramedGame(t, true)
	must.OK(t, eventbus.Post(g.EventBus(), input.FocusChanged{Focused: true}))
	g.expect(t, "FocusChanged{true false}")
	sampler := must.Get(input.TakeOver(g.Game, g.Local(), 1))
	gametest.Equal(t, g.Game, "seat", 0, input.Seat(g.local, 1))
	sampler.SetSeat(1, 3)
	sampler.Reset(1)
	gametest.Equal(t, g.Game, "seat", 3, input.Seat(g.local, 1))
	post := func(d input.Delta) {
		must.OK(t, eventbus.Post(g.EventBus(), input.Frame{Players: [input.MaxPlayers]input.Delta{2: d}}))
	}

	// Nothing is taken for some ticks, as in a stall, and the window's events stay local.
	must.OK(t, eventbus.Post(g.EventBus(), input.FocusChanged{}))
	gametest.Hold(t, g.Game, "jump", 2)
	gametest.Press(t, g.Game, "fire")
	g.expect(t, "")
	post(input.Delta{Joined: true, Data: sampler.Take(1, nil)})
	g.expect(t, "Joined{3} Pressed{jump 3 [0 0]} Released{jump 3 [0 0]} Pressed{fire 3 [0 0]}")
	if data := sampler.Take(1, nil); len(data) > 0 {
		t.Errorf("a held key takes %v", data)
	}
	post(input.Delta{Left: true})
	g.expect(t, "Left{3} Released{fire 3 [0 0]}")
	post(input.Delta{Joined: true})
	g.expect(t, "Joined{3}")

	sampler.Release()
	g.expect(t, "Left{3}")
	gametest.Equal(t, g.Game, "player 1 holds fire", true, input.Of(g.World()).Player(1).Down("fire"))
}

// FuzzFrame checks that no data fails the simulation, or leaves it unable to be saved or released.
func FuzzFrame(f *testing.F) {
	f.Add([]byte("\x20\xff\x04jump\x00\x00\x30\x80\x05Space\x21\xff\x01x"))
	f.Add([]byte("\x40\x00\x00\xc0\x7f\x00\x00\x00\x00"))
	f.Add([]byte("\x80\x00\x00\x00\x00\xff\xff{"))
	f.Add([]byte("\x20\xff\x02\xff\xfe\x20\xff\x00\x0f\x01\xe0"))
	f.Fuzz(func(t *testing.T, data []byte) {
		g := newFramedGame(t, false)
		must.OK(t, g.AddSystem("shop", input.System()))
		must.Get(g.Spawn("shop", input.Controller{Player: 2}))
		for _, d := range []input.Delta{{Joined: true, Data: data}, {Data: data}, {Left: true}, {}} {
			must.OK(t, eventbus.Post(g.EventBus(), input.Frame{Players: [input.MaxPlayers]input.Delta{1: d}}), g.Step(1))
			var file bytes.Buffer
			must.OK(t, save.Write(&file, g.Game), save.Read(&file, g.Game))
		}
		if left := *input.Of(g.World()).Player(2); left != (input.Record{}) {
			t.Errorf("a player who has left holds %v", left)
		}
	})
}
