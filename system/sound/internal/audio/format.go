package audio

import (
	"errors"
	"fmt"
)

// This file tells formats apart by their first bytes, and names those that cannot be played.

// Decode returns the clip of a WAV, Ogg Vorbis or MP3 file. The clip may keep the file's memory.
// An error says what is wrong with the file, as a clause about "it", for the caller to put after the file's name.
func Decode(file []byte) (c *Clip, err error) {
	switch start := id3Size(file); {
	case hasMagic(file[start:], capturePattern):
		c, err = decodeOgg(file, start)
	case hasMagic(file[start:], wavMagic):
		c, err = decodeWAV(file[start:])
	default:
		if offset := findMP3(file[start:]); offset >= 0 {
			c, err = decodeMP3(file, start+offset)
		} else {
			err = fmt.Errorf("%s; want WAV, Ogg Vorbis or MP3", describeFormat(file[start:]))
		}
	}
	if err == nil && c.length < 1 {
		return nil, errors.New("it has no samples")
	}
	return c, err
}

// findMP3 returns the offset of a file's first MP3 packet, or -1. MP3 has no signature, and a file may start
// with other bytes: the end of a packet, if it was cut from a longer one, or of a tag whose size is wrong.
func findMP3(file []byte) int {
	const searched = 8 << 10 // room for three packets, after some thousands of other bytes
	if identify(file, otherFormats) != "" {
		return -1
	}
	if _, ok := readMP3Header(file); ok {
		return 0
	}
	return findMP3Run(file[:min(len(file), searched)])
}

// hasMagic reports whether data starts with magic, in which "?" stands for any byte.
func hasMagic(data []byte, magic string) bool {
	if len(data) < len(magic) {
		return false
	}
	for i := range len(magic) {
		if magic[i] != '?' && magic[i] != data[i] {
			return false
		}
	}
	return true
}

// id3Size returns the length of the ID3v2 tags that a tag editor has put at the start of a file, with any padding.
func id3Size(file []byte) (size int) {
	const headerSize, hasFooter = 10, 0x10
	for hasMagic(file[size:], "ID3???????") {
		header, body := file[size:][:headerSize], 0
		for _, b := range header[6:] {
			body = body<<7 | int(b&0x7f) // the size has seven bits in each byte
		}
		if header[5]&hasFooter != 0 {
			body += headerSize
		}
		if headerSize+body > len(file)-size {
			break
		}
		for size += headerSize + body; size < len(file) && file[size] == 0; {
			size++
		}
	}
	return size
}

// signature is the first bytes of a file or stream, and the name of its format.
type signature struct{ magic, name string }

// cutID3 describes a file that still starts with a tag after [id3Size] has skipped the whole ones.
const cutID3 = "cut short in its ID3 tag"

// These tables name what cannot be played, so that an error can say what a file is. They are never written.
var (
	otherFormats = []signature{
		{"fLaC", "FLAC"},
		{"FORM????AIF", "AIFF"},
		{"????ftyp", "MP4 (M4A, AAC)"},
		{"\xff\xf1", "AAC"},
		{"\xff\xf9", "AAC"},
		{"\x1a\x45\xdf\xa3", "WebM or Matroska"},
		{"\x30\x26\xb2\x75", "WMA"},
		{"caff", "CAF"},
		{".snd", "Sun AU"},
		{"wvpk", "WavPack"},
		{"RF64", "RF64, a 64-bit WAV"},
		{"riff", "Wave64"},
		{"RIFX", "RIFX, a big-endian WAV"},
		{"ID3\x02", cutID3},
		{"ID3\x03", cutID3},
		{"ID3\x04", cutID3},
		{"MThd", "MIDI"},
		{"Extended Module", "an XM tracker module"},
		{"IMPM", "an IT tracker module"},
		{"version https://git-lfs", "a Git LFS pointer, not the file that it points to"},
	}
	otherOggCodecs = []signature{
		{"OpusHead", "Opus"},
		{"\x7fFLAC", "FLAC"},
		{"fLaC", "FLAC"},
		{"Speex   ", "Speex"},
		{"CELT    ", "CELT"},
		{"PCM     ", "PCM"},
		{"\x80theora", "Theora video"},
	}
	otherWAVEncodings = map[uint16]string{
		0x0002: "Microsoft ADPCM",
		0x0006: "A-law",
		0x0007: "mu-law",
		0x0010: "OKI ADPCM",
		0x0011: "IMA ADPCM",
		0x0020: "Yamaha ADPCM",
		0x0031: "GSM 6.10",
		0x0040: "G.721 ADPCM",
		0x0045: "G.726 ADPCM",
		0x0050: "MP2",
		0x0055: "MP3",
		0x0069: "Xbox ADPCM",
		0x00FF: "AAC",
		0x0161: "WMA",
		0x0166: "XMA",
		0x028F: "G.722 ADPCM",
		0x2000: "AC-3",
		0xF1AC: "FLAC",
	}
)

// identify returns the name of the first signature that data starts with, or "".
func identify(data []byte, among []signature) string {
	for _, s := range among {
		if hasMagic(data, s.magic) {
			return s.name
		}
	}
	return ""
}

// describeFormat describes a file that is not WAV, Ogg or MP3.
func describeFormat(file []byte) string {
	switch name := identify(file, otherFormats); {
	case name != "":
		return "it is " + name
	case len(file) == 0:
		return "it is empty"
	case len(file) > 1 && file[0] == 0xff && file[1]&0xe6 == 0xe4: // an MPEG header's sync bits, and layer II
		return "it is MP2"
	}
	return fmt.Sprintf("it starts with %q", file[:min(len(file), 12)])
}

// notVorbisError returns the error for an Ogg link that has no Vorbis stream, given the first page of each stream that it has.
func notVorbisError(firstPages []oggPage) error {
	for _, page := range firstPages {
		if name := identify(page.body, otherOggCodecs); name != "" {
			return fmt.Errorf("it is Ogg %s; want Vorbis", name)
		}
	}
	return errors.New("want Vorbis in its Ogg pages")
}

func wavEncodingName(encoding uint16, bits int) string {
	switch name, known := otherWAVEncodings[encoding]; {
	case known:
		return name
	case encoding == wavPCM:
		return fmt.Sprintf("%d-bit PCM", bits)
	case encoding == wavFloat:
		return fmt.Sprintf("%d-bit floats", bits)
	}
	return fmt.Sprintf("encoding %#04x", encoding)
}
