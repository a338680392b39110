package sound

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/diorama/diorama/system/sound/internal/audio"
)

// maxFading is how many stopped voices may be in a long fade at once. Past it, the oldest is cut short.
const maxFading = MaxVoices + MaxSources

// voicePool holds a [Mixer]'s voices and volumes. The game's goroutine changes them while a device's
// goroutine mixes them, so a method takes the lock unless its comment says that the caller holds it.
type voicePool struct {
	mu      sync.Mutex
	voices  []*voice // oldest first
	spare   []*voice // finished voices, kept so that playing a sound allocates nothing
	volumes volumes
	output  output
	copies  map[*audio.Clip]int // scratch for stealVoice

	failure atomic.Pointer[badFile] // the latest damage that was found in a long file as it played, until the game takes it
}

// badFile is a file, and why it cannot be played.
type badFile struct {
	file string
	err  error
}

// play starts the sound of a [Play] event, and ends any that must make way for it.
func (p *voicePool) play(r *request) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.removeFinished()
	if r.Name != "" {
		if i := slices.IndexFunc(p.voices, func(v *voice) bool { return !v.stopped && v.Name == r.Name }); i >= 0 {
			if p.voices[i].continuesAs(r) {
				r.startTick, r.tentative = p.voices[i].startTick, p.voices[i].tentative // a restore goes by when the sound began
				p.voices[i].change(r, r.Fade)
				return nil
			}
			p.voices[i].stop(r.Fade)
		}
	}
	added := p.add(r)
	isCopy := func(v *voice) bool { return v.clip == r.clip }
	for r.MaxCopies > 0 && p.count(isCopy) > r.MaxCopies {
		p.quietest(isCopy).stop(0)
	}
	if p.count(func(*voice) bool { return true }) > MaxVoices && !p.stealVoice() {
		added.stop(0)
		return fileError(r.File, fmt.Errorf("%w: %d sounds loop already, which is the limit", ErrInvalid, MaxVoices))
	}
	return nil
}

// add starts a voice. The caller holds the lock.
func (p *voicePool) add(r *request) (v *voice) {
	if last := len(p.spare) - 1; last >= 0 {
		v, p.spare = p.spare[last], p.spare[:last]
	} else {
		v = new(voice)
	}
	v.start(r)
	v.isCopy = slices.ContainsFunc(p.voices, func(other *voice) bool { return !other.stopped && other.clip == r.clip })
	p.voices = append(p.voices, v)
	return v
}

// takesSlot reports whether a voice counts towards [MaxVoices] and Play.MaxCopies.
func (v *voice) takesSlot() bool { return v.source == 0 && !v.stopped }

// count returns how many voices take a slot and match. The caller holds the lock.
func (p *voicePool) count(match func(*voice) bool) (n int) {
	for _, v := range p.voices {
		if v.takesSlot() && match(v) {
			n++
		}
	}
	return n
}

// quietest returns, of the voices that take a slot and match, the one that distance makes quietest, or else the oldest.
// The caller holds the lock.
func (p *voicePool) quietest(match func(*voice) bool) (found *voice) {
	for _, v := range p.voices {
		if v.takesSlot() && (found == nil || v.placement.gain < found.placement.gain) && match(v) {
			found = v
		}
	}
	return found
}

// stealVoice ends a sound by the rule of [MaxVoices], or reports false if they all loop. The caller holds the lock.
func (p *voicePool) stealVoice() bool {
	clear(p.copies)
	most := 0
	for _, v := range p.voices {
		if v.takesSlot() && !v.Loop {
			p.copies[v.clip]++
			most = max(most, p.copies[v.clip])
		}
	}
	if most > 0 {
		p.quietest(func(v *voice) bool { return !v.Loop && p.copies[v.clip] == most }).stop(0)
	}
	return most > 0
}

// removeFinished drops the voices that have finished, and keeps those that fade within maxFading. The caller holds the lock.
func (p *voicePool) removeFinished() {
	fading := 0
	for _, v := range slices.Backward(p.voices) {
		if v.stopped {
			if fading++; fading > maxFading {
				v.stop(0)
			}
		}
	}
	p.voices = slices.DeleteFunc(p.voices, func(v *voice) bool {
		if v.finished() {
			p.spare = append(p.spare, v)
		}
		return v.finished()
	})
}

// update calls f with every voice, and then drops those that have finished.
func (p *voicePool) update(f func(*voice)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, v := range p.voices {
		f(v)
	}
	p.removeFinished()
}

// skip advances everything by a number of frames, without mixing.
func (p *voicePool) skip(frames int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, v := range p.voices {
		v.skip(frames)
	}
	p.volumes.advance(frames)
	p.removeFinished()
}
