package sound

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound/internal/audio"
)

const (
	// MaxVoices is how many sounds play at once. One more ends the oldest that does not loop.
	MaxVoices = 64
	// MaxVolume is the highest volume.
	MaxVolume = 16
	// MaxFileRate is the highest sample rate of a file: 768,000.
	MaxFileRate = audio.MaxFileRate
	// MaxDecoded is the most frames of an Ogg file that are decoded as it loads: 11 seconds at 48 kHz.
	// A longer one stays compressed, and is decoded as it plays.
	MaxDecoded = audio.MaxDecoded
	// SampleRate is the number of frames in a second of the stream that [Mixer.Open] returns: 48,000.
	SampleRate = audio.SampleRate
)

// Errors of this package, for use with errors.Is.
var (
	// ErrFormat means that a file is damaged, or is not in a form that can be played.
	ErrFormat = errors.New("bad sound file")
	// ErrInvalid means that a volume is out of range, or that too many sounds loop.
	ErrInvalid = errors.New("bad sound request")
)

// Mixer holds a game's loaded files and playing sounds. None of it is in a
// snapshot, and it follows a device's clock, so game rules must not depend on it.
// Call its methods only on the game's goroutine.
type Mixer struct {
	world *entity.World
	clips map[string]*audio.Clip // by file
	used  bool                   // a sound has been played

	// These are shared with the goroutine that reads the stream.
	voices voicePool
	stream atomic.Pointer[stream] // nil while none is open
}

// MixerOf returns a game's mixer.
func MixerOf(w *entity.World) *Mixer {
	m := entity.Transient[Mixer](w)
	if m.world == nil {
		m.world, m.clips, m.voices.master = w, map[string]*audio.Clip{}, audio.Ramp{Value: 1, Target: 1}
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
		if err != nil {
			return fileError(file, err)
		}
		clip, err := audio.Decode(data)
		if err != nil {
			return formatError(file, err)
		}
		m.clips[file] = clip
	}
	return nil
}

// Used reports whether the game has played a sound. Until then a back end needs no device.
func (m *Mixer) Used() bool { return m.used }

// Playing lists the sounds that are playing or paused, oldest first, for tests and tools.
func (m *Mixer) Playing() (list []Play) {
	m.voices.update(func(v *voice) {
		if !v.stopped {
			list = append(list, v.Play)
		}
	})
	return list
}

// play checks a [Play] event, loads its file and starts a voice, which starts paused if the event's scene is.
func (m *Mixer) play(e Play, tick uint64, stage *scene.Stage) (err error) {
	volume, paused := e.Volume.Or(1), false
	if e.Scene != "" {
		paused, err = stage.IsPaused(e.Scene)
	}
	if err := cmp.Or(err, checkVolume(volume)); err != nil {
		return fileError(e.File, err)
	}
	if err := m.Load(e.File); err != nil {
		return err
	}
	e.Volume, m.used = optional.Of(volume), true
	return m.voices.start(voice{Play: e, player: audio.Player{Clip: m.clips[e.File], Loop: e.Loop}, startTick: tick, paused: paused})
}

func (m *Mixer) setVolume(e SetVolume) error {
	if err := checkVolume(e.Volume); err != nil {
		return err
	}
	if e.Name == "" {
		m.voices.setMasterVolume(e.Volume)
		return nil
	}
	m.voices.update(func(v *voice) {
		if v.matches(e.Name) {
			v.Volume = optional.Of(e.Volume)
		}
	})
	return nil
}

// tick advances the voices by a tick's frames, unless an open stream is advancing them.
// It returns any decoding error that mixing has met since the last tick.
func (m *Mixer) tick(frames int) error {
	if m.used && m.stream.Load() == nil {
		m.voices.update(func(v *voice) { v.skip(frames) })
	}
	if err := m.voices.mixError.Swap(nil); err != nil {
		return *err
	}
	return nil
}

// checkVolume refuses a volume that is out of range. NaN fails both comparisons.
func checkVolume(volume float32) error {
	if volume >= 0 && volume <= MaxVolume {
		return nil
	}
	return fmt.Errorf("%w: the volume is %v, and must be from 0 to %d", ErrInvalid, volume, MaxVolume)
}

func fileError(file string, err error) error { return fmt.Errorf("sound %q: %w", file, err) }

// formatError wraps an error of package audio in [ErrFormat].
func formatError(file string, err error) error {
	return fileError(file, fmt.Errorf("%w: %w", ErrFormat, err))
}
