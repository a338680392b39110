package script

import (
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/debug"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/system/ui"
)

// builtInOptions names the built-in systems with their events and resources, and the steps that need only the game.
// The systems' components are in the catalog instead, since prefab files and maps need those too.
func builtInOptions() []Option {
	return []Option{
		sceneStep("activate", (*game.Game).ActivateScene),
		sceneStep("deactivate", (*game.Game).DeactivateScene),
		sceneStep("push", (*game.Game).PushScene),
		sceneStep("restart", (*game.Game).RestartScene),
		Step("pop", func(g *game.Game, _ struct{}) error { return g.PopScene() }),
		Step("switch", func(g *game.Game, args switchArgs) error { return g.SwitchScene(string(args.From), string(args.To)) }),

		System(motion.System),
		Event[motion.TweenEnded]("TweenEnded"),

		Setup(func(g *game.Game) error { return input.Install(g.Stage) }),
		System(input.System),
		Resource[input.State]("Input"),
		Event[input.Pressed]("Pressed"),
		Event[input.Released]("Released"),
		Event[input.Acted]("Acted"),
		Event[input.FocusChanged]("FocusChanged"),
		Event[input.CloseRequested]("CloseRequested"),
		Event[input.WindowChanged]("WindowChanged"),
		Event[input.MouseMotion]("MouseMotion"),
		Step("cursor", moveCursor),
		Step("bind", rebind),

		System(render.System),
		System(render.Animate),
		Resource[render.Fade]("Fade"),
		Event[render.AnimationFinished]("AnimationFinished"),
		Event[render.Faded]("Faded"),

		Setup(func(g *game.Game) error { return sound.Install(g.Stage) }),
		System(sound.System),
		Event[sound.Play]("PlaySound"),
		Event[sound.Stop]("StopSound"),
		Event[sound.SetVolume]("SetVolume"),
		Event[sound.SetPitch]("SetPitch"),
		Event[sound.SetPan]("SetPan"),

		System(ability.System),
		Event[ability.Trigger]("Trigger"),
		Event[ability.Signal]("Signal"),
		Event[ability.Used]("Used"),
		Event[ability.Refused]("Refused"),
		Event[ability.Ready]("Ready"),
		Event[ability.Expired]("Expired"),
		Event[ability.Rang]("Rang"),

		System(ui.System),
		Event[ui.Clicked]("WidgetClicked"),
		Event[ui.Changed]("WidgetChanged"),
		Event[ui.Cancelled]("WidgetCancelled"),
		Event[ui.Answered]("WidgetAnswered"),
		Event[ui.Submitted]("WidgetSubmitted"),
		Event[ui.Taken]("WidgetTaken"),

		System(light.System),
		System(particles.System),

		System(collision.System),
		System(debug.System),
		Event[collision.Entered]("Entered"),
		Event[collision.Exited]("Exited"),
		Event[collision.Landed]("Landed"),
		Event[collision.HitWall]("HitWall"),
		Event[collision.HitCeiling]("HitCeiling"),

		System(navigation.System),
		System(debug.Navigation),
		Event[navigation.Arrived]("Arrived"),
		Event[navigation.Unreachable]("Unreachable"),
		Event[navigation.Lost]("Lost"),

		Component[tiled.Object]("TiledObject"),
		Component[tiled.Class]("TiledClass"),
		Component[tiled.Properties]("TiledProperties"),
	}
}

// sceneStep adds a step whose value is a scene's name, and which calls a method of the game with it.
func sceneStep(name string, method func(*game.Game, string) error) Option {
	return Step(name, func(g *game.Game, id sceneName) error { return method(g, string(id)) })
}

type switchArgs struct {
	From, To sceneName `key:"required"`
}

// builtInSteps returns the readers of the steps that need the script's state as well as the game.
// Each script gets its own, since the readers of save and snapshot hold the script's slots.
func builtInSteps() map[string]stepReader {
	saves := slotStore{"save", captureSave, map[string]action{}}
	snapshots := slotStore{"snapshot", captureSnapshot, map[string]action{}}
	return map[string]stepReader{
		"tick":       readTick,
		"frame":      readFrame,
		"spawn":      readSpawn,
		"remove":     withArgs(readRemove),
		"set":        withArgs(readSet),
		"unset":      withArgs(readUnset),
		"attach":     withArgs(readAttach),
		"register":   registrationStep((*game.Game).RegisterEntity),
		"deregister": registrationStep((*game.Game).DeregisterEntity),
		"transfer":   withArgs(readTransfer),
		"publish":    readPublish,
		"press":      injectionStep(1),
		"release":    injectionStep(0),
		"hold":       withArgs(readHold),
		"screenshot": readScreenshot,
		"save":       saves.readStore,
		"load":       saves.readRestore,
		"snapshot":   snapshots.readStore,
		"rewind":     snapshots.readRestore,
		expectStep:   readExpect,
	}
}
