package sound

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/diorama/diorama/system/sound/internal/audio"
)

// voice is one playing sound: a player, with the game's settings for it.
// A voice that is paused or stopped first fades out, so a stopped one stays in the [voicePool] for a few milliseconds.
type voice struct {
	Play            // the event that started it; Volume is always set
	player          audio.Player
	startTick       uint64
	paused, stopped bool
}

// matches reports whether the name in a [Stop] or [SetVolume] picks this voice.
func (v *voice) matches(name string) bool { return v.Name == name || v.File == name }

// updateGain starts a ramp to the voice's volume, or to silence. Call it after changing Volume, paused or stopped.
func (v *voice) updateGain() {
	target := v.Volume.Or(1)
	if v.paused || v.stopped {
		target = 0
	}
	if v.player.Gain.SetTarget(target); !v.player.Mixing() { // nobody hears the voice, so a sudden change cannot click
		v.player.Gain.Finish()
	}
}

func (v *voice) finished() bool {
	return v.player.Ended() || v.stopped && v.player.Gain.FramesLeft == 0
}

// skip advances the voice without mixing it.
func (v *voice) skip(frames int) {
	if v.paused || v.stopped {
		frames = 0 // it keeps its position, but any fade ends
	}
	v.player.Skip(frames)
}

// voicePool holds a [Mixer]'s voices and its master volume. The game's goroutine
// changes them while a device's goroutine mixes them, so every method takes the lock.
type voicePool struct {
	mu     sync.Mutex
	voices []*voice // oldest first; at most MaxVoices are not stopped
	master audio.Ramp

	mixError atomic.Pointer[error] // the latest decoding error, until the game takes it
}

// start adds a voice. It replaces the one with the same name, if any. Otherwise,
// if the pool is full, it replaces the oldest that does not loop: that is voice stealing.
func (p *voicePool) start(next voice) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var sameName, oldestOneShot *voice
	others := 0 // the number of playing voices other than sameName
	for _, v := range p.voices {
		switch {
		case v.stopped:
		case next.Name != "" && v.Name == next.Name:
			sameName = v
		case v.Loop:
			others++
		default:
			others, oldestOneShot = others+1, cmp.Or(oldestOneShot, v)
		}
	}
	switch full := others == MaxVoices; {
	case sameName != nil && sameName.File == next.File && sameName.Loop && next.Loop: // the same loop plays on
		sameName.Play, sameName.paused = next.Play, next.paused
		sameName.updateGain()
		return nil
	case sameName != nil || full && oldestOneShot != nil:
		replaced := cmp.Or(sameName, oldestOneShot)
		replaced.stopped = true
		replaced.updateGain()
	case full && next.Loop:
		return fileError(next.File, fmt.Errorf("%w: %d sounds loop already, which is the limit", ErrInvalid, others))
	case full: // every voice loops, so the new sound is dropped
		return nil
	}
	next.updateGain()
	p.voices = append(slices.DeleteFunc(p.voices, (*voice).finished), new(next))
	return nil
}

// update calls f with every voice. It then applies what f has changed, and drops the voices that have finished.
func (p *voicePool) update(f func(*voice)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, v := range p.voices {
		f(v)
		v.updateGain()
	}
	p.voices = slices.DeleteFunc(p.voices, (*voice).finished)
}

// stop fades out and ends the voices for which match returns true.
func (p *voicePool) stop(match func(*voice) bool) {
	p.update(func(v *voice) { v.stopped = v.stopped || match(v) })
}

// setMasterVolume ramps to a volume, or goes straight there if nothing is being heard.
func (p *voicePool) setMasterVolume(volume float32) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.master.SetTarget(volume); !slices.ContainsFunc(p.voices, func(v *voice) bool { return v.player.Mixing() }) {
		p.master.Finish()
	}
}

// mix fills out with the sum of the voices, scaled by the master volume and clamped to full scale.
func (p *voicePool) mix(out []audio.Frame) {
	clear(out)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, v := range p.voices {
		audible := out
		if v.paused || v.stopped { // it plays only until it has faded out
			audible = out[:min(len(out), v.player.Gain.FramesLeft)]
		}
		if err := v.player.Mix(audible); err != nil {
			p.mixError.Store(new(formatError(v.File, err)))
		}
	}
	p.voices = slices.DeleteFunc(p.voices, (*voice).finished)
	for i, f := range out {
		gain := p.master.Next()
		out[i] = audio.Frame{Left: audio.Clamp(gain * f.Left), Right: audio.Clamp(gain * f.Right)}
	}
}
