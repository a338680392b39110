package render

import (
	"fmt"

	"github.com/diorama/diorama/internal/asset/spritesheet"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/transform/fmath"
)

// playback is the clip that an Animation plays in one tick: one of its own, one of
// its sprite's sheet file, or the file's with the FPS and Once of its own. The zero value is no clip.
type playback struct {
	name      string
	frames    []int // the frame of each step
	loopSteps int   // how many of the steps a loop uses
	once      bool
	fps       float32
	durations *spritesheet.Clip // if it is not nil, its durations are used in place of fps
}

// choose sets a zero playback to the clip that a.Playing names. It stays zero if the animation has nothing to play.
// own is the animation's own clip of that name, and file is the sheet file of its sprite. Either may be nil.
func (p *playback) choose(a *Animation, own *Clip, file *spritesheet.Sheet) error {
	if file != nil && (own == nil || len(own.Frames) == 0) {
		return p.chooseFromFile(a, own, file)
	}
	if own == nil && a.Playing == "" {
		return nil
	}
	if err := renderdata.CheckOwnClip(a, own); err != nil {
		return err
	}
	p.name, p.frames, p.loopSteps, p.once, p.fps = own.Name, own.Frames, len(own.Frames), own.Once, renderdata.FPSOf(own)
	return nil
}

func (p *playback) chooseFromFile(a *Animation, own *Clip, file *spritesheet.Sheet) error {
	name := a.Playing
	if own != nil {
		name = own.Name
	}
	clip := file.Clip(name)
	switch {
	case clip == nil && own == nil && name == "": // an atlas stays on its frame until a clip is chosen
		return nil
	case clip == nil:
		return fmt.Errorf("%w: %w", ErrInvalid, file.Errorf("it has no clip %q, only %q", name, file.ClipNames()))
	case a.Playing == "":
		a.DefaultClip = clip.Name
	}
	p.name, p.frames, p.loopSteps, p.once, p.durations = clip.Name, clip.Frames, clip.LoopSteps, clip.Once, clip
	if own != nil {
		if p.once = p.once || own.Once; own.FPS.IsSet() {
			p.fps, p.durations = renderdata.FPSOf(own), nil
		}
	}
	return renderdata.CheckPace(a, p.name, p.fps)
}

// advance plays one tick of the animation, at a rate in ticks a second, and returns the frame to show.
func (p *playback) advance(a *Animation, rate float64) (frame int) {
	// elapsed counts the whole units of time that the clip has played, given the units in a second.
	elapsed := func(perSecond float64) int64 { return fmath.ToInt[int64](min(a.Ticks*perSecond/rate, 1<<62)) }
	var step int64
	if p.durations != nil {
		step = int64(p.durations.StepAt(elapsed(1000), !p.once))
	} else if step = elapsed(float64(p.fps)); !p.once {
		step %= int64(p.loopSteps)
	}
	a.Ticks += float64(renderdata.SpeedOf(a))
	last := int64(len(p.frames) - 1)
	a.Finished = step > last
	return p.frames[min(step, last)]
}
