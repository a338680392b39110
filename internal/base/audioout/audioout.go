// Package audioout is what a back end knows of a game's sound. The window reaches the mixer through
// it and does not import package sound, so a game with no sound links no mixer and no decoders.
package audioout

import "io"

// SampleRate is the number of frames in a second of the mix.
const SampleRate = 48_000

// Source is a transient of the game's world, which sound.MixerOf fills in.
type Source struct {
	Mixer interface {
		Used() bool
		Open() io.ReadCloser
	}
}

// Used reports whether the game has a mixer, and has played a sound.
func (s *Source) Used() bool { return s.Mixer != nil && s.Mixer.Used() }
