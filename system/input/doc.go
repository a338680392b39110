// Package input turns keys, mouse, touch and gamepads into named actions and axes.
//
// For one key, add [OnPress] to a scene:
//
//	g.AddSystem("title", input.OnPress("confirm", func(c *system.Context) error {
//		return scene.StageOf(c).SwitchScene("title", "desert")
//	}))
//
// To drive entities, add [System] and give each a [Controller], whose [Record]
// says what is down on this tick. A player fills the record, or code does, and the
// systems that read it cannot tell which.
//
// # Actions and axes
//
// A game starts with the actions left, right, up, down, jump, fire, confirm,
// cancel and pause, and the axes x and y. [State.Bind] changes them and adds more.
// Each press and release is a [Pressed] or [Released] event on the first tick
// after it, however ticks fall across frames.
//
// # Claiming input
//
// An interface sees input before the game does, as the events [RawControl], [RawPointer] and [Typed], and
// claims what it uses. A claimed control or pointer does not reach the game until it has been released:
//
//	system.On(c, func(e input.RawControl) {
//		if e.Phase == input.ControlDown && e.Is("confirm") && !e.Claimed() {
//			e.Claim() // so PadSouth does not also jump
//		}
//	})
//
// [State.RequestText] claims the whole keyboard, and [RawDone.Hold] feeds an action from a virtual control.
// [State.ScreenSize] is the size to lay out for.
//
// # Input is data
//
// Devices reach a game only as posted events: a back end sends [Report] through
// a [Feed], and tests post [Injected]. All input state is in the [State]
// resource and in controllers, so the same events on the same ticks, under the same
// [Bindings], repeat a game. The bindings are settings: no restore or load changes them.
//
// # Local input
//
// Once input is installed in a game's local game, that gets the devices. A [Sampler] turns its players' records into a [Frame]
// for each tick, which is all the input that the simulation then has, and what a match sends. A local system adds to its
// player's input with [Send] and [SetAim], and the simulation reads those with [OnSent] and [State.Aim].
//
// # Cost
//
// A tick on which no posted event arrives allocates nothing.
package input
