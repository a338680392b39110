package audio

const (
	// MaxPitch is the highest pitch of a [Player].
	MaxPitch = 16

	// taps is how many frames of the clip are interpolated to make one of the mix.
	taps = 4
	// bufferFrames is how far a player reads ahead. It is twice the longest step from one frame of the mix to the next.
	bufferFrames = 2*MaxPitch*MaxFileRate/SampleRate + taps
	// phaseUnit is one frame of a clip, in the units of a player's phase. It is a multiple of SampleRate,
	// so that at a pitch of 1 every sample rate has an exact step, and a loop never drifts.
	phaseUnit = SampleRate << 8
)

// Player is one playback of a [Clip]. It resamples the clip to [SampleRate] and applies a gain.
// Set Clip and Loop before the first use, and do not change them. A player is not safe for concurrent use.
//
// A pitch is a factor on the speed of playback, from 0 to [MaxPitch]. A gain is a [Frame] of factors, one for each channel.
type Player struct {
	Clip *Clip
	Loop bool

	// The play position is position + phase/phaseUnit, in frames of the clip.
	position, phase int64

	read frameReader // nil until Mix is called
	next int64       // the clip's first frame that has not been read
	// buffer[head:tail] has been read and is still needed. It starts one frame before the play position, or is empty after Skip.
	head, tail int
	buffer     [bufferFrames]Frame
}

// AtStart reports whether the player is on the clip's first frame.
func (p *Player) AtStart() bool { return p.position == 0 }

// Ended reports whether the player has passed the end of a clip that does not loop, or has met an error.
func (p *Player) Ended() bool { return p.position >= p.Clip.length }

// Skip advances by a number of frames of the mix without decoding anything.
func (p *Player) Skip(frames int, pitch float32) {
	p.head, p.tail = 0, 0
	p.advance(frames, p.step(pitch))
}

// step returns how far the phase moves for each frame of the mix.
func (p *Player) step(pitch float32) int64 {
	return max(1, int64(float64(p.Clip.rate)*float64(pitch)*(phaseUnit/SampleRate)+0.5))
}

// advance moves the play position by a number of steps, and returns how many whole frames of the clip it has passed.
func (p *Player) advance(steps int, step int64) int {
	phase := p.phase + int64(steps)*step
	passed := phase / phaseUnit
	p.phase = phase % phaseUnit
	if p.position += passed; p.Loop && p.position >= p.Clip.length {
		p.position %= p.Clip.length
	}
	return int(passed)
}

// Mix adds the next len(out) frames to out, with a gain that moves linearly and reaches to on the last of them.
func (p *Player) Mix(out []Frame, pitch float32, from, to Frame) error {
	var resampled [256]Frame
	step := p.step(pitch)
	slope := Frame{(to.Left - from.Left) / float32(len(out)), (to.Right - from.Right) / float32(len(out))}
	for len(out) > 0 {
		if p.bufferedSteps(step) < 1 {
			if err := p.refill(); err != nil {
				p.position = p.Clip.length
				return err
			}
		}
		n := int(min(int64(min(len(out), len(resampled))), p.bufferedSteps(step)))
		frames := p.buffer[p.head+1 : p.tail]
		if step != phaseUnit || p.phase != 0 {
			frames = resampled[:]
			interpolate(frames[:n], p.buffer[p.head:p.tail], p.phase, step)
		}
		accumulate(out, frames[:n], to, slope)
		p.head += p.advance(n, step)
		out = out[n:]
	}
	return nil
}

// bufferedSteps returns how many frames of the mix can be made before the buffer must be refilled.
func (p *Player) bufferedSteps(step int64) int64 {
	return (int64(p.tail-p.head-taps)*phaseUnit - p.phase) / step
}

// refill moves the frames that are still needed to the start of the buffer, and fills the rest.
// After the clip's last frame comes its first if the player loops, and otherwise silence.
func (p *Player) refill() error {
	if p.read == nil {
		p.read = p.Clip.newReader()
	}
	filled := copy(p.buffer[:], p.buffer[p.head:p.tail])
	if filled == 0 { // reading starts, or starts again after Skip
		if p.next = min(p.position, p.Clip.length) - 1; p.next < 0 {
			p.buffer[0], p.next, filled = Frame{}, 0, 1 // the frame before the first counts as silence
		}
	}
	p.head, p.tail = 0, len(p.buffer)
	for free := p.buffer[filled:]; len(free) > 0; {
		if p.next == p.Clip.length {
			if !p.Loop {
				clear(free)
				break
			}
			p.next = 0
		}
		n := min(int64(len(free)), p.Clip.length-p.next)
		if err := p.read(p.next, free[:n]); err != nil {
			return err
		}
		p.next, free = p.next+n, free[n:]
	}
	return nil
}

// interpolate resamples in to out by Catmull-Rom interpolation, with no low-pass filter.
// The first frame of out lies phase past in[1], and each later one a step further.
func interpolate(out, in []Frame, phase, step int64) {
	for i := range out {
		at := uint64(phase) / phaseUnit
		// The position is the fraction t of the way from b to c. wa, wc and wd weigh the other frames' differences from b.
		t := float32(int32(phase-int64(at)*phaseUnit)) * (1.0 / phaseUnit)
		frames := (*[taps]Frame)(in[at : at+taps])
		a, b, c, d := &frames[0], frames[1], &frames[2], &frames[3]
		bend := 0.5 * t * (t - 1)
		wd := bend * t
		wa, wc := bend-wd, t+bend-3*wd
		out[i] = Frame{
			b.Left + wa*(a.Left-b.Left) + (wc*(c.Left-b.Left) + wd*(d.Left-b.Left)),
			b.Right + wa*(a.Right-b.Right) + (wc*(c.Right-b.Right) + wd*(d.Right-b.Right)),
		}
		phase += step
	}
}

// accumulate adds in to the start of out. The gain changes by slope on each frame, and would be last on the last frame of out.
func accumulate(out, in []Frame, last, slope Frame) {
	remaining := float32(len(out))
	out = out[:len(in)]
	if slope == (Frame{}) {
		for i, f := range in {
			out[i].Left += last.Left * f.Left
			out[i].Right += last.Right * f.Right
		}
		return
	}
	for i, f := range in {
		remaining--
		out[i].Left += (last.Left - remaining*slope.Left) * f.Left
		out[i].Right += (last.Right - remaining*slope.Right) * f.Right
	}
}
