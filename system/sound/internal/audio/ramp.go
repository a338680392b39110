package audio

// Ramp is a number that moves linearly to a target, over a number of frames.
type Ramp struct {
	Value, Target float32
	FramesLeft    int // until Value reaches Target
}

// Steady returns a ramp that stays at a value.
func Steady(value float32) Ramp { return Ramp{Value: value, Target: value} }

// MoveTo starts a ramp from the current value. With 0 frames it goes straight to the target.
// If it is on its way to that target already, and will be there sooner, it carries on.
func (r *Ramp) MoveTo(target float32, frames int) {
	if target != r.Target || frames < r.FramesLeft {
		r.Target, r.FramesLeft = target, frames
		if frames == 0 || r.Value == target {
			*r = Steady(target)
		}
	}
}

// Advance moves on by a number of frames.
func (r *Ramp) Advance(frames int) {
	if frames >= r.FramesLeft {
		*r = Steady(r.Target)
		return
	}
	r.Value += (r.Target - r.Value) * float32(frames) / float32(r.FramesLeft)
	r.FramesLeft -= frames
}
