package platformer_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/transform"
)

// The ticks on which the player does things.
const (
	dart, halt, eagerRun, run  = 5, 10, 12, dart + runCooldown
	shoot, eagerShot           = 30, 33
	jump, airJump, wallJump    = 50, 55, 70
	turnBack, eagerWallJump    = 75, 85
	retreat, partingShot, rest = 110, 112, 120
	end                        = 140
)

// presses are each from a tick until just before another.
var presses = []struct {
	action      string
	from, until int
}{
	{"right", dart, halt}, {"right", eagerRun, eagerRun + 2}, {"right", run, wallJump + 2}, {"right", turnBack, retreat - 5}, {"left", retreat, rest},
	{"fire", shoot, shoot + 1}, {"fire", eagerShot, eagerShot + 1}, {"fire", partingShot, partingShot + 1},
	{"jump", jump, jump + 1}, {"jump", airJump, airJump + 1}, {"jump", wallJump, wallJump + 1}, {"jump", eagerWallJump, eagerWallJump + 1},
}

const (
	dt     = 1.0 / 60
	stride = runSpeed * dt
	flight = shotSpeed * dt
	reach  = wallX - heroSize/2 // where a wall stops a hero
)

// during is how many of the ticks up to and including now lie from one tick until just before another.
func during(now, from, until int) float64 { return float64(max(min(now+1, until)-from, 0)) }

// rise is the height that a jump has gained after n ticks.
func rise(n float64) float64 { return jumpSpeed*dt*n - gravity*dt*dt*n*(n+1)/2 }

// landing is the tick on which the wall jump comes down: the greater root of height + rise(n) = 0.
func landing() int {
	a := gravity * dt * dt / 2
	b := jumpSpeed*dt - a
	n := (b + math.Sqrt(b*b+4*a*rise(wallJump-jump))) / (2 * a)
	return wallJump - 1 + int(math.Ceil(n))
}

// place is where the leader is when a tick ends.
func place(tick int) (x, y float64) {
	x = min(stride*(during(tick, dart, halt)+during(tick, run, wallJump)), reach)
	x = min(x-stride*during(tick, wallJump, turnBack)+stride*during(tick, turnBack, retreat), reach)
	x -= stride * during(tick, retreat, rest)
	return x, heroSize/2 + max(rise(during(tick, jump, wallJump))+rise(during(tick, wallJump, end)), 0)
}

type happening struct {
	Tick int
	Who  string
	What string
}

// story is all that happens to the leader, late by a delay and mirrored if side is -1.
func story(who string, delay int, side float64) []happening {
	first, _ := place(shoot - 1)
	toWall := int(math.Floor((wallX-shotRadius-first)/flight)) + 1
	second, _ := place(partingShot - 1)
	all := []happening{{1, who, "landed"}}
	for _, h := range []struct {
		tick int
		what string
	}{
		{dart, "run"}, {eagerRun, "run: cooling"}, {dart + runCooldown, "run: ready"},
		{run, "run"}, {run + runCooldown, "run: ready"},
		{shoot, "attack"}, {eagerShot, "attack: cooling"}, {shoot + attackCooldown, "attack: ready"},
		{shoot - 1 + toWall, fmt.Sprintf("shot ends at %.1f", side*(first+flight*float64(toWall)))},
		{jump, "jump"}, {airJump, "jump: waiting"},
		{wallJump, "wall jump"}, {eagerWallJump, "wall jump: cooling"}, {wallJump + wallJumpCooldown, "wall jump: ready"},
		{turnBack, "run"}, {turnBack + runCooldown, "run: ready"},
		{landing(), "landed"}, {landing() + jumpCooldown, "jump: ready"},
		{retreat, "run"}, {retreat + runCooldown, "run: ready"},
		{partingShot, "attack"}, {partingShot + attackCooldown, "attack: ready"},
		{partingShot + shotTicks, fmt.Sprintf("shot ends at %.1f", side*(second-flight*shotTicks))},
	} {
		all = append(all, happening{h.tick + delay, who, h.what})
	}
	return all
}

