package sound

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/system/optional"
)

const (
	// MaxVoices is how many sounds play at once. One more ends the oldest that does not loop.
	MaxVoices = 64
	// MaxVolume is the highest volume.
	MaxVolume = 16
)

// Mixer holds a game's loaded files and playing sounds. None of it is in a
// snapshot, and it follows a device's clock, so game rules must not depend on it.
// Its methods belong to the game's goroutine.
type Mixer struct {
	world *entity.World
	clips map[string]*clip
	used  bool

	stream atomic.Pointer[stream] // the open one
	fault  atomic.Pointer[error]  // what a stream met, for the game to report

	mu     sync.Mutex
	voices []*voice // oldest first
	master ramp
}

// MixerOf returns a game's mixer.
func MixerOf(w *entity.World) *Mixer {
	m := entity.Transient[Mixer](w)
	if m.world == nil {
		m.world, m.clips, m.master = w, map[string]*clip{}, ramp{now: 1, target: 1}
	}
	return m
}

// Load reads and checks files now, so that playing them costs no time and cannot
// fail the game. Each is loaded once, from the assets of the game's render.Display.
func (m *Mixer) Load(files ...string) error {
	for _, file := range files {
		if m.clips[file] != nil {
			continue
		}
		data, err := assetfs.ReadFile(entity.Transient[assetfs.Source](m.world).FS(), file)
		if err == nil {
			m.clips[file], err = decode(data)
		}
		if err != nil {
			delete(m.clips, file)
			return inFile(file, err)
		}
	}
	return nil
}

// Used reports whether the game has played a sound. Until then a back end needs no device.
func (m *Mixer) Used() bool { return m.used }

// Playing lists the sounds that are playing or paused, oldest first, for tests and tools.
func (m *Mixer) Playing() []Play {
	m.mu.Lock()
	defer m.mu.Unlock()
	var list []Play
	for _, v := range m.voices {
		if !v.stopped {
			list = append(list, v.Play)
		}
	}
	return list
}

func inFile(file string, err error) error { return fmt.Errorf("sound %q: %w", file, err) }

func checkVolume(volume float32) error {
	if volume >= 0 && volume <= MaxVolume {
		return nil
	}
	return fmt.Errorf("%w: the volume is %v, and must be from 0 to %d", ErrInvalid, volume, MaxVolume)
}

func (m *Mixer) play(e Play, tick uint64, paused bool) error {
	volume := e.Volume.Or(1)
	if err := checkVolume(volume); err != nil {
		return inFile(e.File, err)
	}
	if err := m.Load(e.File); err != nil {
		return err
	}
	e.Volume, m.used = optional.Of(volume), true
	m.mu.Lock()
	defer m.mu.Unlock()
	var namesake, oldest *voice
	count, loops := 0, 0
	for _, v := range m.voices {
		switch {
		case v.stopped:
		case e.Name != "" && v.Name == e.Name:
			namesake = v
		case v.Loop:
			count, loops = count+1, loops+1
		default:
			count, oldest = count+1, cmp.Or(oldest, v)
		}
	}
	switch {
	case namesake != nil && namesake.File == e.File && namesake.Loop && e.Loop:
		namesake.Play, namesake.paused = e, paused
		namesake.retune()
		return nil
	case e.Loop && loops == MaxVoices:
		return inFile(e.File, fmt.Errorf("%w: %d sounds loop already, which is the limit", ErrInvalid, loops))
	case loops == MaxVoices:
		return nil
	}
	if count < MaxVoices {
		oldest = nil
	}
	if replaced := cmp.Or(namesake, oldest); replaced != nil {
		replaced.stopped = true
		replaced.retune()
	}
	v := &voice{Play: e, clip: m.clips[e.File], started: tick, paused: paused}
	v.retune()
	m.voices = append(slices.DeleteFunc(m.voices, (*voice).over), v)
	return nil
}

// each lets change alter every voice, and drops those that are then over.
func (m *Mixer) each(change func(*voice)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, v := range m.voices {
		change(v)
		v.retune()
	}
	m.voices = slices.DeleteFunc(m.voices, (*voice).over)
}

func (v *voice) called(name string) bool { return v.Name == name || v.File == name }

func (m *Mixer) stop(which func(*voice) bool) {
	m.each(func(v *voice) { v.stopped = v.stopped || which(v) })
}

func (m *Mixer) setVolume(e SetVolume) error {
	if err := checkVolume(e.Volume); err != nil {
		return err
	}
	if e.Name != "" {
		m.each(func(v *voice) {
			if v.called(e.Name) {
				v.Volume = optional.Of(e.Volume)
			}
		})
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.master.aim(e.Volume); !slices.ContainsFunc(m.voices, func(v *voice) bool { return v.tape != nil }) {
		m.master.jump()
	}
	return nil
}

// tick lets time pass for the voices if no device does, and returns a fault that a stream has met.
func (m *Mixer) tick(frames int) error {
	if m.used && m.stream.Load() == nil {
		m.each(func(v *voice) { v.skip(frames) })
	}
	if fault := m.fault.Load(); fault != nil {
		m.fault.Store(nil)
		return *fault
	}
	return nil
}
