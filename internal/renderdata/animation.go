package render

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/system/optional"
)

// Animation is a component that sets the Frame of the entity's [SpriteSheet] on
// each of its scene's ticks. It is game state, and runs whether or not anything is drawn.
type Animation struct {
	Clips []Clip
	// Playing names the clip that plays. Empty is the first.
	Playing string
	// Speed multiplies the clip's rate. Unset, it is 1. It must not be negative: from a velocity, take the length.
	Speed optional.Float
	// Paused holds the frame.
	Paused bool
	// Ticks is how long the clip has played, each tick counting as Speed.
	Ticks float64
	// Finished is set when a clip that plays Once has ended.
	Finished bool
}

// Clip is a named run of frames.
type Clip struct {
	Name   string
	Frames []int
	// FPS is the frames shown in a second. Unset, it is 10.
	FPS optional.Float
	// Once stops on the last frame, rather than starting again.
	Once bool
}

// Play changes to a clip, from its start. It does nothing if that clip is the one playing, or has just finished.
func (a *Animation) Play(name string) {
	if name != a.Playing && (a.Playing != "" || len(a.Clips) == 0 || a.Clips[0].Name != name) {
		a.Restart()
	}
	a.Playing = name
}

// Restart plays the clip again from its start.
func (a *Animation) Restart() { a.Ticks, a.Finished = 0, false }

// Validate returns the [ErrInvalid] with which playing the animation would fail a game, or nil.
func (a *Animation) Validate() (err error) {
	if len(a.Clips) > 0 || a.Playing != "" {
		_, err = PlayingClip(a)
	}
	return err
}

// SpeedOf returns an animation's Speed, or its default.
func SpeedOf(a *Animation) float32 { return a.Speed.Or(1) }

// FPSOf returns a clip's FPS, or its default.
func FPSOf(c *Clip) float32 { return c.FPS.Or(10) }

// PlayingClip returns the clip that a.Playing names, or [ErrInvalid] if there is none or it cannot be played.
func PlayingClip(a *Animation) (*Clip, error) {
	i := slices.IndexFunc(a.Clips, func(c Clip) bool { return c.Name == a.Playing || a.Playing == "" })
	if i < 0 {
		names := make([]string, len(a.Clips))
		for i, c := range a.Clips {
			names[i] = c.Name
		}
		return nil, fmt.Errorf("%w: its Animation has no clip %q, only %q", ErrInvalid, a.Playing, names)
	}
	c := &a.Clips[i]
	switch {
	case len(c.Frames) == 0:
		return nil, fmt.Errorf("%w: clip %q needs frames", ErrInvalid, c.Name)
	case !IsLength(FPSOf(c)) || !IsLength(SpeedOf(a)) || !(a.Ticks >= 0):
		return nil, fmt.Errorf("%w: clip %q has FPS %v, Speed %v and Ticks %v, which must be finite and not negative",
			ErrInvalid, c.Name, FPSOf(c), SpeedOf(a), a.Ticks)
	}
	return c, nil
}
