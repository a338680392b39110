package audio

const (
	// holdFrames is how long the gain stays down after a peak: 50 ms, or a period of the lowest audible tone.
	// A gain that recovered between the crests of a wave would distort it.
	holdFrames = SampleRate / 20
	// holdLevel is the level of output that counts as a peak. It is below 1 since the crests of a steady tone differ slightly.
	holdLevel = 0.99
	// releasePerFrame is the proportion by which the gain then recovers: 60 dB a second.
	releasePerFrame = 6.9 / SampleRate
)

// Limiter keeps a signal within full scale by turning it down, which keeps the shape of its waves where clipping would flatten them.
// It leaves a signal that is within full scale exactly as it is. It adds no delay, and so can look ahead only to the end
// of the block that it is given. The zero value is ready.
type Limiter struct {
	gain float32 // 0 while it is not limiting
	hold int     // the frames until the gain starts to recover
}

// Apply limits a block in place. Both channels get the same gain, so that sounds stay where they are panned.
func (l *Limiter) Apply(block []Frame) {
	var peak float32
	for _, f := range block {
		if f.exceeds(peak) {
			peak = f.peak()
		}
	}
	if l.gain == 0 && peak <= 1 {
		return
	}
	from, to := l.gain, l.gain
	if l.gain == 0 {
		from, to = 1, 1
	}
	if l.hold = max(0, l.hold-len(block)); l.hold == 0 {
		to = min(1, to*(1+releasePerFrame*float32(len(block))))
	}
	if to*peak > holdLevel {
		to, l.hold = min(to, 1/peak), holdFrames
	}
	// The gain moves in a straight line: over the whole block, or as much faster as it takes to be down in time for every frame.
	slope := (to - from) / float32(len(block))
	for i, f := range block {
		if f.exceeds(1 / from) {
			slope = min(slope, (1/f.peak()-from)/float32(i+1))
		}
	}
	for i, f := range block {
		gain := max(from+slope*float32(i+1), min(from, to))
		block[i] = Frame{Clamp(gain * f.Left), Clamp(gain * f.Right)} // rounding can leave a peak just over full scale
	}
	if l.gain = to; to == 1 {
		*l = Limiter{}
	}
}

func (f Frame) peak() float32 { return max(f.Left, -f.Left, f.Right, -f.Right) }

// exceeds is f.peak() > level, and is faster because it need not handle NaN.
func (f Frame) exceeds(level float32) bool {
	return f.Left > level || f.Left < -level || f.Right > level || f.Right < -level
}
