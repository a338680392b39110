package sound

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

const wavMagic = "RIFF????WAVE"

// The encodings in a WAV file's fmt chunk.
const (
	wavInteger    = 1
	wavFloat      = 3
	wavExtensible = 0xFFFE // the real one follows, at the start of a GUID
)

// decodeWAV returns a clip that converts the file's samples as they are played.
func decodeWAV(file []byte) (*clip, error) {
	format, data, err := wavChunks(file)
	if err != nil {
		return nil, err
	}
	le := binary.LittleEndian
	encoding, channels, rate := le.Uint16(format), int(le.Uint16(format[2:])), int(le.Uint32(format[4:]))
	stride, bits := int(le.Uint16(format[12:])), int(le.Uint16(format[14:]))
	if encoding == wavExtensible && len(format) >= 26 {
		encoding = le.Uint16(format[24:])
	}
	width := (bits + 7) / 8
	sample := wavSample(encoding, width)
	if sample == nil {
		return nil, fmt.Errorf("it is a WAV file of %s; want PCM of 8 to 32 bits, or floats of 32 or 64", wavEncodingName(encoding, bits))
	}
	if stride == 0 || stride != width*channels {
		return nil, fmt.Errorf("its frames of %d bytes do not fit %d channels of %d bits", stride, channels, bits)
	}
	frames := int64(len(data) / stride)
	return &clip{rate, frames, shared(func(at int64, out []frame) error {
		rest := data[int(at)*stride:]
		for i := range out {
			out[i], rest = frame{sample(rest), sample(rest[stride-width:])}, rest[stride:]
		}
		return nil
	})}, checkShape(channels, rate)
}

// wavChunks finds the two chunks that matter among any others.
func wavChunks(file []byte) (format, data []byte, err error) {
	// A program that writes to a pipe cannot go back for the size, and leaves one of about 2 or 4 GiB.
	const unknownSize = 0x7FFF0000
	for rest := file[len(wavMagic):]; len(rest) >= 8 && (format == nil || data == nil); {
		id, size, body := string(rest[:4]), int64(binary.LittleEndian.Uint32(rest[4:])), rest[8:]
		if id == "data" && size >= unknownSize {
			size = int64(len(body))
		}
		if size > int64(len(body)) {
			return nil, nil, fmt.Errorf("it is cut short: the chunk %q has %d of its %d bytes", id, len(body), size)
		}
		switch id {
		case "fmt ":
			format = body[:size]
		case "data":
			data = body[:size]
		}
		rest = body[min(size+size%2, int64(len(body))):]
	}
	if len(format) < 16 || data == nil {
		return nil, nil, errors.New("it lacks a whole fmt or data chunk")
	}
	return format, data, nil
}

// wavSample returns the reader of one sample of so many bytes, or nil.
func wavSample(encoding uint16, width int) func([]byte) float32 {
	le := binary.LittleEndian
	switch [2]int{int(encoding), width} {
	case [2]int{wavInteger, 1}:
		return func(b []byte) float32 { return float32(int(b[0])-128) / (1 << 7) }
	case [2]int{wavInteger, 2}:
		return func(b []byte) float32 { return float32(int16(le.Uint16(b))) / (1 << 15) }
	case [2]int{wavInteger, 3}:
		return func(b []byte) float32 { return float32(int32(int8(b[2]))<<16|int32(le.Uint16(b))) / (1 << 23) }
	case [2]int{wavInteger, 4}:
		return func(b []byte) float32 { return float32(int32(le.Uint32(b))) / (1 << 31) }
	case [2]int{wavFloat, 4}:
		return func(b []byte) float32 { return limited(math.Float32frombits(le.Uint32(b))) }
	case [2]int{wavFloat, 8}:
		return func(b []byte) float32 { return limited(float32(math.Float64frombits(le.Uint64(b)))) }
	}
	return nil
}
