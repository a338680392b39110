package render

import (
	"fmt"

	"github.com/diorama/diorama/system/optional"
)

// Animation is a component that sets the Frame of the entity's [SpriteSheet] on
// each of its scene's ticks. It is game state, and runs whether or not anything is drawn.
type Animation struct {
	// Clips are the entity's own clips. If its Sprite's Image is a sheet file, it can also play the clips of that file.
	Clips []Clip
	// Playing names the clip that plays. Empty is the first of Clips or, if there are none, the first tag of the sheet file.
	Playing string
	// Speed multiplies the clip's rate. Unset, it is 1. It must not be negative: from a velocity, take the length.
	Speed optional.Float
	// Paused holds the frame.
	Paused bool
	// Ticks is how long the clip has played, each tick counting as Speed.
	Ticks float64
	// Finished is set when a clip that plays Once has ended.
	Finished bool
	// DefaultClip is set to the name of the sheet file's clip that plays while Playing is empty, so that Play does not restart that clip.
	DefaultClip string `entity:"unhashed" yaml:"-"`
}

// Clip is a named run of frames.
type Clip struct {
	Name string
	// Frames may be left out if the sprite's sheet file has a clip of this Name. FPS and Once then change how that one plays.
	Frames []int
	// FPS is the frames shown in a second. Unset, it is 10, and a clip of a sheet file keeps its durations.
	FPS optional.Float
	// Once stops on the last frame, rather than starting again.
	Once bool
}

// Play changes to a clip, from its start. It does nothing if that clip is the one playing, or has just finished.
func (a *Animation) Play(name string) {
	first := a.DefaultClip
	if len(a.Clips) > 0 {
		first = a.Clips[0].Name
	}
	if name != a.Playing && (a.Playing != "" || name != first) {
		a.Restart()
	}
	a.Playing = name
}

// Restart plays the clip again from its start.
func (a *Animation) Restart() { a.Ticks, a.Finished = 0, false }

// Validate returns the [ErrInvalid] with which playing the animation would fail a game, or nil.
// It knows only the animation's own Clips. For the sprite of a sheet file, use the Validate of a render.SheetFile.
func (a *Animation) Validate() error {
	if len(a.Clips) == 0 && a.Playing == "" {
		return nil
	}
	return CheckOwnClip(a, OwnClip(a))
}

// SpeedOf returns an animation's Speed, or its default.
func SpeedOf(a *Animation) float32 { return a.Speed.Or(1) }

// FPSOf returns a clip's FPS, or its default.
func FPSOf(c *Clip) float32 { return c.FPS.Or(10) }

// OwnClip returns the one of a.Clips that a.Playing names, or nil.
func OwnClip(a *Animation) *Clip {
	for i := range a.Clips {
		if a.Clips[i].Name == a.Playing || a.Playing == "" {
			return &a.Clips[i]
		}
	}
	return nil
}

// CheckOwnClip takes the result of [OwnClip], and returns [ErrInvalid] if that is nil or cannot be played.
func CheckOwnClip(a *Animation, c *Clip) error {
	switch {
	case c == nil:
		return fmt.Errorf("%w: its Animation has no clip %q, only %q", ErrInvalid, a.Playing, ClipNames(a))
	case len(c.Frames) == 0:
		return fmt.Errorf("%w: clip %q needs frames", ErrInvalid, c.Name)
	}
	return CheckPace(a, c.Name, FPSOf(c))
}

// CheckPace returns [ErrInvalid] if the animation cannot play the named clip at that FPS.
func CheckPace(a *Animation, clip string, fps float32) error {
	if !IsLength(fps) || !IsLength(SpeedOf(a)) || !(a.Ticks >= 0) {
		return fmt.Errorf("%w: clip %q has FPS %v, Speed %v and Ticks %v, which must be finite and not negative",
			ErrInvalid, clip, fps, SpeedOf(a), a.Ticks)
	}
	return nil
}

// ClipNames lists the names of a.Clips.
func ClipNames(a *Animation) []string {
	names := make([]string, len(a.Clips))
	for i, c := range a.Clips {
		names[i] = c.Name
	}
	return names
}
