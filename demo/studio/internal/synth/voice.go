package synth

import (
	"strings"

	"github.com/diorama/diorama/transform/fmath"
)

// A pitch is a frequency in thousandths of a hertz.
type pitch = int64

const hertz pitch = 1000

// note returns the pitch with a name such as A4, F#3 or Eb5.
func note(name string) pitch {
	eighthOctave := [12]pitch{4186009, 4434922, 4698636, 4978032, 5274041, 5587652, 5919911, 6271927, 6644875, 7040000, 7458620, 7902133}
	step := strings.IndexByte("C.D.EF.G.A.B", name[0]) + strings.Count(name, "#") - strings.Count(name, "b")
	return eighthOctave[step] >> ('8' - name[len(name)-1])
}

// A partial is one of the sine waves in a voice.
type partial struct {
	ratio, level int64 // as percentages of the pitch and of full scale
	decay        int   // milliseconds to fall to a third, or 0 for never
}

// A voice is an instrument.
type voice struct {
	partials        []partial
	noise           partial // its ratio gives the top of a band of noise
	attack, release int     // in milliseconds; the release follows the note's length
	vibrato         int64   // in thousandths of the pitch
}

var (
	oud = voice{attack: 3, release: 90, partials: []partial{
		{100, 50, 420}, {200, 36, 260}, {300, 26, 170}, {400, 14, 110}, {500, 12, 80}, {600, 7, 50}, {800, 4, 30},
	}}
	flute = voice{attack: 35, release: 80, vibrato: 7, noise: partial{300, 14, 90}, partials: []partial{
		{100, 50, 2500}, {200, 13, 1500}, {300, 11, 1500}, {500, 2, 600},
	}}
	bass   = voice{attack: 5, release: 50, partials: []partial{{100, 55, 700}, {200, 32, 400}, {300, 16, 250}, {400, 8, 120}}}
	drone  = voice{attack: 400, release: 500, vibrato: 2, partials: []partial{{100, 40, 0}, {200, 20, 0}, {300, 10, 0}, {400, 4, 0}}}
	bell   = voice{attack: 2, release: 160, partials: []partial{{100, 55, 240}, {200, 16, 130}, {301, 10, 70}, {420, 6, 30}}}
	reed   = voice{attack: 4, release: 40, partials: []partial{{100, 60, 200}, {300, 18, 120}, {500, 8, 80}}}
	drum   = voice{attack: 2, release: 50, noise: partial{900, 25, 12}, partials: []partial{{100, 80, 80}, {159, 25, 40}, {230, 14, 25}}}
	rim    = voice{attack: 1, release: 30, noise: partial{800, 60, 16}, partials: []partial{{100, 30, 22}, {173, 22, 14}}}
	breath = voice{attack: 30, release: 70, noise: partial{100, 100, 150}}
)

// sine returns the sine of an angle, times fullScale. A full turn is 1<<32, and is rounded down to one of 4096 steps.
func sine(angle int64) int64 {
	sin, _ := fmath.SincosDegrees(float32(360*(uint32(angle)>>20)) / 4096)
	return int64(sin * fullScale)
}

// An envelope is the exponential decay of a partial. Its level is fixed-point, with 1<<30 for full volume.
type envelope struct{ level, decaySamples int64 }

func (p partial) envelope() envelope { return envelope{p.level << 30 / 100, int64(samples(p.decay))} }

// next scales a sample by the envelope, and advances the envelope by one sample.
func (e *envelope) next(sample int64) int64 {
	if e.decaySamples > 0 {
		e.level -= e.level / e.decaySamples
	}
	return sample * e.level >> 30
}

// play returns a note that slides from one pitch to another. It starts and ends at zero.
func (v voice) play(from, to pitch, ms int) []int64 {
	out := make([]int64, samples(ms+v.release))
	n, attack, release := int64(len(out)), int64(samples(v.attack)), int64(samples(v.release))
	fades := make([]envelope, len(v.partials))
	for k, p := range v.partials {
		fades[k] = p.envelope()
	}
	noise, hiss := noise{seed: uint32(from)}, v.noise.envelope()
	var angle int64
	for i := range n {
		p := from + (to-from)*i/n
		// The vibrato is at 5 Hz, and fades in over a quarter of a second.
		p += p * v.vibrato * sine(i*5<<32/Rate) / (1000 * fullScale) * min(i, Rate/4) / (Rate / 4)
		angle += p << 32 / (Rate * hertz)
		sum := hiss.next(noise.next(p * v.noise.ratio / 100))
		for k, partial := range v.partials {
			if p*partial.ratio/100 < Rate/2*hertz {
				sum += fades[k].next(sine(angle * partial.ratio / 100))
			}
		}
		out[i] = sum * min(i, attack) / attack * min(n-1-i, release) / release
	}
	return out
}

// noise generates band-passed white noise, as the difference of two one-pole low-pass filters.
type noise struct {
	seed      uint32
	high, low int64
}

func (n *noise) next(top pitch) int64 {
	const corner = Rate / 6 * hertz
	n.seed = n.seed*1664525 + 1013904223
	n.high += (int64(n.seed>>16) - fullScale - n.high) * top / (top + corner)
	n.low += (n.high - n.low) * top / (top + 4*corner)
	return 2 * (n.high - n.low)
}
