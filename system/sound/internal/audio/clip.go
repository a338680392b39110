// Package audio decodes sound files, and resamples them to the rate of the mix. It knows nothing of a game.
//
// [Decode] turns the bytes of a WAV, Ogg Vorbis or MP3 file into a [Clip], which never changes and so can be shared.
// A [Player] is one playback of a clip. It has a position, and adds the clip's frames to a buffer at [SampleRate].
// A [Ramp] changes a gain or a pitch smoothly, and a [Limiter] keeps the sum of the players within full scale.
//
// Files are not trusted. Whatever a file declares, decoding it takes bounded memory and time, and does not panic.
// Decode finds all damage to a file's structure. A bad audio packet in a file longer than [MaxDecoded] is an error from [Player.Mix].
//
// Packets are decoded by github.com/jfreymuth/vorbis or github.com/hajimehoshi/go-mp3, which the comments call "the decoder".
// This package reads the container, indexes the packets for seeking, and checks the headers for anything that the decoder mishandles.
// It uses the terms of RFC 3533 (Ogg), the Vorbis I specification and ISO 11172-3 (MP3).
package audio

import (
	"fmt"

	"github.com/diorama/diorama/internal/base/audioout"
)

const (
	// SampleRate is the number of frames in a second of the mix.
	SampleRate = audioout.SampleRate
	// MaxFileRate is the highest sample rate of a file.
	MaxFileRate = 768_000
	// MaxDecoded is the most frames of an Ogg or MP3 file that are decoded as it loads: 11 seconds at 48 kHz.
	// A longer one stays compressed, and is decoded as it plays.
	MaxDecoded = 1 << 19

	// maxPackets bounds the index of one file's audio packets. A packet commonly holds about 1,000 frames, so this is about a day.
	maxPackets = 1 << 22
)

var errTooManyPackets = fmt.Errorf("it has too many packets: the limit is %d", maxPackets)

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

// decodeIfShort decodes a compressed clip of up to [MaxDecoded] frames now, once for all its players.
func decodeIfShort(c *Clip) (*Clip, error) {
	if c.length < 1 || c.length > MaxDecoded {
		return c, nil
	}
	all := make([]Frame, c.length)
	return statelessClip(c.rate, c.length, func(at int64, out []Frame) error {
		copy(out, all[at:])
		return nil
	}), c.newReader()(0, all)
}

// recoverAs, when deferred, turns a panic into an error that wraps cause. Both decoders use numbers from the file as indexes without checking them.
func recoverAs(cause error, err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("%w: %v", cause, r)
	}
}

// Silence returns a short clip of silence.
func Silence() *Clip {
	return statelessClip(SampleRate, bufferFrames, func(_ int64, out []Frame) error {
		clear(out)
		return nil
	})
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

// Clamp limits a sample to full scale. NaN becomes silence.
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
