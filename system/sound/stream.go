package sound

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
)

// SampleRate is the number of frames in a second of the stream that [Mixer.Open] returns.
const SampleRate = 48_000

const frameBytes = 8

type stream struct {
	mixer  *Mixer
	frames [block]frame
	bytes  [block * frameBytes]byte
	unread []byte // in bytes
}

// Open returns the mix of all sounds, for a device or a test: endless frames of
// two little-endian float32 samples, left and right, from -1 to 1. Any one
// goroutine may read it, and a read fills its buffer with no waiting for the game.
//
// Sounds then move on only as it is read, until Close or another Open ends it with io.EOF.
func (m *Mixer) Open() io.ReadCloser {
	s := &stream{mixer: m}
	m.stream.Store(s)
	return s
}

func (s *stream) Close() error {
	s.mixer.stream.CompareAndSwap(s, nil)
	return nil
}

func (s *stream) Read(p []byte) (n int, err error) {
	if s.mixer.stream.Load() != s {
		return 0, io.EOF
	}
	for n < len(p) {
		if len(s.unread) == 0 {
			frames := s.frames[:min(block, (len(p)-n+frameBytes-1)/frameBytes)]
			s.mixer.mix(frames)
			s.unread = s.bytes[:0]
			for _, f := range frames {
				s.unread = binary.LittleEndian.AppendUint64(s.unread, uint64(math.Float32bits(f.left))|uint64(math.Float32bits(f.right))<<32)
			}
		}
		copied := copy(p[n:], s.unread)
		n, s.unread = n+copied, s.unread[copied:]
	}
	return n, nil
}

// mix holds the lock for one block, which bounds how long the game can wait for it.
func (m *Mixer) mix(out []frame) {
	clear(out)
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, v := range m.voices {
		if err := v.mix(out); err != nil {
			m.fault.Store(new(inFile(v.File, fmt.Errorf("%w: %w", ErrFormat, err))))
			v.at = v.clip.frames
		}
	}
	m.voices = slices.DeleteFunc(m.voices, (*voice).over)
	for i, f := range out {
		gain := m.master.next()
		out[i] = frame{limited(gain * f.left), limited(gain * f.right)}
	}
}
