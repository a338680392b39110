package audio

const (
	// readFrames is about how many frames a player reads from its clip at a time.
	readFrames = 256
	// taps is how many frames of the clip are interpolated to make one of the mix.
	taps = 4
)

// Player is one playback of a [Clip]. It resamples the clip to [SampleRate] and applies a gain.
// Set Clip and Loop before the first use, and do not change them. A player is not safe for concurrent use.
type Player struct {
	Clip *Clip
	Loop bool
	Gain Ramp

	// The play position is position + phase/SampleRate, in frames of the clip. Integers accumulate no rounding error.
	position int64
	phase    int
	input    *inputBuffer // nil until Mix is called, and again after Skip
}

// inputBuffer reads ahead of a player.
type inputBuffer struct {
	read   frameReader
	next   int64   // the clip's first frame that has not been read
	window []Frame // the part of buffer still in use; it starts one frame before the play position
	buffer [readFrames + taps]Frame
}

// Mixing reports whether the player last advanced through Mix. If not, nobody hears it, and its gain can change at once.
func (p *Player) Mixing() bool { return p.input != nil }

// Ended reports whether the player has passed the end of a clip that does not loop, or has met an error.
func (p *Player) Ended() bool { return p.position >= p.Clip.length }

// Skip advances by a number of frames of the mix without decoding anything, and finishes the gain's ramp.
func (p *Player) Skip(frames int) {
	p.input = nil
	p.Gain.Finish()
	phase := int64(p.phase) + int64(frames)*int64(p.Clip.rate)
	p.phase = int(phase % SampleRate)
	p.advance(phase / SampleRate)
}

func (p *Player) advance(clipFrames int64) {
	if p.position += clipFrames; p.Loop {
		p.position %= p.Clip.length
	}
}

// Mix adds the next len(out) frames to out. It resamples by Catmull-Rom interpolation, with no low-pass filter.
func (p *Player) Mix(out []Frame) (err error) {
	if len(out) == 0 {
		return nil
	}
	if p.input == nil {
		p.input = &inputBuffer{read: p.Clip.newReader(), next: p.position}
		p.input.window = p.input.buffer[:1] // the frame before the first counts as silence
		if p.position > 0 {                 // starting in the middle of a wave would click, so fade in
			p.Gain.Value, p.Gain.FramesLeft = 0, rampFrames
		}
	}
	window, phase, rate, consumed := p.input.window, p.phase, p.Clip.rate, 0
	need := taps + rate/SampleRate // enough to interpolate one frame, and then to step to the next
	for i := range out {
		for len(window) < need {
			if window, err = p.refill(window); err != nil {
				p.position = p.Clip.length
				return err
			}
		}
		a, b, c, d := window[0], window[1], window[2], window[3]
		if phase != 0 { // the play position is the fraction t of the way from b to c; wa to wd are the frames' weights
			t := float32(phase) * (1.0 / SampleRate)
			wa, wc, wd := t*(t*(1-0.5*t)-0.5), t*(0.5+t*(2-1.5*t)), 0.5*t*t*(t-1)
			wb := 1 - wa - wc - wd
			b = Frame{wa*a.Left + wb*b.Left + wc*c.Left + wd*d.Left, wa*a.Right + wb*b.Right + wc*c.Right + wd*d.Right}
		}
		gain := p.Gain.Next()
		out[i].Left += gain * b.Left
		out[i].Right += gain * b.Right
		for phase += rate; phase >= SampleRate; phase -= SampleRate {
			window, consumed = window[1:], consumed+1
		}
	}
	p.input.window, p.phase = window, phase
	p.advance(int64(consumed))
	return nil
}

// refill moves the window to the start of the buffer, and returns it with at least one more frame.
// After the clip's last frame comes its first if the player loops, and otherwise silence.
func (p *Player) refill(window []Frame) ([]Frame, error) {
	in := p.input
	kept := copy(in.buffer[:], window)
	if in.next == p.Clip.length {
		if !p.Loop {
			clear(in.buffer[kept:])
			return in.buffer[:], nil
		}
		in.next = 0
	}
	n := int(min(int64(len(in.buffer)-kept), p.Clip.length-in.next))
	err := in.read(in.next, in.buffer[kept:kept+n])
	in.next += int64(n)
	return in.buffer[:kept+n], err
}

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
