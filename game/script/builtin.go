package script

import (
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/debug"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

// builtIn names the parts of the built-in systems, as a game's options name its own.
// Their components are in the catalog, since prefab files and maps need those too.
func builtIn() []Option {
	return []Option{
		System(motion.System),
		Event[motion.TweenEnded]("TweenEnded"),

		Setup(func(g *game.Game) error { return input.Install(g.Stage) }),
		System(input.System),
		Resource[input.State]("Input"),
		Event[input.Pressed]("Pressed"),
		Event[input.Released]("Released"),
		Event[input.Acted]("Acted"),
		Event[input.FocusChanged]("FocusChanged"),
		Step("cursor", moveCursor),
		Step("bind", rebind),

		System(render.System),
		Resource[render.Fade]("Fade"),
		Event[render.AnimationFinished]("AnimationFinished"),
		Event[render.Faded]("Faded"),

		Setup(func(g *game.Game) error { return sound.Install(g.Stage) }),
		System(sound.System),
		Event[sound.Play]("PlaySound"),
		Event[sound.Stop]("StopSound"),
		Event[sound.SetVolume]("SetVolume"),

		System(ability.System),
		Event[ability.Trigger]("Trigger"),
		Event[ability.Signal]("Signal"),
		Event[ability.Used]("Used"),
		Event[ability.Refused]("Refused"),
		Event[ability.Ready]("Ready"),
		Event[ability.Expired]("Expired"),
		Event[ability.Rang]("Rang"),

		System(collision.System),
		System(debug.System),
		Event[collision.Entered]("Entered"),
		Event[collision.Exited]("Exited"),
		Event[collision.Landed]("Landed"),
		Event[collision.HitWall]("HitWall"),
		Event[collision.HitCeiling]("HitCeiling"),

		Component[tiled.Object]("TiledObject"),
		Component[tiled.Class]("TiledClass"),
		Component[tiled.Properties]("TiledProperties"),
	}
}

// builtInSteps are the steps that need the player, and not only its game. Each script gets its own.
func builtInSteps() map[string]stepReader {
	saves, snapshots := newSlots("save", keepSave), newSlots("snapshot", keepSnapshot)
	return map[string]stepReader{
		"activate":   onScene((*game.Game).ActivateScene),
		"deactivate": onScene((*game.Game).DeactivateScene),
		"push":       onScene((*game.Game).PushScene),
		"restart":    onScene((*game.Game).RestartScene),
		"pop":        reads(pop),
		"switch":     reads(switchScene),
		"tick":       readTick,
		"frame":      readFrame,
		"spawn":      readSpawn,
		"remove":     reads(remove),
		"set":        readSet,
		"unset":      readUnset,
		"attach":     readAttach,
		"register":   onRegistration((*game.Game).RegisterEntity),
		"deregister": onRegistration((*game.Game).DeregisterEntity),
		"transfer":   reads(transfer),
		"publish":    readPublish,
		"press":      readInjection(1),
		"release":    readInjection(0),
		"hold":       readHold,
		"screenshot": readScreenshot,
		"save":       saves.readKeep,
		"load":       saves.readReturn,
		"snapshot":   snapshots.readKeep,
		"rewind":     snapshots.readReturn,
		expectKey:    readExpect,
	}
}
