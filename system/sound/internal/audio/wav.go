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
	convert := wavConverters[wavSampleType{int(encoding), sampleSize}]
	if convert == nil {
		return nil, fmt.Errorf("it is a WAV file of %s; want PCM of 8 to 32 bits, or floats of 32 or 64", wavEncodingName(encoding, bits))
	}
	if blockAlign == 0 || blockAlign != sampleSize*channels {
		return nil, fmt.Errorf("its frames of %d bytes do not fit %d channels of %d bits", blockAlign, channels, bits)
	}
	length := int64(len(data) / blockAlign)
	return statelessClip(rate, length, func(at int64, out []Frame) error {
		convert(out, data[int(at)*blockAlign:], blockAlign)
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

// wavConverter fills out from the start of data, in which a frame takes frameSize bytes.
type wavConverter func(out []Frame, data []byte, frameSize int)

// wavConverters has a converter for each type that can be played. It is never written.
// Each has a call of its own to [convertWAV], so that the compiler inlines the conversion of a sample into the loop.
var wavConverters = map[wavSampleType]wavConverter{
	{wavPCM, 1}:   func(out []Frame, data []byte, size int) { convertWAV(out, data, size, 1, readPCM8) },
	{wavPCM, 2}:   func(out []Frame, data []byte, size int) { convertWAV(out, data, size, 2, readPCM16) },
	{wavPCM, 3}:   func(out []Frame, data []byte, size int) { convertWAV(out, data, size, 3, readPCM24) },
	{wavPCM, 4}:   func(out []Frame, data []byte, size int) { convertWAV(out, data, size, 4, readPCM32) },
	{wavFloat, 4}: func(out []Frame, data []byte, size int) { convertWAV(out, data, size, 4, readFloat32) },
	{wavFloat, 8}: func(out []Frame, data []byte, size int) { convertWAV(out, data, size, 8, readFloat64) },
}

// convertWAV is the loop of a [wavConverter]. The right sample is the last of a frame, which in mono is also the first.
func convertWAV(out []Frame, data []byte, frameSize, sampleSize int, read func(data []byte, at int) float32) {
	for i := range out {
		out[i] = Frame{read(data, i*frameSize), read(data, (i+1)*frameSize-sampleSize)}
	}
}

// These read the sample at an offset. PCM of one byte is unsigned, and wider PCM is signed.

func readPCM8(b []byte, at int) float32 { return float32(int(b[at])-128) / (1 << 7) }

func readPCM16(b []byte, at int) float32 { return float32(int16(le.Uint16(b[at:at+2]))) / (1 << 15) }

func readPCM24(b []byte, at int) float32 {
	return float32(int32(int8(b[at+2]))<<16|int32(le.Uint16(b[at:at+2]))) / (1 << 23)
}

func readPCM32(b []byte, at int) float32 { return float32(int32(le.Uint32(b[at:at+4]))) / (1 << 31) }

func readFloat32(b []byte, at int) float32 {
	return Clamp(math.Float32frombits(le.Uint32(b[at : at+4])))
}

func readFloat64(b []byte, at int) float32 {
	return Clamp(float32(math.Float64frombits(le.Uint64(b[at : at+8]))))
}
