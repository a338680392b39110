package audio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// The decoder, go-mp3, is not given a file's packets as they are. It refuses MPEG 2.5, takes some packets of
// MPEG 2 for a byte shorter than they are, and after a seek decodes without the bit reservoir: the part of a packet's
// main data that is stored in earlier packets. So an [mp3Stream] gathers each packet's main data, and writes it out again
// in packets of one size that the decoder reads correctly, and whose bit reservoir reaches back only one packet.
// On the way, [sideInfo.codeTrailingZeros] corrects for a fault in its stereo.

// decoderDelay is the frames by which the output of every MP3 decoder lags.
const decoderDelay = 529

var errMalformedMP3 = errors.New("its MP3 data is malformed")

// mp3Stream is a file's audio packets. It never changes once it is loaded, so readers share it.
type mp3Stream struct {
	first    mp3Header // every packet has the same sample rate as this one
	packets  []mp3Packet
	mainData []byte // that of all the packets, end to end
	// reservoir is the main data that the file has stored for packets still to be added. It is used only while loading.
	reservoir []byte
}

type mp3Packet struct {
	sideInfo // with the header that the decoder is to see
	// Its main data is mainData[start:end]. The decoder gets the first borrowed bytes at the end of the previous packet.
	start, end, borrowed int32
}

// decodeMP3 returns the clip of an MP3 file whose first packet is at start.
func decodeMP3(file []byte, start int) (*Clip, error) {
	s := &mp3Stream{mainData: make([]byte, 0, len(file)-start)}
	var info gaplessInfo
	err := splitMP3(file, start, func(h mp3Header, packet []byte) error {
		if s.first == 0 {
			var isTag bool
			s.first = h
			if info, isTag = readInfoPacket(h, packet); isTag {
				return nil
			}
		}
		return s.add(h, packet)
	})
	if err != nil {
		return nil, err
	}
	if len(s.packets) < info.packets {
		return nil, fmt.Errorf("it is cut short: it has %d of its %d MP3 frames", len(s.packets), info.packets)
	}
	s.planReservoir()

	from, to := int64(0), int64(len(s.packets))*int64(s.first.frames())
	if info.packets > 0 {
		from = info.delay + decoderDelay
	}
	if info.packets == len(s.packets) { // otherwise more has been appended, and the padding is not at the end
		to -= max(0, info.padding-decoderDelay)
	}
	return decodeIfShort(&Clip{s.first.sampleRate(), to - from, func() frameReader {
		return (&mp3Reader{stream: s, firstFrame: from}).read
	}})
}

// add checks a packet and appends it.
func (s *mp3Stream) add(h mp3Header, packet []byte) error {
	switch {
	case len(s.packets) == maxPackets:
		return errTooManyPackets
	case h.sampleRate() != s.first.sampleRate():
		return fmt.Errorf("its sample rate changes from %d to %d", s.first.sampleRate(), h.sampleRate())
	case h.sampleRate() == 8000: // the decoder lacks this rate's scale factor bands
		return errors.New("it is MP3 at 8,000 Hz; encode it at 11,025 Hz or more, or as WAV or Ogg Vorbis")
	case h&(modeBits|intensity) == jointStereo|intensity: // the decoder leaves the high tones out of the right channel
		return errors.New("it is MP3 in intensity stereo; encode it again")
	}
	p := mp3Packet{sideInfo: sideInfo{header: decoderHeader(h)}}
	body := packet[h.mainDataOffset():]
	if len(body) > p.capacity()+1 { // see planReservoir for the one byte
		return fmt.Errorf("it is MP3 of %d kbit/s, which is too high for %d Hz; encode it again", h.bitrate()/1000, h.sampleRate())
	}
	copy(p.bytes[:], packet[h.sideInfoOffset():h.mainDataOffset()])
	borrowed, size := p.get(h.reservoirField()), (p.dataBits()+7)/8
	if size > borrowed+len(body) {
		return fmt.Errorf("%w: a frame's audio runs past its end", errMalformedMP3)
	}
	if borrowed > len(s.reservoir) { // the file was cut here, and the packet's audio began in the part that is gone
		clear(p.bytes[:])
		borrowed, size = len(s.reservoir), 0
	}
	data := slices.Concat(s.reservoir[len(s.reservoir)-borrowed:], body)
	p.start = int32(len(s.mainData))
	s.mainData = append(s.mainData, p.codeTrailingZeros(data[:size], p.capacity()-len(body))...)
	p.end = int32(len(s.mainData))
	s.packets, s.reservoir = append(s.packets, p), data[max(size, len(data)-h.reservoirField().limit()):]
	return nil
}

// decoderHeader returns the header under which the decoder gets a packet: of the highest bit rate, with no checksum.
// MPEG 2.5 at 11,025 and 12,000 Hz is coded exactly as MPEG 2 is at 16,000 Hz.
func decoderHeader(h mp3Header) mp3Header {
	h = h&(syncBits|versionBits|layerBits|rateBits|modeBits|midSide) | noCRCBit | highestBitrate
	if h&versionBits == mpeg25 {
		h = h&^rateBits | mpeg2 | lowestRate
	}
	if h.isMPEG1() { // the decoder misreads the padding of other versions
		h |= paddingBit
	}
	return h
}

// capacity is how many bytes of main data the decoder reads after the packet's side information.
func (p *mp3Packet) capacity() int { return p.header.packetSize() - p.header.mainDataOffset() }

// planReservoir makes each packet borrow from the previous one as little as lets its own data fit, with what it lends to the next.
//
// That is no more than it borrowed in the file, since the decoder's packets are at least as large. The exception
// is 160 kbit/s at 22,050 Hz, where they can be a byte smaller. If the reservoir then overflows, a packet loses its last byte.
func (s *mp3Stream) planReservoir() {
	maxBorrowed, lent := int32(s.first.reservoirField().limit()), int32(0)
	for i := range slices.Backward(s.packets) {
		p := &s.packets[i]
		p.borrowed = min(max(0, p.end-p.start+lent-int32(p.capacity())), maxBorrowed, p.end-p.start)
		lent = p.borrowed
	}
}

// appendPacket appends packet i, as the decoder is to read it. If silent is set, the packet has
// no audio of its own, and carries only what the next borrows. Packets before the first are always silent.
func (s *mp3Stream) appendPacket(out []byte, i int, silent bool) []byte {
	p := mp3Packet{sideInfo: sideInfo{header: decoderHeader(s.first)}}
	if i >= 0 && !silent {
		p = s.packets[i]
	}
	p.header.reservoirField().write(p.bytes[:], int(p.borrowed))
	out = append(binary.BigEndian.AppendUint32(out, uint32(p.header)), p.bytes[:p.header.sideInfoSize()]...)
	out = append(out, make([]byte, p.capacity())...)
	body := out[len(out)-p.capacity():]
	copy(body, s.mainData[p.start+p.borrowed:p.end])
	if i+1 >= 0 && i+1 < len(s.packets) {
		next := &s.packets[i+1]
		copy(body[len(body)-int(next.borrowed):], s.mainData[next.start:])
	}
	return out
}
