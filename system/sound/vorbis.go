package sound

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jfreymuth/vorbis"
)

// MaxDecoded is the most frames of an Ogg file that are decoded as it loads: 11 seconds at 48 kHz.
// A longer one stays compressed, and is decoded as it plays.
const MaxDecoded = 1 << 19

// maxPackets bounds the index of one file's audio packets. A packet commonly holds 1,024 frames, so this is about a day.
const maxPackets = 1 << 22

var errMalformed = errors.New("its Vorbis data is malformed")

// decodeOgg returns the clip of an Ogg file whose first page is at start.
func decodeOgg(file []byte, start int) (*clip, error) {
	streams, err := vorbisStreams(file, start)
	if err != nil {
		return nil, err
	}
	var links []*clip
	room := maxPackets
	for _, pages := range streams {
		s, err := indexVorbis(pages, room)
		if err != nil {
			return nil, err
		}
		room -= len(s.packets)
		links = append(links, &clip{s.header.rate, s.end - s.start, func() source { return (&vorbisReader{stream: s}).read }})
	}
	c := chained(links)
	if c.frames > MaxDecoded {
		return c, nil
	}
	return c.decoded()
}

// vorbisStream is a stream's audio packets, indexed by the frames that they decode to. It never changes, so voices share it.
type vorbisStream struct {
	header     vorbisHeader
	packets    []audioPacket
	start, end int64 // the decoded frames that are played; the encoder may ask for either end to be trimmed
}

type audioPacket struct {
	data []byte
	end  int64 // the frames decoded from this packet and all before it
}

// position pairs a page's granule position with the frames that are decoded by the end of that page.
type position struct{ granule, decoded int64 }

// indexVorbis checks a stream's headers and measures up to limit audio packets, without decoding any.
func indexVorbis(pages []oggPage, limit int) (*vorbisStream, error) {
	s := new(vorbisStream)
	var first, previous, last position
	var block int64 // the size of the latest packet's
	for packet, granule := range oggPackets(pages) {
		var err error
		switch h := &s.header; {
		case h.identification == nil && hasPrefix(packet, identificationMagic):
			err = h.readIdentification(packet)
		case h.identification != nil && h.setup == nil && hasPrefix(packet, setupMagic):
			err = h.readSetup(packet)
		case h.setup == nil || len(packet) == 0 || packet[0]&1 != 0: // not audio, which players skip
		case len(s.packets) == limit:
			err = fmt.Errorf("it has too many packets: the limit is %d", maxPackets)
		default:
			var before int64
			if before, block, err = h.blockSizes(packet, block); len(s.packets) > 0 { // the first only primes the decoder
				s.end += (before + block) / 4
			}
			s.packets = append(s.packets, audioPacket{packet, s.end})
		}
		if err != nil {
			return nil, err
		}
		if granule > last.granule && s.end > last.decoded {
			previous, last = last, position{granule, s.end}
			first = cmp.Or(first, last)
		}
	}
	if s.header.setup == nil {
		return nil, errors.New("it lacks a Vorbis header")
	}
	// A first or last page that decodes to more frames than its granule position allows is trimmed (appendix A.2
	// of the Vorbis I specification). Positions never add frames, so a stream that starts late gains no silence.
	if first.decoded < s.end {
		s.start = max(first.decoded-first.granule, 0)
	}
	if last.decoded == s.end {
		s.end = previous.decoded + min(last.decoded-previous.decoded, last.granule-previous.granule)
	}
	_, err := s.header.newDecoder() // so that a header which the decoder refuses is found at the load
	return s, err
}

// vorbisReader decodes a stream for one voice.
type vorbisReader struct {
	stream  *vorbisStream
	decoder *vorbis.Decoder // nil until the first read
	buffer  []float32
	samples []float32 // in buffer: what the packet before next decoded to, with the channels interleaved
	next    int       // the index of the packet that follows on
}

func (r *vorbisReader) read(at int64, out []frame) (err error) {
	defer contain(&err)
	packets, channels := r.stream.packets, r.stream.header.channels
	for at += r.stream.start; len(out) > 0; {
		i, _ := slices.BinarySearchFunc(packets, at+1, func(p audioPacket, end int64) int { return cmp.Compare(p.end, end) })
		if err := r.decode(i); err != nil {
			return err
		}
		samples := r.samples[int(at-packets[i-1].end)*channels:]
		n := min(len(out), int(packets[i].end-at))
		for j := range n {
			out[j] = frame{limited(samples[j*channels]), limited(samples[(j+1)*channels-1])}
		}
		at, out = at+int64(n), out[n:]
	}
	return nil
}

// decode makes samples hold the frames of packet i. A packet overlaps the one before, so after a seek that is decoded too.
func (r *vorbisReader) decode(i int) (err error) {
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
			return fmt.Errorf("%w: %w", errMalformed, err)
		}
	}
	return nil
}

// contain turns a panic into an error, since the decoder indexes by what a file says.
func contain(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("%w: %v", errMalformed, r)
	}
}
