package spritesheet

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/asset/assetfs"
)

var errTooManySteps = fmt.Errorf("%w: with their repeats, the clips show more than the limit of %d frames", assetfs.ErrTooLarge, MaxSteps)

// Clip is an animation of a sheet, with its direction and repeats written out as a list of steps. Each step shows one frame.
type Clip struct {
	Name string
	// Frames has an index in [Sheet.Frames] for each step. There is at least one.
	Frames []int
	// LoopSteps is how many of the steps a loop uses. A ping-pong ends on its first frame, and
	// a loop leaves that last step out so as not to show the frame twice. Other clips loop over all.
	LoopSteps int
	// Once says that the clip stops at its end, as a tag with a repeat count does.
	Once bool

	ends []int64 // for each step, the milliseconds from the clip's start to the step's end
}

// StepAt returns the step that shows a number of milliseconds after the clip's start.
// If the clip does not loop and has ended by then, it returns len(c.Frames).
func (c *Clip) StepAt(millis int64, loop bool) int {
	if loop {
		millis %= c.ends[c.LoopSteps-1]
	}
	step, _ := slices.BinarySearch(c.ends, millis+1)
	return step
}

// loopOf returns a clip that loops over all of some frames.
func loopOf(name string, frames []int) *Clip {
	return &Clip{Name: name, Frames: frames, LoopSteps: len(frames)}
}

// readClips sets the clips of a sheet whose frames have been read.
func (s *Sheet) readClips(raw *rawSheet) (err error) {
	var clips []*Clip
	switch {
	case len(raw.Meta.FrameTags) > 0:
		if clips, err = clipsFromTags(raw.Meta.FrameTags, s.FrameNames()); err == nil {
			s.Default = clips[0]
		}
	case len(raw.Animations) > 0:
		clips, err = s.clipsFromLists(raw.Animations)
	default:
		clips = clipsFromNumberedNames(s.FrameNames())
		if raw.Frames[0].Duration != nil { // an Aseprite file with no tags is one animation
			s.Default = s.timed(loopOf("", countTo(len(s.Frames))))
		}
	}
	s.clipsByName = make(map[string]*Clip, len(clips))
	for _, c := range clips {
		// Aseprite lets tags share a name, as those inside other tags often do. The name then stands for the first.
		if s.clipsByName[c.Name] == nil {
			s.Clips, s.clipsByName[c.Name] = append(s.Clips, s.timed(c)), c
		}
	}
	return err
}

// timed fills in c.ends from the durations of the sheet's frames, and returns c.
func (s *Sheet) timed(c *Clip) *Clip {
	c.ends = make([]int64, len(c.Frames))
	var millis int64
	for step, frame := range c.Frames {
		millis += int64(s.Frames[frame].Millis)
		c.ends[step] = millis
	}
	return c
}

// countTo returns the numbers from 0 to n-1.
func countTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
