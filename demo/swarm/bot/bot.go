// Package bot plays Swarm as a player does: it looks at the game between ticks, and posts input.
package bot

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

const (
	reactionTicks = 10 // between two decisions
	readingTicks  = 40 // spent on a level-up's cards
	headings      = 16 // the directions that it considers
)

// favourites are the perks that the bot wants, in order. Otherwise it takes the first card.
var favourites = []string{"Beacon", "Wisps", "Flasks", "Bell", "Embers", "Lodestone", "Fine oil", "card 1"}

// Bot steers the player away from enemies and towards loot, and chooses perks. The zero value is ready to use.
type Bot struct {
	StartsNights bool // it also clicks Play and Try again

	g       *game.Game
	careful bool
	walls   render.Tilemap
	waited  int // ticks since its last decision
	err     error
}

// Play has the bot act for this machine's player after each tick from now on, in a game that [swarm.Build] has made.
// Unless it is careful, it walks into the enemies. Call Play again to change that.
func (b *Bot) Play(g *game.Game, careful bool) error {
	if b.g == nil {
		b.err = g.Local().Install(system.New("bot", func(c *system.Context) error {
			act := func() { b.err = cmp.Or(b.err, b.act(swarm.KeeperOf(c))) }
			system.On(c, func(system.Computation) { g.Do(act) })
			return nil
		}))
	}
	b.g, b.careful = g, careful
	return b.err
}

// Err returns the bot's first error, or nil.
func (b *Bot) Err() error { return b.err }

func (b *Bot) act(keeper entity.ID) error {
	b.waited++
	active, menus := b.g.ActiveScenes(), b.g.Local().ActiveScenes()
	switch top, choosing := active[len(active)-1], slices.Contains(menus, "perks"); {
	case choosing && b.waited >= readingTicks:
		b.waited = 0
		return b.click(favourites...)
	case !choosing && top == "arena" && keeper != 0 && b.waited >= reactionTicks:
		b.waited = 0
		return b.steer(keeper)
	case b.StartsNights && (top == "title" || top == "over") && b.waited >= readingTicks:
		b.waited = 0
		return b.click("Play", "Try again")
	}
	return nil
}

// click clicks the first of some widgets that shows.
func (b *Bot) click(names ...string) (err error) {
	for _, name := range names {
		var widget ui.Found
		if widget, err = ui.Find(b.g.Local().Stage, name); err == nil {
			return widget.Click(b.g.EventBus())
		}
	}
	return err
}

// steer holds the four direction actions as an analog stick would.
func (b *Bot) steer(keeper entity.ID) error {
	way, err := b.bestHeading(keeper)
	hold := func(action string, strength float32) error {
		return eventbus.Post(b.g.EventBus(), input.Injected{Name: action, Value: min(max(strength, 0), 1)})
	}
	return errors.Join(err, hold("right", way.X()), hold("left", -way.X()), hold("up", way.Y()), hold("down", -way.Y()))
}

func (b *Bot) bestHeading(keeper entity.ID) (best mgl32.Vec2, err error) {
	if b.walls.Tilesets == nil {
		_, maps, err := scene.Query[render.Tilemap](b.g.Stage, "arena")
		if err != nil {
			return best, err
		}
		b.walls = maps[0]
	}
	w := b.g.World()
	player, _ := entity.Value[transform.Transform2d](w, keeper)
	enemies, enemyErr := nearby[swarm.Enemy](b.g, player.Position)
	loot, lootErr := nearby[swarm.Loot](b.g, player.Position)
	bestScore := float32(math.Inf(-1))
	for i := range headings {
		heading := transform.Degrees(float32(360 * i / headings)).Apply(mgl32.Vec2{1, 0})
		ahead := fmath.AddScaled2(player.Position, heading, 20)
		score := -fmath.Len2(ahead.Sub(mgl32.Vec2{672, -672})) / 40000 // the middle has the most ways out
		if b.careful {
			score += attraction(ahead, loot, 20) - float32(12*attraction(ahead, enemies, 0))
		} else {
			score += attraction(ahead, enemies, 20)
		}
		if score > bestScore && b.clear(player.Position, heading) {
			best, bestScore = heading, score
		}
	}
	return best, errors.Join(enemyErr, lootErr)
}

// nearby returns the positions of the entities with a T that the player can see.
func nearby[T any](g *game.Game, player mgl32.Vec2) (positions []mgl32.Vec2, err error) {
	ids, _, err := scene.Query[T](g.Stage, "arena")
	for _, id := range ids {
		if pose, _ := entity.Value[transform.Transform2d](g.World(), id); fmath.Len2(pose.Position.Sub(player)) < 150 {
			positions = append(positions, pose.Position)
		}
	}
	return positions, err
}

// attraction sums a weight for each position that falls with its distance from a point: steeply with no reach, and gently with a long one.
func attraction(point mgl32.Vec2, positions []mgl32.Vec2, reach float32) (sum float32) {
	for _, p := range positions {
		d := fmath.Len2(p.Sub(point)) + 4
		sum += 1 / (float32(d*d)/(1+reach) + reach)
	}
	return sum
}

// clear reports whether no wall lies a few steps along a heading.
func (b *Bot) clear(from, heading mgl32.Vec2) bool {
	for _, distance := range []float32{8, 18, 30} {
		if b.walls.At(b.walls.CellAt(fmath.AddScaled2(from, heading, distance))) != 0 {
			return false
		}
	}
	return true
}
