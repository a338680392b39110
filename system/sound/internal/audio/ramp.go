package audio

// rampFrames is how long a change of gain takes: 5 ms. A sudden change would be heard as a click.
const rampFrames = SampleRate / 200

// Ramp is a gain that moves linearly to its target, a frame at a time.
type Ramp struct {
	Value, Target float32
	FramesLeft    int // until Value reaches Target
}

// SetTarget starts a ramp from the current value, unless that is the target already.
func (r *Ramp) SetTarget(target float32) {
	if target != r.Target {
		r.Target, r.FramesLeft = target, rampFrames
	}
}

// Finish goes straight to the target.
func (r *Ramp) Finish() { r.Value, r.FramesLeft = r.Target, 0 }

// Next advances by a frame, and returns that frame's gain.
func (r *Ramp) Next() float32 {
	if r.FramesLeft > 0 {
		r.FramesLeft--
		r.Value = r.Target + (r.Value-r.Target)*float32(r.FramesLeft)/float32(r.FramesLeft+1)
	}
	return r.Value
}
