package sound

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/sound/internal/audio"
)

const (
	// MaxVoices is how many sounds that [Play] started play at once. One more ends a sound that does not loop: a copy of the file
	// that has the most copies playing, so that a burst of one effect displaces only itself. Of those, it is
	// the one that distance makes quietest, or else the oldest.
	MaxVoices = 64
	// MaxSources is how many [Source] components are heard at once, beside those. If there are more, the loudest are heard.
	MaxSources = 64
	// MaxGroups is how many groups a game may name.
	MaxGroups = 256
	// MaxVolume is the highest volume.
	MaxVolume = 16
	// MaxPitch is the highest pitch: 16, or four octaves up.
	MaxPitch = audio.MaxPitch
	// MaxFade is the longest fade, in seconds.
	MaxFade = 3600
	// MaxFileRate is the highest sample rate of a file: 768,000.
	MaxFileRate = audio.MaxFileRate
	// MaxDecoded is the most frames of an Ogg or MP3 file that are decoded as it loads: 11 seconds at 48 kHz.
	// A longer one stays compressed, and is decoded as it plays.
	MaxDecoded = audio.MaxDecoded

	maxFalloff, maxPanning = 100, 100
)

// Errors of this package, for use with errors.Is.
var (
	// ErrFormat means that a file is damaged, or is not in a form that can be played.
	ErrFormat = errors.New("bad sound file")
	// ErrInvalid means that a field of an event or a component is out of range, or that there are too many loops or groups.
	ErrInvalid = errors.New("bad sound request")
)

// check refuses a sound with a number that is out of range.
func (e *Play) check() error {
	if e.MaxCopies < 0 {
		return fmt.Errorf("%w: the limit on copies is %d, and must not be negative", ErrInvalid, e.MaxCopies)
	}
	const huge = math.MaxFloat32
	at := e.At.Or(mgl32.Vec2{})
	return cmp.Or(checkVolume(e.Volume.Or(1)), checkPitch(e.Pitch.Or(1)), checkPan(e.Pan), checkFade(e.Fade),
		checkWithin("x of the position", at.X(), -huge, huge), checkWithin("y of the position", at.Y(), -huge, huge),
		checkWithin("range", e.Range.Or(DefaultRange), 0, huge), checkWithin("falloff", e.Falloff.Or(1), 0, maxFalloff))
}

func checkVolume(volume float32) error { return checkWithin("volume", volume, 0, MaxVolume) }

func checkPitch(pitch float32) error { return checkWithin("pitch", pitch, 0, MaxPitch) }

func checkPan(pan float32) error { return checkWithin("pan", pan, -1, 1) }

func checkFade(seconds float32) error { return checkWithin("fade in seconds", seconds, 0, MaxFade) }

// checkWithin refuses a value that is out of range. NaN fails both comparisons.
func checkWithin(what string, value, low, high float32) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%w: the %s is %v, and must be from %v to %v", ErrInvalid, what, value, low, high)
}
