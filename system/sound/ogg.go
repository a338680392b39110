package sound

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/jfreymuth/oggvorbis"
)

// MaxDecoded is the most frames of an Ogg file that are decoded as it loads: 11 seconds at 48 kHz.
// A longer one stays compressed, and is decoded as it plays.
const MaxDecoded = 1 << 19

const oggMagic = "OggS"

// The header of a page: where its fields are, its size without the table of segments, and its flags.
const (
	flagsAt, sumAt, header  = 5, 22, 27
	continuedPage, lastPage = 1, 4
)

func decodeOgg(file []byte) (_ *clip, err error) {
	defer contain(&err)
	if file, err = checkPages(file); err != nil {
		return nil, err
	}
	if err := checkHeaders(headerPackets(file)); err != nil {
		return nil, err
	}
	r, err := oggvorbis.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("want Vorbis in its Ogg pages: %w", err)
	}
	c := &clip{r.SampleRate(), r.Length(), func() source { return (&oggStream{file: file}).read }}
	if err := checkShape(r.Channels(), c.rate, c.frames); err != nil || c.frames > MaxDecoded {
		return c, err
	}
	all := make([]frame, c.frames)
	c.open = shared(func(at int64, out []frame) error {
		copy(out, all[at:])
		return nil
	})
	return c, (&oggStream{reader: r}).read(0, all)
}

// oggStream decodes a file as it is read.
type oggStream struct {
	file    []byte
	reader  *oggvorbis.Reader
	next    int64 // the frame that the reader is at
	samples [2 * block]float32
}

func (s *oggStream) read(at int64, out []frame) (err error) {
	defer contain(&err)
	if s.reader == nil || at != s.next { // only a new reader trims the start as the file asks
		if s.reader, err = oggvorbis.NewReader(bytes.NewReader(s.file)); err == nil && at > 0 {
			err = s.reader.SetPosition(at)
		}
	}
	for s.next = at + int64(len(out)); len(out) > 0 && err == nil; {
		var n int
		channels := s.reader.Channels()
		n, err = s.reader.Read(s.samples[:min(len(out), block)*channels])
		for i := 0; i < n; i += channels {
			out[0], out = frame{s.samples[i], s.samples[i+channels-1]}, out[1:]
		}
	}
	if errors.Is(err, io.EOF) { // a file cut from a longer one declares the length up to the cut
		clear(out)
		return nil
	}
	return err
}

// contain turns a panic into an error, since the decoder indexes by what a file says.
func contain(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("its Vorbis data is malformed: %v", r)
	}
}

// headerPackets returns the first three packets of whole pages. Those that are missing are empty.
func headerPackets(pages []byte) (packets [3][]byte) {
	if pages[flagsAt]&continuedPage != 0 { // the decoder would start from the second
		return packets
	}
	for done := 0; len(pages) > 0; {
		segments := pages[header:][:pages[header-1]]
		pages = pages[header+len(segments):]
		for _, size := range segments {
			packets[done], pages = append(packets[done], pages[:size]...), pages[size:]
			if size < 255 {
				done++
			}
			if done == len(packets) {
				return packets
			}
		}
	}
	return packets
}

// checkPages returns the file up to the last page of its first stream. It finds
// damage anywhere in a long file at once, with no decoding and so with no device.
func checkPages(file []byte) ([]byte, error) {
	var mirrored []byte
	for at := 0; ; {
		page, size := file[at:], header
		if len(page) >= header {
			size += int(page[header-1])
			for _, segment := range page[header:min(size, len(page))] {
				size += int(segment)
			}
		}
		if size > len(page) {
			return nil, fmt.Errorf("it is cut short in the page at byte %d", at)
		}
		// Ogg's checksum is the usual CRC-32 with every bit order reversed, and no inversions.
		mirrored = append(mirrored[:0], page[:size]...)
		clear(mirrored[sumAt : sumAt+4])
		for i, b := range mirrored {
			mirrored[i] = bits.Reverse8(b)
		}
		if bits.Reverse32(^crc32.Update(^uint32(0), crc32.IEEETable, mirrored)) != binary.LittleEndian.Uint32(page[sumAt:]) {
			return nil, fmt.Errorf("the page at byte %d has the wrong checksum", at)
		}
		if at += size; page[flagsAt]&lastPage != 0 || at == len(file) { // some encoders mark no page as the last
			return file[:at], nil
		}
	}
}
