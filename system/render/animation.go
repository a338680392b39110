package render

import (
	"fmt"
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform/fmath"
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

func (a *Animation) speed() float32 { return a.Speed.Or(1) }

func (c *Clip) fps() float32 { return c.FPS.Or(10) }

// AnimationFinished is emitted when the last frame of a clip that plays Once has had its time.
type AnimationFinished struct {
	Entity entity.ID
	Clip   string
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
		_, err = a.clip()
	}
	return err
}

func (a *Animation) clip() (*Clip, error) {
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
	case !isLength(c.fps()) || !isLength(a.speed()) || !(a.Ticks >= 0):
		return nil, fmt.Errorf("%w: clip %q has FPS %v, Speed %v and Ticks %v, which must be finite and not negative",
			ErrInvalid, c.Name, c.fps(), a.speed(), a.Ticks)
	}
	return c, nil
}

type animated struct {
	ID        []entity.ID
	Animation []Animation
	Sheet     []SpriteSheet `cache:"read"`
}

// rateOf returns the ticks in a second, which is a whole number.
func rateOf(delta float32) float64 { return math.Round(1 / float64(delta)) }

// animate writes a sheet only when its frame changes, so that a painter has only those to read.
func animate(c *system.Context, cache *once.Cache[animated], e system.Computation) {
	if !cache.Begin(e.Tick) {
		return
	}
	rate, sheets := rateOf(e.Delta), entity.Of[SpriteSheet](c.World())
	for b := range cache.Batches() {
		if cache.AlreadyAdvanced(b.ID) {
			continue
		}
		for i, id := range b.ID {
			a := &b.Animation[i]
			if a.Paused || a.Finished || len(a.Clips) == 0 && a.Playing == "" {
				continue
			}
			clip, err := a.clip()
			if err != nil {
				c.Fail(fmt.Errorf("%s: %w", c.World().Describe(id), err))
				return
			}
			at, count := fmath.ToInt[int64](min(a.Ticks*float64(clip.fps())/rate, 1<<62)), int64(len(clip.Frames))
			if a.Finished = clip.Once && at >= count; a.Finished {
				at = count - 1
			}
			a.Ticks += float64(a.speed())
			if frame := clip.Frames[at%count]; frame != b.Sheet[i].Frame {
				if sheet := sheets.Get(id); sheet != nil { // the handler of another's event may have removed it
					sheet.Frame = frame
				}
			}
			if a.Finished && c.World().Alive(id) {
				system.Emit(c, AnimationFinished{id, clip.Name})
			}
		}
	}
}
