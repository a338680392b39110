// Package script plays games that are written down in YAML, with no window or
// clock, and checks what they expect. One format serves for demos, tests and
// bug reports:
//
//	tick_rate: 10
//	scenes:
//	  - {id: desert, systems: [motion]}
//	entities:
//	  - name: ship
//	    scene: desert
//	    components: {Transform2d: {}, Velocity: {linear: [5, 0]}}
//	steps:
//	  - activate: desert
//	  - tick: 20
//	  - expect: {entity: ship, position: [10, 0]}
//
// [PlayFile] plays such a file. docs/scripts.md lists every key and step.
//
// # Your own game
//
// Scripts know the built-in systems and components. A game adds its own with
// one [Option] each: [System], [Component], [Resource], [Event] and [Step].
//
// # Errors
//
// The whole file is checked before its first step is played. Every error gives
// the file and the line. One that wraps [ErrUnmet] means that the game did not
// do what the script expects; any other, that the script could not be played.
//
// # Implementation
//
// The loader (loader.go) checks the file and turns each step into a closure, which the
// player (play.go) runs. Both use the entity table (entitytable.go), which maps the
// script's names to entities. A new built-in step is listed in builtin.go.
package script