// chronicle is a resource, so that a restore takes back what was heard.
type chronicle struct{ Heard []happening }

func listen(g *game.Game) *chronicle {
	w, bus := g.World(), g.EventBus()
	c := entity.Resource[chronicle](w)
	note := func(id entity.ID, what string) {
		c.Heard = append(c.Heard, happening{int(g.Engine().Tick()), w.Name(id), what})
	}
	eventbus.Subscribe(bus, func(e ability.Used) { note(e.Entity, e.Ability) })
	eventbus.Subscribe(bus, func(e ability.Refused) { note(e.Entity, fmt.Sprint(e.Ability, ": ", e.Reason)) })
	eventbus.Subscribe(bus, func(e ability.Ready) { note(e.Entity, e.Ability+": ready") })
	eventbus.Subscribe(bus, func(e collision.Landed) { note(e.ID, "landed") })
	eventbus.Subscribe(bus, func(e entity.Removed) {
		shot, _ := entity.Value[Shot](w, e.ID)
		t, _ := entity.Value[transform.Transform2d](w, e.ID)
		note(shot.By, fmt.Sprintf("shot ends at %.1f", t.Position.X()))
	})
	return c
}

// play gives the next tick its input, and runs it.
func play(t *testing.T, g *game.Game) {
	t.Helper()
	for _, p := range presses {
		if next := int(g.Engine().Tick()) + 1; next == p.from {
			gametest.Press(t, g, p.action)
		} else if next == p.until {
			gametest.Release(t, g, p.action)
		}
	}
	gametest.Step(t, g, 1)
}

// detour runs on, and comes back to the present tick.
func detour(t *testing.T, g *game.Game) {
	t.Helper()
	present, err := g.Snapshot()
	gametest.Press(t, g, "jump")
	gametest.Press(t, g, "fire")
	for range 7 {
		play(t, g)
	}
	if err := errors.Join(err, g.Restore(present)); err != nil {
		t.Fatal(err)
	}
}

func sorted(all []happening) []string {
	var lines []string
	for _, h := range all {
		lines = append(lines, fmt.Sprintf("%3d %s %s\n", h.Tick, h.Who, h.What))
	}
	slices.Sort(lines)
	return lines
}

func TestThePlatformerPlaysByTheEquationsOfMotion(t *testing.T) {
	for _, follower := range []Follower{{Delay: 1}, {Delay: 17}, {Delay: 30, Mirrored: true}} {
		side := 1.0
		if follower.Mirrored {
			side = -1
		}
		var hashes []uint64
		for _, rewinding := range []bool{false, true} {
			t.Run(fmt.Sprintf("delay %d, mirrored %v, rewinding %v", follower.Delay, follower.Mirrored, rewinding), func(t *testing.T) {
				g := gametest.New()
				if err := platformer(g, follower); err != nil {
					t.Fatal(err)
				}
				c := listen(g)
				for tick := 1; tick <= end+follower.Delay && !t.Failed(); tick++ {
					if rewinding {
						detour(t, g)
					}
					play(t, g)
					x, y := place(tick)
					gametest.Position2d(t, g, "leader", float32(x), float32(y))
					x, y = place(tick - follower.Delay)
					gametest.Position2d(t, g, "follower", float32(side*x), float32(y))
					if !rewinding {
						hashes = append(hashes, g.Hash())
					} else if tick <= len(hashes) {
						gametest.Equal(t, g, "the hash", hashes[tick-1], g.Hash())
					}
				}
				got, want := sorted(c.Heard), sorted(append(story("leader", 0, 1), story("follower", follower.Delay, side)...))
				if !slices.Equal(got, want) {
					t.Errorf("heard\n%v\nwant\n%v", got, want)
				}
			})
		}
	}
}
