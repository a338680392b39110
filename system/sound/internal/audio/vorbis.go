package audio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jfreymuth/vorbis"
)

var errMalformedVorbis = errors.New("its Vorbis data is malformed")

// decodeOgg returns the clip of an Ogg file whose first page is at start.
func decodeOgg(file []byte, start int) (*Clip, error) {
	streams, err := readVorbisStreams(file, start)
	if err != nil {
		return nil, err
	}
	var links []*Clip
	packetsLeft := maxPackets
	for _, pages := range streams {
		s, err := indexVorbis(pages, packetsLeft)
		if err != nil {
			return nil, err
		}
		packetsLeft -= len(s.packets)
		links = append(links, &Clip{s.header.rate, s.end - s.start, func() frameReader { return (&vorbisReader{stream: s}).read }})
	}
	return decodeIfShort(concatenate(links))
}

// vorbisStream is a stream's audio packets, indexed by the frames that they decode to. It never changes, so readers share it.
type vorbisStream struct {
	header     vorbisHeader
	packets    []audioPacket
	start, end int64 // the range of decoded frames that is played; the granule positions may trim both ends
}

type audioPacket struct {
	data []byte
	end  int64 // the frames decoded from this packet and all before it
}

// pagePosition pairs a page's granule position with the frames that are decoded by the end of that page.
type pagePosition struct{ granule, decodedFrames int64 }

// indexVorbis checks a stream's headers, and works out how many frames each audio packet yields, without decoding any.
// A stream with more than limit audio packets is an error.
func indexVorbis(pages []oggPage, limit int) (*vorbisStream, error) {
	s := new(vorbisStream)
	var first, previous, last pagePosition // of the first page with audio, and of the latest two
	var blockSize int64                    // of the latest audio packet
	for packet, granule := range oggPackets(pages) {
		var err error
		switch h := &s.header; {
		case h.identification == nil && hasMagic(packet, identificationMagic):
			err = h.readIdentification(packet)
		case h.identification != nil && h.setup == nil && hasMagic(packet, setupMagic):
			err = h.readSetup(packet)
		case h.setup == nil || len(packet) == 0 || packet[0]&1 != 0: // not an audio packet, so skip it
		case len(s.packets) == limit:
			err = errTooManyPackets
		default:
			var previousSize int64
			// Blocks overlap by half, so a packet yields the frames from the middle of the previous block to the middle of its own.
			// The first packet only primes the decoder, and yields none.
			if previousSize, blockSize, err = h.blockSizes(packet, blockSize); len(s.packets) > 0 {
				s.end += (previousSize + blockSize) / 4
			}
			s.packets = append(s.packets, audioPacket{packet, s.end})
		}
		if err != nil {
			return nil, err
		}
		if granule > last.granule && s.end > last.decodedFrames {
			previous, last = last, pagePosition{granule, s.end}
			first = cmp.Or(first, last)
		}
	}
	if s.header.setup == nil {
		return nil, errors.New("it lacks a Vorbis header")
	}
	// A first or last page that decodes to more frames than its granule position allows is trimmed (appendix A.2
	// of the Vorbis I specification). Positions never add frames, so a stream that starts late gains no silence.
	if first.decodedFrames < s.end {
		s.start = max(first.decodedFrames-first.granule, 0)
	}
	if last.decodedFrames == s.end {
		s.end = previous.decodedFrames + min(last.decodedFrames-previous.decodedFrames, last.granule-previous.granule)
	}
	_, err := s.header.newDecoder() // so that a header which the decoder refuses is an error as the file loads
	return s, err
}

// vorbisReader decodes a stream for one [Player]. Its read method is a [frameReader].
type vorbisReader struct {
	stream  *vorbisStream
	decoder *vorbis.Decoder // nil until the first read
	buffer  []float32
	samples []float32 // the part of buffer that packet next-1 decoded to, with the channels interleaved
	next    int       // the index of the packet that the decoder expects next
}

func (r *vorbisReader) read(at int64, out []Frame) (err error) {
	defer recoverAs(errMalformedVorbis, &err)
	packets, channels := r.stream.packets, r.stream.header.channels
	for at += r.stream.start; len(out) > 0; {
		// Find the packet that yields frame at. It is never the first, which yields none.
		i, _ := slices.BinarySearchFunc(packets, at+1, func(p audioPacket, end int64) int { return cmp.Compare(p.end, end) })
		if err := r.decodePacket(i); err != nil {
			return err
		}
		samples := r.samples[int(at-packets[i-1].end)*channels:]
		n := min(len(out), int(packets[i].end-at))
		for j := range n {
			out[j] = Frame{Clamp(samples[j*channels]), Clamp(samples[(j+1)*channels-1])}
		}
		at, out = at+int64(n), out[n:]
	}
	return nil
}

// decodePacket makes samples hold the frames of packet i. A packet overlaps the previous one, so after a seek both are decoded.
func (r *vorbisReader) decodePacket(i int) (err error) {
	if r.decoder == nil {
		if r.decoder, err = r.stream.header.newDecoder(); err != nil {
			return err
		}
		r.buffer = make([]float32, r.decoder.BufferSize())
	}
	if r.next != i && r.next != i+1 {
		r.decoder.Clear()
		r.next = i - 1
	}
	for ; r.next <= i; r.next++ {
		if r.samples, err = r.decoder.DecodeInto(r.stream.packets[r.next].data, r.buffer); err != nil {
			return fmt.Errorf("%w: %w", errMalformedVorbis, err)
		}
	}
	return nil
}
