package sound

import (
	"errors"
	"fmt"
)

// Errors of this package, for use with errors.Is.
var (
	// ErrFormat means that a file is damaged, or is not in a form that can be played.
	ErrFormat = errors.New("bad sound file")
	// ErrInvalid means that a volume is out of range, or that too many sounds loop.
	ErrInvalid = errors.New("bad sound request")
)

// MaxFileRate is the highest sample rate of a file.
const MaxFileRate = 768_000

// frame is one sample of each channel.
type frame struct{ left, right float32 }

// clip is a loaded file. It never changes, so voices share it.
type clip struct {
	rate   int
	frames int64 // at least 1, once decode has returned it
	// open returns a source for one voice.
	open func() source
}

// source fills out with a clip's frames from one on. It is never asked for more than there are.
type source func(at int64, out []frame) error

// shared is the open of a source that remembers nothing.
func shared(s source) func() source { return func() source { return s } }

// decoded returns a clip that holds all of c's frames in memory.
func (c *clip) decoded() (*clip, error) {
	all := make([]frame, c.frames)
	return &clip{c.rate, c.frames, shared(func(at int64, out []frame) error {
		copy(out, all[at:])
		return nil
	})}, c.open()(0, all)
}

func checkShape(channels, rate int) error {
	switch {
	case channels < 1 || channels > 2:
		return fmt.Errorf("it has %d channels, and must be mono or stereo", channels)
	case rate < 1 || rate > MaxFileRate:
		return fmt.Errorf("its sample rate is %d, and must be from 1 to %d", rate, MaxFileRate)
	}
	return nil
}

// limited clamps a sample to full scale. NaN becomes silence.
func limited(v float32) float32 {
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
