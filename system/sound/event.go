package sound

import "github.com/diorama/diorama/system/optional"

// Play is the event that starts a sound. A file that is missing or broken fails the game.
type Play struct {
	// File is the path of a WAV or Ogg Vorbis file among the game's assets.
	File string
	// Name lets [Stop] and [SetVolume] pick the sound, as its File also does. A new sound replaces one
	// that has the same name. If both loop the same file, the old one plays on, with the new one's settings.
	Name string
	// Volume scales the samples, up to [MaxVolume]. Left out, it is 1; optional.Of(0) is silence.
	Volume optional.Float
	// Loop repeats it until it is stopped.
	Loop bool
	// Scene is the scene with which it pauses and ends. With none, it outlasts scenes.
	Scene string
	// Timeless lets it play on when the game is restored to a tick before it began. It suits music, and the sound of rewinding.
	Timeless bool
}

// Stop is the event that ends the sounds whose Name or File is Name. If that is empty, it ends all sounds.
type Stop struct{ Name string }

// SetVolume is the event that changes the volume of the sounds whose Name
// or File is Name. If that is empty, it sets the master volume. 0 is silence.
type SetVolume struct {
	Name   string
	Volume float32
}
