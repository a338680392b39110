package sound

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/diorama/diorama/system/sound/internal/audio"
)

// SampleRate is the number of frames in a second of the stream that [Mixer.Open] returns: 48,000.
const SampleRate = audio.SampleRate

// frameBytes is the size of a frame in the stream.
const frameBytes = 8

// blockFrames is the most frames that are mixed at a time. The voices are locked for one block, so it bounds how long the game can wait for them.
const blockFrames = 256

// stream encodes the mix as bytes, for the goroutine of a device.
type stream struct {
	mixer  *Mixer
	frames [blockFrames]audio.Frame
	bytes  [blockFrames * frameBytes]byte
	unread []byte // the end of bytes that has not been read, since a read can end inside a frame
}

// Open returns the mix of all sounds, for a device or a test: endless frames of
// two little-endian float32 samples, left and right, from -1 to 1. Any one
// goroutine may read it, and a read fills its buffer with no waiting for the game.
//
// Sounds then advance only as the stream is read, until Close or another Open ends it with io.EOF.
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
			frames := s.frames[:min(blockFrames, (len(p)-n+frameBytes-1)/frameBytes)] // no more than p needs, rounded up
			s.mixer.voices.mix(frames)
			s.unread = s.bytes[:0]
			for _, f := range frames {
				s.unread = binary.LittleEndian.AppendUint64(s.unread, uint64(math.Float32bits(f.Left))|uint64(math.Float32bits(f.Right))<<32)
			}
		}
		copied := copy(p[n:], s.unread)
		n, s.unread = n+copied, s.unread[copied:]
	}
	return n, nil
}
