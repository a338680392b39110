package sound

import (
	"cmp"
	"sync/atomic"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/internal/base/audioout"
	"github.com/diorama/diorama/system/sound/internal/audio"
)

// Mixer holds a game's loaded files and playing sounds. None of it is in a
// snapshot, and it follows a device's clock, so game rules must not depend on it.
// Call its methods only on the game's goroutine.
type Mixer struct {
	clips clipCache
	used  bool // a sound has been played
	faded bool // the master volume or that of a group has been given a fade, which must advance even with no sound

	// These are shared with the goroutine that reads the stream.
	voices voicePool
	stream atomic.Pointer[stream] // nil while none is open
}

// MixerOf returns a game's mixer, which its local game shares.
func MixerOf(w *entity.World) *Mixer {
	w = w.Simulation()
	m := entity.Transient[Mixer](w)
	if m.clips.assets == nil {
		m.clips = newClipCache(entity.Transient[assetfs.Source](w))
		m.voices.volumes, m.voices.copies = newVolumes(), map[*audio.Clip]int{}
		entity.Transient[audioout.Source](w).Mixer = m
	}
	return m
}

// Load reads and checks files now, so that playing them costs no time and cannot fail the game.
// Each is loaded once, from the assets of the game's render.Display. A bad file is an error even if that has an OnAssetError.
func (m *Mixer) Load(files ...string) error {
	for _, file := range files {
		if err := m.clips.load(file); err != nil {
			return err
		}
	}
	return nil
}

// Used reports whether the game has played a sound. Until then a back end needs no device.
func (m *Mixer) Used() bool { return m.used }

// Playing lists the sounds that are playing or paused, oldest first, for tests and tools.
// It has those of [Source] components too, and none that has been stopped and is fading out.
func (m *Mixer) Playing() (list []Play) {
	m.voices.update(func(v *voice) {
		if !v.stopped {
			list = append(list, v.Play)
		}
	})
	return list
}

// Volume returns the volume that [SetVolume] last gave a group, or with no group the master volume. Each starts at 1.
func (m *Mixer) Volume(group string) float32 { return m.voices.volume(group) }

// SetVolume sets the volume of a group, or with no group the master volume, as the event does.
// No handler hears of it, so it suits code that must not affect the game, such as applying stored settings.
func (m *Mixer) SetVolume(group string, volume float32) error {
	return m.fadeVolume(group, volume, 0)
}

func (m *Mixer) fadeVolume(name string, volume, fade float32) error {
	err := cmp.Or(checkVolume(volume), checkFade(fade))
	var group *group
	if name != "" && err == nil {
		group, err = m.voices.group(name)
	}
	if err == nil {
		m.voices.setVolume(group, volume, fade)
		m.faded = m.faded || fade > 0
	}
	return err
}

// tick advances the sounds by a tick's frames, unless an open stream is advancing them.
// It returns any decoding error that mixing has met since the last tick, unless the game tolerates it.
func (m *Mixer) tick(frames int) error {
	if (m.used || m.faded) && m.stream.Load() == nil {
		m.voices.skip(frames)
	}
	if m.voices.failure.Load() == nil { // cheaper than a swap on every tick
		return nil
	}
	failure := m.voices.failure.Swap(nil)
	return m.clips.silence(failure.file, failure.err)
}
