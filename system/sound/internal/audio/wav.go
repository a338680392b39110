package audio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// le is the byte order of both WAV and Ogg.
var le = binary.LittleEndian

const wavMagic = "RIFF????WAVE"

// The encodings, or format tags, in a WAV file's fmt chunk.
const (
	wavPCM        = 1
	wavFloat      = 3
	wavExtensible = 0xFFFE // the real tag is the first two bytes of the SubFormat GUID, at offset 24
)

// decodeWAV returns a clip that converts the file's samples as they are played.
func decodeWAV(file []byte) (*Clip, error) {
	format, data, err := findWAVChunks(file)
	if err != nil {
		return nil, err
	}
	encoding, channels, rate := le.Uint16(format), int(le.Uint16(format[2:])), int(le.Uint32(format[4:]))
	blockAlign, bits := int(le.Uint16(format[12:])), int(le.Uint16(format[14:])) // the bytes in a frame, and the bits in a sample
	if encoding == wavExtensible && len(format) >= 26 {
		encoding = le.Uint16(format[24:])
	}
	sampleSize := (bits + 7) / 8
	readSample := wavSampleReaders[wavSampleType{int(encoding), sampleSize}]
	if readSample == nil {
		return nil, fmt.Errorf("it is a WAV file of %s; want PCM of 8 to 32 bits, or floats of 32 or 64", wavEncodingName(encoding, bits))
	}
	if blockAlign == 0 || blockAlign != sampleSize*channels {
		return nil, fmt.Errorf("its frames of %d bytes do not fit %d channels of %d bits", blockAlign, channels, bits)
	}
	length := int64(len(data) / blockAlign)
	return statelessClip(rate, length, func(at int64, out []Frame) error {
		rest := data[int(at)*blockAlign:]
		for i := range out { // the right sample is the last of a frame, which in mono is also the first
			out[i], rest = Frame{readSample(rest), readSample(rest[blockAlign-sampleSize:])}, rest[blockAlign:]
		}
		return nil
	}), checkChannelsAndRate(channels, rate)
}

// findWAVChunks returns the bodies of the fmt and data chunks, and skips any others.
func findWAVChunks(file []byte) (format, data []byte, err error) {
	// A program that writes to a pipe cannot go back to fill in the data's size, and leaves a placeholder of about 2 or 4 GiB.
	const unknownSize = 0x7FFF0000
	for rest := file[len(wavMagic):]; len(rest) >= 8 && (format == nil || data == nil); {
		id, size, body := string(rest[:4]), int64(le.Uint32(rest[4:])), rest[8:]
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
		rest = body[min(size+size%2, int64(len(body))):] // a chunk of odd size has a byte of padding
	}
	if len(format) < 16 || data == nil {
		return nil, nil, errors.New("it lacks a whole fmt or data chunk")
	}
	return format, data, nil
}

// wavSampleType is an encoding, and the bytes in one sample.
type wavSampleType [2]int

// wavSampleReaders has the function that converts one sample, for each type that can be played. It is never written.
// PCM of one byte is unsigned, and wider PCM is signed.
var wavSampleReaders = map[wavSampleType]func([]byte) float32{
	{wavPCM, 1}:   func(b []byte) float32 { return float32(int(b[0])-128) / (1 << 7) },
	{wavPCM, 2}:   func(b []byte) float32 { return float32(int16(le.Uint16(b))) / (1 << 15) },
	{wavPCM, 3}:   func(b []byte) float32 { return float32(int32(int8(b[2]))<<16|int32(le.Uint16(b))) / (1 << 23) },
	{wavPCM, 4}:   func(b []byte) float32 { return float32(int32(le.Uint32(b))) / (1 << 31) },
	{wavFloat, 4}: func(b []byte) float32 { return Clamp(math.Float32frombits(le.Uint32(b))) },
	{wavFloat, 8}: func(b []byte) float32 { return Clamp(float32(math.Float64frombits(le.Uint64(b)))) },
}
