// Package synth makes the demo's effects and music by adding up sine waves and noise, in integers.
package synth

import (
	"encoding/binary"
	"slices"
)

// Rate is the number of samples in a second.
const Rate = 16000

// fullScale is the greatest amplitude of a sample.
const fullScale = 1 << 15

// Sound is one channel of samples, from -32768 to 32767.
type Sound struct {
	Samples []int64
	Loop    bool
}

func samples(ms int) int { return ms * Rate / 1000 }

// mix adds samples to the sound, starting ms milliseconds in and at a percentage of their volume.
// In a loop, samples past the end wrap round to the start, so that there is no seam. Any other sound grows to fit.
func (s *Sound) mix(ms int, percent int64, more []int64) {
	start := samples(ms)
	if missing := start + len(more) - len(s.Samples); missing > 0 && !s.Loop {
		s.Samples = append(s.Samples, make([]int64, missing)...)
	}
	for i, v := range more {
		s.Samples[(start+i)%len(s.Samples)] += v * percent / 100
	}
}

// normalized scales the sound so that its highest sample is a percentage of full scale.
func (s Sound) normalized(percent int64) Sound {
	peak := max(slices.Max(s.Samples), -slices.Min(s.Samples))
	for i, v := range s.Samples {
		s.Samples[i] = v * fullScale * percent / (100 * peak)
	}
	return s
}

// WAV returns the sound's file. A loop is long and never quiet, so it has 8 bits to a sample. Effects have 16.
func (s Sound) WAV() []byte {
	le := binary.LittleEndian
	var data []byte
	for _, v := range s.Samples {
		if s.Loop {
			data = append(data, byte((v+fullScale+128)>>8))
		} else {
			data = le.AppendUint16(data, uint16(v))
		}
	}
	const pcm, mono = 1, 1
	width := uint32(len(data) / len(s.Samples))
	// Two 16-bit fields share each of the first and last words: the encoding and channels, and the bytes and bits of a sample.
	format, _ := binary.Append(nil, le, []uint32{pcm | mono<<16, Rate, Rate * width, width | 8*width<<16}) // cannot fail for this type
	return chunk("RIFF", slices.Concat([]byte("WAVE"), chunk("fmt ", format), chunk("data", data)))
}

func chunk(tag string, data []byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint32([]byte(tag), uint32(len(data))), data, make([]byte, len(data)%2))
}
