package sound

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/optional"
)

// Source is a component that loops a sound for as long as its entity is in an active scene that has [System]:
// a level's music, a waterfall, an engine. It pauses while all those scenes are paused. Changes to its fields
// are heard from the next React phase on.
//
// The component is part of the game's state, so after a load, a rewind or a return to the scene the sound plays, once.
// Its place in the file is not: a sound that is playing already plays on, and any other starts from its beginning.
// If one source goes as another of the same file and group comes, as when a scene is restarted or switched, the sound plays on too.
type Source struct {
	// File is the path of a WAV, Ogg Vorbis or MP3 file among the game's assets. With none, the source is off.
	File string
	// Group, Volume, Pitch and Pan are as in [Play].
	Group         string
	Volume, Pitch optional.Float
	Pan           float32
	// Fade is the seconds over which the sound fades in as it starts, and out as it ends. Changing File therefore cross-fades.
	Fade float32
	// Range, if set, places the sound on the entity, and is the distance from a [Listener] at which it falls silent.
	// Left out, the sound is the same everywhere, as music is.
	Range optional.Float
	// Falloff is as in [Play].
	Falloff optional.Float
}

// Validate returns an error that wraps [ErrInvalid] if a number is out of range. Such a source fails the game.
func (s Source) Validate() error {
	settings := s.asPlay(0, "")
	return settings.check()
}

// asPlay returns the settings of the source's sound, for an entity in a scene.
func (s Source) asPlay(id entity.ID, sceneID string) Play {
	e := Play{
		File: s.File, Loop: true, Scene: sceneID, Group: s.Group,
		Volume: s.Volume, Pitch: s.Pitch, Pan: s.Pan, Fade: s.Fade, Range: s.Range, Falloff: s.Falloff,
	}
	if s.Range.IsSet() {
		e.Entity = id
	}
	return e
}

// sourceList holds the sounds that a game's sources ask for at one moment, one for each entity. Its memory is reused.
type sourceList struct {
	requests []request
	index    map[entity.ID]int // into requests
}

func (l *sourceList) reset() {
	l.requests = l.requests[:0]
	clear(l.index)
}

// add lists a source. An entity that is in several scenes is listed once, with a running scene if it has one.
func (l *sourceList) add(r *request) {
	if i, listed := l.index[r.source]; !listed {
		l.index[r.source], l.requests = len(l.requests), append(l.requests, *r)
	} else if l.requests[i].paused {
		l.requests[i] = *r
	}
}

// keepLoudest cuts the list to [MaxSources]. Sources without a position, such as music, come first, and paused ones last.
func (l *sourceList) keepLoudest() {
	if len(l.requests) <= MaxSources {
		return
	}
	l.requests = slices.DeleteFunc(l.requests, func(r request) bool { return r.placement.gain == 0 }) // most of a large level, which need not be sorted
	slices.SortFunc(l.requests, func(a, b request) int {
		return cmp.Or(cmp.Compare(b.priority(), a.priority()), cmp.Compare(a.source, b.source))
	})
	l.requests = l.requests[:min(len(l.requests), MaxSources)]
	clear(l.index)
	for i := range l.requests {
		l.index[l.requests[i].source] = i
	}
}

// priority is higher for the source that should be heard first.
func (r *request) priority() float32 {
	const tier = MaxVolume + 1 // more than any loudness
	priority := r.Volume.Or(1) * r.placement.gain
	if r.Entity == 0 {
		priority += tier
	}
	if r.paused {
		priority -= 2 * tier
	}
	return priority
}

// syncSources starts, changes and stops the voices of sources to match a list.
func (p *voicePool) syncSources(list *sourceList) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var hasVoice [MaxSources]bool
	for _, v := range p.voices {
		i, listed := list.index[v.source]
		if v.orphaned = v.source != 0; listed && !v.stopped && v.continuesAs(&list.requests[i]) {
			v.change(&list.requests[i], 0)
			v.orphaned, hasVoice[i] = false, true
		}
	}
	for i := range list.requests {
		if hasVoice[i] {
			continue
		}
		r := &list.requests[i]
		if j := slices.IndexFunc(p.voices, func(v *voice) bool { return v.orphaned && v.continuesAs(r) }); j >= 0 {
			p.voices[j].change(r, r.Fade)
			p.voices[j].orphaned = false
		} else {
			p.add(r)
		}
	}
	for _, v := range p.voices {
		if v.orphaned && !v.stopped {
			v.stop(v.Fade)
		}
	}
	p.removeFinished()
}
