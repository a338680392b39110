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
	"github.com/diorama/diorama/system/ui"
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

func isLevel(id string) bool { return id == desert || id == tomb }

// ground is the collision layer that queries ask for. prefabs.yaml lists them all.
const ground collision.Layers = 1

// services holds what systems need from outside their scene. None of it is game state.
type services struct {
	game     *game.Game
	prefabs  *prefabs.Library
	slot     save.Slot
	ownsSlot bool // see Host.OwnSave. It is kept here so that a rewind to before the first save leaves it set
	plain    bool // see BuildPlain
}

// Build adds Sunstone to a new game, and shows its title. The assets are the
// files of the demo's folder, and the slot is where the player's save is kept.
func Build(g *game.Game, assets fs.FS, slot save.Slot) error {
	s := &services{game: g, slot: slot}
	setTheme(ui.ThemeOf(g.World()))
	if err := s.addLevels(assets); err != nil {
		return err
	}
	return errors.Join(
		s.addMenuScene(assets, title, s.titleMenu()), s.addMenuScene(assets, ending, endingMenu()), g.AddScene(scene.New(pause, s.pauseMenu())),
		s.addTouchControls(), g.Install(s.guardingProgress()), eventbus.Expose[Host](g.EventBus(), "Host"),
		g.AddTypes(Menu{}), g.AddUpgrade(1, checkFirstRelease), g.AddUpgrade(2, s.addWidgets),
		g.ActivateScene(title))
}

// addLevels adds the two levels, and all that they need: the display's settings, prefabs, bindings and installed systems.
func (s *services) addLevels(assets fs.FS) error {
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
	return errors.Join(s.addLevel(assets, desert), s.addLevel(assets, tomb))
}

// addLevel adds a playable scene. Within a phase, its systems run in the order listed.
func (s *services) addLevel(assets fs.FS, id string) error {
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
		s.running(), s.throwing(), drinking(), walking(), flying(), motion.System(), collision.System(),
		harming(), dying(), s.collecting(), doors(), shrines(), signs(),
		s.effects(), poses(), gauges(), banner(), rewindOverlay(), render.System(),
	}
	if !s.plain {
		if systems = append(systems, particles.System(), hits(), autoPausing(), notingProgress(), ui.System(), hidingTouchControls()); id == tomb {
			systems = append(systems, light.System(), torchlight())
		}
	}
	return s.game.AddScene(scene.New(id, scene.Populate(populate), scene.Systems(systems...)))
}

// addMenuScene adds a scene that shows a menu, with a map as its backdrop.
func (s *services) addMenuScene(assets fs.FS, id string, menu scene.Option) error {
	backdrop, err := tiled.Load(assets, "maps/"+id+".tmx", s.prefabs)
	if err != nil {
		return err
	}
	return s.game.AddScene(scene.New(id, scene.Populate(backdrop.Populate), menu))
}

// spawn makes a prefab in a system's scene.
func (s *services) spawn(c *system.Context, prefab string, overrides ...any) {
	c.Must(s.prefabs.Spawn(c.Home(), prefab, overrides...))
}

// exposeEvents names the game's events, so that scripts can count them and a log can print them.
func exposeEvents(b *eventbus.Bus) error {
	return errors.Join(
		eventbus.Expose[Hurt](b, "Hurt"), eventbus.Expose[Died](b, "Died"), eventbus.Expose[Revived](b, "Revived"),
		eventbus.Expose[Collected](b, "Collected"), eventbus.Expose[Crossed](b, "Crossed"), eventbus.Expose[Notice](b, "Notice"),
		eventbus.Expose[input.ControlPressed](b, "ControlPressed"))
}
