package audio

import (
	"errors"
	"slices"
	"testing"
)

// The file formats are tested in package sound, through a game.

// countingClip returns a clip whose frame i has i+1 on the left.
func countingClip(rate int, length int64) *Clip {
	return statelessClip(rate, length, func(at int64, out []Frame) error {
		for i := range out {
			out[i] = Frame{Left: float32(at) + float32(i+1)}
		}
		return nil
	})
}

func TestAPlayerResamplesLoopsAndEnds(t *testing.T) {
	for name, c := range map[string]struct {
		clip  *Clip
		loop  bool
		want  []float32
		ended bool
	}{
		"silence follows the end": {countingClip(SampleRate, 3), false, []float32{1, 2, 3, 0, 0}, true},
		"a loop":                  {countingClip(SampleRate, 3), true, []float32{1, 2, 3, 1, 2}, false},
		"twice the rate":          {countingClip(2*SampleRate, 99), false, []float32{1, 3, 5, 7}, false},
		"half the rate":           {countingClip(SampleRate/2, 99), false, []float32{1, 1.5, 2, 2.5}, false},
		"a chain":                 {concatenate([]*Clip{countingClip(SampleRate, 2), countingClip(2*SampleRate, 4)}), false, []float32{1, 2, 1, 3, 0}, true},
	} {
		p, out := Player{Clip: c.clip, Loop: c.loop}, make([]Frame, len(c.want))
		err := p.Mix(out, 1, Frame{1, 1}, Frame{1, 1})
		near := func(f Frame, want float32) bool { return max(f.Left-want, want-f.Left) < 1e-5 }
		if err != nil || !slices.EqualFunc(out, c.want, near) || p.Ended() != c.ended {
			t.Errorf("%s: got %v, want %v; Ended is %v, and the error %v", name, out, c.want, p.Ended(), err)
		}
	}
}

func TestAReadErrorEndsEvenALoop(t *testing.T) {
	damaged := errors.New("damaged")
	p := Player{Clip: statelessClip(SampleRate, 9, func(int64, []Frame) error { return damaged }), Loop: true}
	if err := p.Mix(make([]Frame, 1), 1, Frame{}, Frame{}); !errors.Is(err, damaged) || !p.Ended() {
		t.Errorf("got %v, and Ended is %v", err, p.Ended())
	}
}
