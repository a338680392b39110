// Package audio decodes sound files, and resamples them to the rate of the mix. It knows nothing of a game.
//
// [Decode] turns the bytes of a WAV or Ogg Vorbis file into a [Clip], which never changes and so can be shared.
// A [Player] is one playback of a clip. It has a position and a gain, and adds the clip's frames to a buffer at [SampleRate].
//
// Files are not trusted. Whatever a file declares, decoding it takes bounded memory and time, and does not panic.
// Decode finds all damage except bad audio packets under good checksums in a long Ogg file, which are an error from [Player.Mix].
//
// Vorbis packets are decoded by github.com/jfreymuth/vorbis, which the comments call "the decoder". This package reads the
// Ogg container, indexes the packets for seeking, and checks the headers for anything that the decoder mishandles.
// It uses the terms of RFC 3533 (Ogg) and of the Vorbis I specification.
package audio

import "fmt"

const (
	// SampleRate is the number of frames in a second of the mix.
	SampleRate = 48_000
	// MaxFileRate is the highest sample rate of a file.
	MaxFileRate = 768_000
)

// Frame is one sample of each channel. Full scale is -1 to 1. A mono file has the same sample in both.
type Frame struct{ Left, Right float32 }

// Clip is a loaded file: a sequence of frames at the file's own sample rate.
type Clip struct {
	rate   int
	length int64 // in frames; at least 1 in a clip that Decode returns
	// newReader returns a reader for one [Player]. A reader may hold a decoder's state, so players do not share one.
	newReader func() frameReader
}

// frameReader fills out with a clip's frames, starting with frame number at. It is never asked for frames past the end.
type frameReader func(at int64, out []Frame) error

// statelessClip returns a clip whose players can all use one reader.
func statelessClip(rate int, length int64, read frameReader) *Clip {
	return &Clip{rate, length, func() frameReader { return read }}
}

func checkChannelsAndRate(channels, rate int) error {
	switch {
	case channels < 1 || channels > 2:
		return fmt.Errorf("it has %d channels, and must be mono or stereo", channels)
	case rate < 1 || rate > MaxFileRate:
		return fmt.Errorf("its sample rate is %d, and must be from 1 to %d", rate, MaxFileRate)
	}
	return nil
}

// Clamp limits a sample to full scale. NaN becomes silence. With min and max in place of the comparisons, mixing a voice is a tenth slower.
func Clamp(v float32) float32 {
	switch {
	case v >= -1 && v <= 1:
		return v
	case v > 1:
		return 1
	case v < -1:
		return -1
	}
	return 0
}
