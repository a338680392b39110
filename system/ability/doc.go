// Package ability counts ticks for a game: abilities with cooldowns and charges,
// timers that carry events, and lifetimes.
//
// Add [System] to a scene, give an entity [Abilities], and write what they do:
//
//	c.Spawn(ability.Abilities{{Name: "dash", Action: "dash", Cooldown: 30}})
//
//	system.On(c, func(e ability.Used) { ... })
//
// # Timers
//
// [Timers] send an event of the game's own after a number of ticks, once or repeatedly.
// The components [Alarm] and [Lifetime] cover the commonest cases with no code.
//
// # Time
//
// A countdown of n ticks that starts during tick T, or between it and the next, ends as
// tick T+n begins: before posted events and Computation. Those that end on one
// tick in one scene do so in the order in which they started.
//
// Every countdown belongs to an entity. It counts once on each tick in which any of that
// entity's scenes runs this system, and otherwise keeps what remains: through a pause, a
// transfer, or the restart of a scene that does not own the entity. It ends with no event
// when the entity is removed. Snapshots and saves hold every countdown.
//
// An entity's events go to its scene alone. If the entity is in several scenes, or a
// system of another scene caused the event, every running scene receives it, once.
//
// # Cost
//
// Countdowns wait in a heap. A tick on which none ends takes the same time
// however many there are; to start, end or cancel one takes logarithmic time.
package ability
