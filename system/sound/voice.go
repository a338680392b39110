package sound

const (
	// block is how many frames are decoded or mixed at a time.
	block = 256
	// fade is how many frames a change of volume takes, 5 ms, so that it does not click.
	fade = SampleRate / 200
	// taps is how many frames of a file each frame of the mix is drawn from.
	taps = 4
)

// ramp is a gain that moves to its target in a straight line.
type ramp struct {
	now, target float32
	left        int // frames
}

func (r *ramp) aim(target float32) {
	if target != r.target {
		r.target, r.left = target, fade
	}
}

func (r *ramp) jump() { r.now, r.left = r.target, 0 }

func (r *ramp) next() float32 {
	if r.left > 0 {
		r.left--
		r.now = r.target + (r.now-r.target)*float32(r.left)/float32(r.left+1)
	}
	return r.now
}

// voice is one sound as it plays.
type voice struct {
	Play    // its Volume is always set
	clip    *clip
	started uint64 // the game's tick
	gain    ramp

	paused, stopped bool

	// Its place is at + phase/SampleRate frames into the clip. Whole numbers never drift.
	at    int64
	phase int
	tape  *tape // nil until a device hears it
}

// tape runs through a clip, round and round if it loops, and then into silence.
type tape struct {
	read   source
	next   int64
	window []frame // in buffer, from the frame before the voice's place
	buffer [block + taps]frame
}

// retune aims the gain at what the voice's state asks for.
func (v *voice) retune() {
	if v.paused || v.stopped {
		v.gain.aim(0)
	} else {
		v.gain.aim(v.Volume.Or(1))
	}
	if v.tape == nil {
		v.gain.jump()
	}
}

func (v *voice) halted() bool { return (v.paused || v.stopped) && v.gain.left == 0 }

func (v *voice) over() bool { return v.at >= v.clip.frames || v.stopped && v.gain.left == 0 }

// skip moves on by so many frames of the mix, with no decoding.
func (v *voice) skip(frames int) {
	v.tape = nil
	if v.gain.jump(); !v.halted() {
		phase := int64(v.phase) + int64(frames)*int64(v.clip.rate)
		v.phase = int(phase % SampleRate)
		v.advance(phase / SampleRate)
	}
}

func (v *voice) advance(frames int64) {
	if v.at += frames; v.Loop {
		v.at %= v.clip.frames
	}
}

// mix adds the voice to out, at the mix's rate. Between a file's frames it follows a Catmull-Rom curve.
func (v *voice) mix(out []frame) error {
	if v.paused || v.stopped {
		out = out[:min(len(out), v.gain.left)]
	}
	if len(out) == 0 {
		return nil
	}
	if v.tape == nil {
		v.tape = &tape{read: v.clip.open(), next: v.at}
		v.tape.window = v.tape.buffer[:1]
		if v.at > 0 { // it joins in mid-wave
			v.gain.now, v.gain.left = 0, fade
		}
	}
	window, phase, rate, passed := v.tape.window, v.phase, v.clip.rate, 0
	need := taps + rate/SampleRate // enough to interpolate, and then to step
	for i := range out {
		for len(window) < need {
			var err error
			if window, err = v.refill(window); err != nil {
				return err
			}
		}
		a, b, c, d := window[0], window[1], window[2], window[3]
		if phase != 0 {
			t := float32(phase) * (1.0 / SampleRate)
			wa, wc, wd := t*(t*(1-0.5*t)-0.5), t*(0.5+t*(2-1.5*t)), 0.5*t*t*(t-1)
			wb := 1 - wa - wc - wd
			b = frame{wa*a.left + wb*b.left + wc*c.left + wd*d.left, wa*a.right + wb*b.right + wc*c.right + wd*d.right}
		}
		gain := v.gain.next()
		out[i].left += gain * b.left
		out[i].right += gain * b.right
		for phase += rate; phase >= SampleRate; phase -= SampleRate {
			window, passed = window[1:], passed+1
		}
	}
	v.tape.window, v.phase = window, phase
	v.advance(int64(passed))
	return nil
}

// refill returns the window with at least one more frame.
func (v *voice) refill(window []frame) ([]frame, error) {
	t := v.tape
	kept := copy(t.buffer[:], window)
	if t.next == v.clip.frames {
		if !v.Loop {
			clear(t.buffer[kept:])
			return t.buffer[:], nil
		}
		t.next = 0
	}
	n := int(min(int64(len(t.buffer)-kept), v.clip.frames-t.next))
	err := t.read(t.next, t.buffer[kept:kept+n])
	t.next += int64(n)
	return t.buffer[:kept+n], err
}
