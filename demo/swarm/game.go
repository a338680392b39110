// Package swarm is a top-down survival game for one to eight players: keep a lantern alight among thousands of enemies.
//
// [Build] puts it into a new game, which a window, a script or a test then runs, alone or in a match.
// The rules are simulated, and get only the players' input and commands. The view and the menus are local state.
// What things look like and how strong they are is in prefabs.yaml, and the arena is a Tiled map.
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
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

// The simulated scenes, which all players share.
const (
	title   = "title"
	arena   = "arena"
	stopped = "stopped" // pushed over the arena while every player is in a menu
	over    = "over"    // pushed over the arena once every keeper has fallen
)

// The local scenes: one player's menus.
const (
	perks   = "perks"
	pause   = "pause"
	options = "options"
	scores  = "scores"
)

var resolution = image.Pt(480, 270)

// Run is the resource that describes the night in progress, or the last one.
type Run struct {
	Keepers [input.MaxPlayers]entity.ID // by player, from the first; zero until that player has joined this night
	Ticks   int
	Seed    uint64 // of the perks on offer
}

// Coop is the resource that gives players 2 to 8 keepers too. Without it, a second gamepad would get a keeper that has no view or menus.
type Coop struct{ On bool }

// rules makes the systems that spawn prefabs.
type rules struct{ prefabs *prefabs.Library }

// Build adds Swarm to a new game, and shows its title. The assets are the files of the demo's folder.
// Options and high scores last only if the game was made with settings.Open.
func Build(g *game.Game, assets fs.FS) error {
	display := render.DisplayOf(g.World())
	display.Assets, display.Resolution = assets, resolution
	setTheme(g.World())

	components := []any{Player{}, Perk{}, Boost{}, Weapon{}, Owner{}, Shot{}, Enemy{}, Wave{}, Burrow{}, Drops{}, Loot{}}
	r := rules{prefabs.New(components...)}
	if err := errors.Join(g.AddTypes(append(components, Run{}, Coop{})...), r.prefabs.Load(assets, "swarm/prefabs.yaml"), exposeEvents(g.EventBus())); err != nil {
		return err
	}
	ruins, err := tiled.Load(assets, "maps/arena.tmx", r.prefabs)
	if err != nil {
		return err
	}
	world := scene.Systems(ability.System(), r.waves(), motion.System(), navigation.System(), collision.System(),
		sound.System(), light.System(), particles.System(), render.System())
	drawn := scene.Systems(render.System())
	return g.Apply(game.Scenes(
		scene.New(title, world, scene.Populate(ruins.Populate), scene.Populate(r.populateTitle), scene.Systems(proceeding()),
			scene.Local(drawn, titleMenu())),
		scene.New(arena, world, scene.Populate(ruins.Populate), scene.Populate(r.populateArena),
			scene.Systems(commands(), walking(), r.weapons(), wounds(), r.loot(), r.night()),
			scene.Local(drawn, hud(), scene.Populate(r.populateView), scene.Systems(sound.System(), view(), input.OnPress("pause", send(Pause{true}))))),
		scene.New(stopped, scene.Systems(commands(), resuming())),
		scene.New(over, scene.Systems(proceeding()), scene.Local(drawn, gameOverMenu())),
	), game.Local(game.Scenes(connectionStatus(), perkMenu(), pauseMenu(), optionsMenu(), scoresMenu()), game.Setup(func(local *game.Game) error {
		return errors.Join(local.Install(openingMenus()), local.Install(scoring()))
	})), settings.KeepBindings(), settings.KeepVolumes(music, effects))
}

// Host opens a game that [Build] has made to seven more players, who call rollback.Join and may come at any time.
func Host(g *game.Game, opts ...rollback.Option) (*rollback.Match, error) {
	entity.Resource[Coop](g.World()).On = true
	return rollback.Host(g, append([]rollback.Option{rollback.Players(input.MaxPlayers), rollback.WaitFor(1)}, opts...)...)
}

// exposeEvents names events, so that scripts can count them and a log can print them.
func exposeEvents(b *eventbus.Bus) error {
	return errors.Join(eventbus.Expose[Chosen](b, "Chosen"), eventbus.Expose[Scored](b, "Scored"),
		eventbus.Expose[collision.HitWall](b, "HitWall"))
}

func (r rules) populateTitle(c *system.Context) error {
	r.spawn(c, "Night")
	r.spawn(c, "Vigil")
	return nil
}

func (r rules) populateArena(c *system.Context) error {
	r.spawn(c, "Night")
	*runOf(c) = Run{Seed: c.Rand().Uint64()}
	r.admit(c)
	return nil
}

func (r rules) spawn(c *system.Context, prefab string, overrides ...any) entity.ID {
	return c.Must(r.prefabs.Spawn(c.Home(), prefab, overrides...))
}

// runOf serves local systems too, which may only read the result.
func runOf(c *system.Context) *Run { return entity.Resource[Run](c.World().Simulation()) }

// positionOf returns a simulated entity's place in the world.
func positionOf(c *system.Context, id entity.ID) mgl32.Vec2 {
	pose, _ := transform.Global(c.World().Simulation(), id)
	return pose.Position2d()
}
