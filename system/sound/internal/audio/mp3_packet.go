package audio

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// This file splits an MP3 file into packets. The standard (ISO 11172-3) calls them frames, which in this package means samples.
// A packet is a header, perhaps a checksum, side information, and then a part of the stream's main data, which is the coded audio.

// mp3Header is the first four bytes of a packet.
type mp3Header uint32

// The fields of a header.
const (
	mp3HeaderSize = 4

	syncBits    mp3Header = 0x7ff << 21
	versionBits mp3Header = 3 << 19
	layerBits   mp3Header = 3 << 17
	noCRCBit    mp3Header = 1 << 16
	bitrateBits mp3Header = 15 << 12
	rateBits    mp3Header = 3 << 10
	paddingBit  mp3Header = 1 << 9
	modeBits    mp3Header = 3 << 6
	intensity   mp3Header = 1 << 4 // in joint stereo, these two say how the channels are coded
	midSide     mp3Header = 1 << 5
)

// The values of those fields.
const (
	mpeg1, mpeg2, mpeg25, reservedVersion mp3Header = 3 << 19, 2 << 19, 0, 1 << 19

	layer3            mp3Header = 1 << 17
	highestBitrate    mp3Header = 14 << 12
	lowestRate        mp3Header = 2 << 10 // 32, 16 or 8 kHz, by the version
	jointStereo, mono mp3Header = 1 << 6, 3 << 6
)

// readMP3Header returns the header at the start of data, if there is one.
func readMP3Header(data []byte) (mp3Header, bool) {
	if len(data) < mp3HeaderSize {
		return 0, false
	}
	h := mp3Header(binary.BigEndian.Uint32(data))
	return h, h&(syncBits|layerBits) == syncBits|layer3 &&
		h&versionBits != reservedVersion && h&bitrateBits != bitrateBits && h&rateBits != rateBits
}

func (h mp3Header) isMPEG1() bool { return h&versionBits == mpeg1 }

func (h mp3Header) sampleRate() int {
	rate := [...]int{44_100, 48_000, 32_000}[h&rateBits>>10]
	switch h & versionBits {
	case mpeg2:
		return rate / 2
	case mpeg25:
		return rate / 4
	}
	return rate
}

// bitrate is in bits a second. It is 0 in the free format, whose headers do not give the size of a packet.
func (h mp3Header) bitrate() int {
	if h.isMPEG1() {
		return 1000 * [...]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}[h&bitrateBits>>12]
	}
	return 1000 * [...]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}[h&bitrateBits>>12]
}

const granuleFrames = 576

// frames is how many frames the packet decodes to.
func (h mp3Header) frames() int {
	if h.isMPEG1() {
		return 2 * granuleFrames
	}
	return granuleFrames
}

// packetSize is in bytes, and includes the header.
func (h mp3Header) packetSize() int {
	return h.frames()/8*h.bitrate()/h.sampleRate() + int(h&paddingBit/paddingBit)
}

func (h mp3Header) sideInfoOffset() int {
	if h&noCRCBit == 0 {
		return mp3HeaderSize + 2
	}
	return mp3HeaderSize
}

const maxSideInfoSize = 32

func (h mp3Header) sideInfoSize() int {
	switch isMono := h&modeBits == mono; {
	case h.isMPEG1() && !isMono:
		return maxSideInfoSize
	case h.isMPEG1() || !isMono:
		return 17
	}
	return 9
}

func (h mp3Header) mainDataOffset() int { return h.sideInfoOffset() + h.sideInfoSize() }

// startsMP3Run reports whether data starts with three packets in a row, which is unlikely to happen by chance.
func startsMP3Run(data []byte) bool {
	first, _ := readMP3Header(data)
	for range 3 {
		h, ok := readMP3Header(data)
		if !ok || h.bitrate() == 0 || h.sampleRate() != first.sampleRate() || h.packetSize() > len(data) {
			return false
		}
		data = data[h.packetSize():]
	}
	return true
}

// findMP3Run returns the offset of the first run of packets in data, or -1.
func findMP3Run(data []byte) int {
	for i, b := range data {
		if b == 0xff && startsMP3Run(data[i:]) {
			return i
		}
	}
	return -1
}

// splitMP3 calls visit with each packet of a file, whose first is at start. It skips ID3 tags between packets,
// as in files that were joined end to end, and whatever follows the last packet, such as an APE tag.
func splitMP3(file []byte, start int, visit func(h mp3Header, packet []byte) error) error {
	const id3v1Size = 128
	for at := start; at < len(file); {
		rest := file[at:]
		switch h, isPacket := readMP3Header(rest); {
		case isPacket && h.bitrate() == 0:
			return errors.New("it is MP3 with a free-format bit rate; encode it again")
		case isPacket && h.packetSize() > len(rest):
			return fmt.Errorf("it is cut short in the MP3 frame at byte %d", at)
		case isPacket:
			if err := visit(h, rest[:h.packetSize()]); err != nil {
				return fmt.Errorf("at byte %d, %w", at, err)
			}
			at += h.packetSize()
		case hasMagic(rest, "TAG"):
			at += id3v1Size
		case id3Size(rest) > 0:
			at += id3Size(rest)
		case findMP3Run(rest) >= 0:
			return fmt.Errorf("it is damaged: no MP3 frame starts at byte %d", at)
		default:
			return nil
		}
	}
	return nil
}

// gaplessInfo is what LAME and FFmpeg record, so that a player can remove the silence that encoding adds.
type gaplessInfo struct {
	packets        int   // of audio; 0 if the file has no such record
	delay, padding int64 // the frames that were added before and after the audio
}

// readInfoPacket reports whether a file's first packet holds a Xing, Info or VBRI tag in place of audio, and reads it.
func readInfoPacket(h mp3Header, packet []byte) (info gaplessInfo, isTag bool) {
	const vbriOffset, hasPacketCount = 36, 1
	tag := packet[mp3HeaderSize+h.sideInfoSize():] // a checksum does not move it
	if !hasMagic(tag, "Xing????") && !hasMagic(tag, "Info????") {
		return info, hasMagic(packet[min(vbriOffset, len(packet)):], "VBRI")
	}
	flags, lameOffset := tag[7], 8
	for bit, size := range [...]int{4, 4, 100, 4} { // the optional fields: packets, bytes, a seek table and the quality
		lameOffset += size * int(flags>>bit&1)
	}
	const delayOffset = 21 // in LAME's extension, which starts with the encoder's name
	if flags&hasPacketCount == 0 || len(tag) < lameOffset+delayOffset+3 {
		return info, true
	}
	if lame := tag[lameOffset:]; hasMagic(lame, "LAME") || hasMagic(lame, "L3.") || hasMagic(lame, "Lav") {
		delay, padding := bitField{8 * delayOffset, 12}, bitField{8*delayOffset + 12, 12}
		info = gaplessInfo{int(binary.BigEndian.Uint32(tag[8:])), int64(delay.read(lame)), int64(padding.read(lame))}
	}
	return info, true
}
