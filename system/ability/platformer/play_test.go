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
	shortRun, halt, earlyRun, run = 5, 10, 12, shortRun + runCooldown
	shoot, earlyShot              = 30, 33
	jump, airJump, wallJump       = 50, 55, 70
	turnBack, earlyWallJump       = 75, 85
	retreat, partingShot, rest    = 110, 112, 120
	end                           = 140
)

// presses are the player's input. Each action is held from one tick until just before another.
var presses = []struct {
	action      string
	from, until int
}{
	{"right", shortRun, halt}, {"right", earlyRun, earlyRun + 2}, {"right", run, wallJump + 2}, {"right", turnBack, retreat - 5}, {"left", retreat, rest},
	{"fire", shoot, shoot + 1}, {"fire", earlyShot, earlyShot + 1}, {"fire", partingShot, partingShot + 1},
	{"jump", jump, jump + 1}, {"jump", airJump, airJump + 1}, {"jump", wallJump, wallJump + 1}, {"jump", earlyWallJump, earlyWallJump + 1},
}

const (
	dt          = 1.0 / 60
	runPerTick  = runSpeed * dt
	shotPerTick = shotSpeed * dt
	maxHeroX    = wallX - heroSize/2 // where a wall stops a hero
)

// ticksWithin is how many of the ticks up to and including now lie from one tick until just before another.
func ticksWithin(now, from, until int) float64 { return float64(max(min(now+1, until)-from, 0)) }

// rise is the height that a jump has gained after n ticks.
func rise(n float64) float64 { return jumpSpeed*dt*n - gravity*dt*dt*n*(n+1)/2 }

// landing is the tick on which the wall jump comes down: the greater root of height + rise(n) = 0.
func landing() int {
	a := gravity * dt * dt / 2
	b := jumpSpeed*dt - a
	n := (b + math.Sqrt(b*b+4*a*rise(wallJump-jump))) / (2 * a)
	return wallJump - 1 + int(math.Ceil(n))
}

// expectedPosition is where the leader is when a tick ends.
func expectedPosition(tick int) (x, y float64) {
	x = min(runPerTick*(ticksWithin(tick, shortRun, halt)+ticksWithin(tick, run, wallJump)), maxHeroX)
	x = min(x-runPerTick*ticksWithin(tick, wallJump, turnBack)+runPerTick*ticksWithin(tick, turnBack, retreat), maxHeroX)
	x -= runPerTick * ticksWithin(tick, retreat, rest)
	return x, heroSize/2 + max(rise(ticksWithin(tick, jump, wallJump))+rise(ticksWithin(tick, wallJump, end)), 0)
}

type logEntry struct {
	Tick int
	Who  string
	What string
}

// expectedLog is every event of the leader, late by a delay and mirrored if side is -1.
func expectedLog(who string, delay int, side float64) []logEntry {
	first, _ := expectedPosition(shoot - 1)
	toWall := int(math.Floor((wallX-shotRadius-first)/shotPerTick)) + 1
	second, _ := expectedPosition(partingShot - 1)
	all := []logEntry{{1, who, "landed"}}
	for _, h := range []struct {
		tick int
		what string
	}{
		{shortRun, "run"}, {earlyRun, "run: cooling"}, {shortRun + runCooldown, "run: ready"},
		{run, "run"}, {run + runCooldown, "run: ready"},
		{shoot, "attack"}, {earlyShot, "attack: cooling"}, {shoot + attackCooldown, "attack: ready"},
		{shoot - 1 + toWall, fmt.Sprintf("shot ends at %.1f", side*(first+shotPerTick*float64(toWall)))},
		{jump, "jump"}, {airJump, "jump: waiting"},
		{wallJump, "wall jump"}, {earlyWallJump, "wall jump: cooling"}, {wallJump + wallJumpCooldown, "wall jump: ready"},
		{turnBack, "run"}, {turnBack + runCooldown, "run: ready"},
		{landing(), "landed"}, {landing() + jumpCooldown, "jump: ready"},
		{retreat, "run"}, {retreat + runCooldown, "run: ready"},
		{partingShot, "attack"}, {partingShot + attackCooldown, "attack: ready"},
		{partingShot + shotTicks, fmt.Sprintf("shot ends at %.1f", side*(second-shotPerTick*shotTicks))},
	} {
		all = append(all, logEntry{h.tick + delay, who, h.what})
	}
	return all
}

// eventLog is a resource, so that a restore takes back the events that it undoes.
type eventLog struct{ Entries []logEntry }

func logEvents(g *game.Game) *eventLog {
	w, bus := g.World(), g.EventBus()
	c := entity.Resource[eventLog](w)
	record := func(id entity.ID, what string) {
		c.Entries = append(c.Entries, logEntry{int(g.Engine().Tick()), w.Name(id), what})
	}
	eventbus.Subscribe(bus, func(e ability.Used) { record(e.Entity, e.Ability) })
	eventbus.Subscribe(bus, func(e ability.Refused) { record(e.Entity, fmt.Sprint(e.Ability, ": ", e.Reason)) })
	eventbus.Subscribe(bus, func(e ability.Ready) { record(e.Entity, e.Ability+": ready") })
	eventbus.Subscribe(bus, func(e collision.Landed) { record(e.ID, "landed") })
	eventbus.Subscribe(bus, func(e entity.Removed) {
		shot, _ := entity.Value[Shot](w, e.ID)
		t, _ := entity.Value[transform.Transform2d](w, e.ID)
		record(shot.By, fmt.Sprintf("shot ends at %.1f", t.Position.X()))
	})
	return c
}

// stepWithInput gives the next tick its input, and runs it.
func stepWithInput(t *testing.T, g *game.Game) {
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

// runAheadAndRestore plays seven ticks with the wrong input, and restores the present tick.
func runAheadAndRestore(t *testing.T, g *game.Game) {
	t.Helper()
	present, err := g.Snapshot()
	gametest.Press(t, g, "jump")
	gametest.Press(t, g, "fire")
	for range 7 {
		stepWithInput(t, g)
	}
	if err := errors.Join(err, g.Restore(present)); err != nil {
		t.Fatal(err)
	}
}

func sorted(all []logEntry) []string {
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
				c := logEvents(g)
				for tick := 1; tick <= end+follower.Delay && !t.Failed(); tick++ {
					if rewinding {
						runAheadAndRestore(t, g)
					}
					stepWithInput(t, g)
					x, y := expectedPosition(tick)
					gametest.Position2d(t, g, "leader", float32(x), float32(y))
					x, y = expectedPosition(tick - follower.Delay)
					gametest.Position2d(t, g, "follower", float32(side*x), float32(y))
					if !rewinding {
						hashes = append(hashes, g.Hash())
					} else if tick <= len(hashes) {
						gametest.Equal(t, g, "the hash", hashes[tick-1], g.Hash())
					}
				}
				got, want := sorted(c.Entries), sorted(append(expectedLog("leader", 0, 1), expectedLog("follower", follower.Delay, side)...))
				if !slices.Equal(got, want) {
					t.Errorf("logged\n%v\nwant\n%v", got, want)
				}
			})
		}
	}
}
