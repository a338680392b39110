// Package swarm is a top-down survival game: keep a lantern alight among thousands of enemies.
//
// [Build] puts it into a new game, which a window, a script or a test then runs. The code holds the rules and the
// menus. What things look like and how strong they are is in prefabs.yaml, and the arena is a Tiled map.
package swarm

import (
	"errors"
	"image"
	"io/fs"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

// The scenes. The last five are pushed over the title or the arena.
const (
	title   = "title"
	arena   = "arena"
	perks   = "perks"
	pause   = "pause"
	over    = "over"
	options = "options"
	scores  = "scores"
)

var resolution = image.Pt(480, 270)

// Run is the resource that describes the game in progress, or the last one.
type Run struct {
	Player       entity.ID
	Ticks, Kills int
	Pausing      bool // the pause menu is to open when this tick ends
}

// rules makes the systems that spawn prefabs.
type rules struct{ prefabs *prefabs.Library }

// Build adds Swarm to a new game, and shows its title. The assets are the files of the demo's folder.
// Options and high scores last only if the game was made with settings.Open.
func Build(g *game.Game, assets fs.FS) error {
	display := render.DisplayOf(g.World())
	display.Assets, display.Resolution = assets, resolution
	setTheme(g.World())

	components := []any{Player{}, Perk{}, Boost{}, Weapon{}, Shot{}, Enemy{}, Wave{}, Burrow{}, Drops{}, Loot{}}
	r := rules{prefabs.New(components...)}
	if err := errors.Join(g.AddTypes(components...), r.prefabs.Load(assets, "swarm/prefabs.yaml"), exposeEvents(g.EventBus())); err != nil {
		return err
	}
	ruins, err := tiled.Load(assets, "maps/arena.tmx", r.prefabs)
	if err != nil {
		return err
	}
	world := scene.Systems(ability.System(), r.waves(), motion.System(), navigation.System(), collision.System(),
		sound.System(), light.System(), particles.System(), render.System())
	return g.Apply(game.Scenes(
		scene.New(title, world, titleMenu(), scene.Populate(ruins.Populate), scene.Populate(r.populateTitle)),
		scene.New(arena, world, hud(), scene.Populate(ruins.Populate), scene.Populate(r.populateArena),
			scene.Systems(walking(), r.weapons(), wounds(), r.loot(), levelling(), interruptions())),
		perkMenu(), pauseMenu(), gameOverMenu(), optionsMenu(), scoresMenu(),
	), settings.KeepBindings(), settings.KeepVolumes(music, effects))
}

// exposeEvents names events, so that scripts can count them and a log can print them.
func exposeEvents(b *eventbus.Bus) error {
	return errors.Join(eventbus.Expose[Chosen](b, "Chosen"), eventbus.Expose[Score](b, "Score"),
		eventbus.Expose[collision.HitWall](b, "HitWall"))
}

func (r rules) populateTitle(c *system.Context) error {
	r.spawn(c, "Night")
	r.spawn(c, "Vigil")
	return nil
}

func (r rules) populateArena(c *system.Context) error {
	r.spawn(c, "Night")
	*runOf(c) = Run{Player: r.spawn(c, "Player")}
	return nil
}

func (r rules) spawn(c *system.Context, prefab string, overrides ...any) entity.ID {
	return c.Must(r.prefabs.Spawn(c.Home(), prefab, overrides...))
}

func runOf(c *system.Context) *Run { return entity.Resource[Run](c.World()) }

// positionOf returns an entity's place in the world.
func positionOf(c *system.Context, id entity.ID) mgl32.Vec2 {
	pose, _ := transform.Global(c.World(), id)
	return pose.Position2d()
}
