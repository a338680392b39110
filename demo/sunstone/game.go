// Package sunstone is a small platform game: fetch the Sunstone from the pyramid, and set it on the altar.
//
// [Build] puts it into a new game, which a window, a script or a test then runs. The code holds the rules,
// a file to a job. What things look like and how strong they are is in prefabs.yaml, and where they stand is in the maps.
package sunstone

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
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

// The scenes. All but the pause menu have a map of their name.
const (
	title  = "title"
	desert = "desert"
	tomb   = "tomb"
	ending = "ending"
	pause  = "pause"
)

// ground is the collision layer that queries ask for. prefabs.yaml lists them all.
const ground collision.Layers = 1

// services holds what systems need from outside their scene. None of it is game state.
type services struct {
	game    *game.Game
	prefabs *prefabs.Library
	slot    save.Slot
	plain   bool // see BuildPlain
}

// Build adds Sunstone to a new game, and shows its title. The assets are the
// files of the demo's folder, and the slot is where the player's save is kept.
func Build(g *game.Game, assets fs.FS, slot save.Slot) error {
	return errors.Join(services{game: g, slot: slot}.build(assets), g.AddUpgrade(1, checkFirstRelease))
}

// BuildPlain is [Build] without lights, particles and flashes. The recordings that players made
// with the first release need it, since a recording is checked against a hash of the whole game. Saves need only Build.
func BuildPlain(g *game.Game, assets fs.FS, slot save.Slot) error {
	return services{game: g, slot: slot, plain: true}.build(assets)
}

func (s services) build(assets fs.FS) error {
	g := s.game
	display := render.DisplayOf(g.World())
	display.Assets, display.Resolution, display.PixelPerfect = assets, image.Pt(320, 180), true

	components := []any{ // prefab files, maps and saves refer to these by name
		Player{}, Runner{}, Follower{}, Health{}, Harm{}, Missile{}, Walker{}, Flyer{},
		Inventory{}, Pickup{}, Door{}, Shrine{}, Sign{}, Gauge{},
	}
	s.prefabs = prefabs.New(components...)
	if err := errors.Join(
		g.AddTypes(components...), s.prefabs.Load(assets, "prefabs.yaml"), bindControls(g), exposeEvents(g.EventBus()),
		input.Install(g.Stage), sound.Install(g.Stage), g.Install(music()), g.Install(s.rewinding()),
	); err != nil {
		return err
	}
	return errors.Join(
		s.addLevel(assets, desert), s.addLevel(assets, tomb),
		s.addMenuScene(assets, title, s.titleMenu()), s.addMenuScene(assets, ending, endingMenu()),
		g.AddScene(scene.New(pause, scene.Systems(s.pauseMenu(), banner(), render.System()))),
		g.ActivateScene(title))
}

// addLevel adds a playable scene. Within a phase, its systems run in the order listed.
func (s services) addLevel(assets fs.FS, id string) error {
	level, err := tiled.Load(assets, "maps/"+id+".tmx", s.prefabs)
	if err != nil {
		return err
	}
	populate := func(c *system.Context) error {
		c.Must(level.Spawn(c.Home(), entity.Name(id+" map")))
		c.Must(c.Spawn(entity.Name(id+" camera"), transform.Transform2d{},
			render.Camera2d{Offset: mgl32.Vec2{0, 16}, Smoothing: 0.12, Bounds: level.Bounds()}))
		s.spawn(c, "HUD", entity.Name(id+" HUD"))
		return nil
	}
	systems := []system.System{
		s.following(), input.System(), ability.System(), pausing(),
		running(), s.throwing(), drinking(), walking(), flying(), motion.System(), collision.System(),
		harming(), dying(), s.collecting(), doors(), shrines(), signs(),
		s.effects(), poses(), gauges(), banner(), rewindOverlay(), render.System(),
	}
	if !s.plain {
		if systems = append(systems, particles.System(), hits()); id == tomb {
			systems = append(systems, light.System(), torchlight())
		}
	}
	return s.game.AddScene(scene.New(id, scene.Populate(populate), scene.Systems(systems...)))
}

// addMenuScene adds a scene that shows a menu, with a map as its backdrop.
func (s services) addMenuScene(assets fs.FS, id string, menu system.System) error {
	backdrop, err := tiled.Load(assets, "maps/"+id+".tmx", s.prefabs)
	if err != nil {
		return err
	}
	return s.game.AddScene(scene.New(id, scene.Populate(backdrop.Populate), scene.Systems(menu, motion.System(), banner(), render.System())))
}

// spawn makes a prefab in a system's scene.
func (s services) spawn(c *system.Context, prefab string, overrides ...any) {
	c.Must(s.prefabs.Spawn(c.Home(), prefab, overrides...))
}

// exposeEvents names the game's events, so that scripts can count them and a log can print them.
func exposeEvents(b *eventbus.Bus) error {
	return errors.Join(
		eventbus.Expose[Hurt](b, "Hurt"), eventbus.Expose[Died](b, "Died"), eventbus.Expose[Revived](b, "Revived"),
		eventbus.Expose[Collected](b, "Collected"), eventbus.Expose[Crossed](b, "Crossed"), eventbus.Expose[Notice](b, "Notice"),
		eventbus.Expose[input.ControlPressed](b, "ControlPressed"))
}
