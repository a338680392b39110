// Package optional has the types of a number and a vector that a struct literal may leave out,
// where leaving it out and setting it to zero mean different things:
//
//	sound.Play{File: "hit.wav"}                         // full volume
//	sound.Play{File: "hit.wav", Volume: optional.Of(0)} // silence
//
// Such a field may be taken down to zero by a slider, a tween or a formula, since every
// number means itself. Scripts, prefab files and JSON write its plain value, or null.
package optional
