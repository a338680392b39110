package audio

import (
	"bytes"
	"slices"
)

// sideInfo is the part of an MP3 packet that says where its main data is, and how that is coded. A packet has one granule of
// 576 frames, or two in MPEG 1. The side information ends with a record for each channel of each granule, in the order of their main data.
type sideInfo struct {
	header mp3Header
	bytes  [maxSideInfoSize]byte
}

// bitField locates a number that is packed highest bit first, as in MP3.
type bitField struct{ offset, size int }

func (f bitField) read(data []byte) (v int) {
	for bit := f.offset; bit < f.offset+f.size; bit++ {
		v = v<<1 | int(data[bit/8]>>(7-bit%8)&1)
	}
	return v
}

func (f bitField) write(data []byte, v int) {
	for bit := f.offset + f.size - 1; bit >= f.offset; bit, v = bit-1, v>>1 {
		data[bit/8] = data[bit/8]&^(0x80>>(bit%8)) | byte(v&1)<<(7-bit%8)
	}
}

func (f bitField) limit() int { return 1<<f.size - 1 }

// reservoirField is main_data_begin: how many bytes of the packet's main data lie in earlier packets.
func (h mp3Header) reservoirField() bitField {
	if h.isMPEG1() {
		return bitField{0, 9}
	}
	return bitField{0, 8}
}

func (h mp3Header) records() int {
	if h&modeBits == mono {
		return h.frames() / granuleFrames
	}
	return 2 * h.frames() / granuleFrames
}

// recordFields locates the fields that are used of one record.
type recordFields struct {
	dataBits  bitField // part2_3_length: the size of its main data
	bigValues bitField // the pairs of frequency lines that are coded before those in fours
	block     bitField // window_switching_flag and block_type together
	quadTable bitField // count1table_select: the code of the lines in fours
}

// shortBlocks is the value of recordFields.block for a granule with a transient, which is coded as three short blocks.
const shortBlocks = 0b110

func (h mp3Header) record(i int) recordFields {
	size, blockOffset := 63, 38
	if h.isMPEG1() {
		size, blockOffset = 59, 33
	}
	at := 8*h.sideInfoSize() - (h.records()-i)*size
	return recordFields{bitField{at, 12}, bitField{at + 12, 9}, bitField{at + blockOffset, 3}, bitField{at + size - 1, 1}}
}

func (s *sideInfo) get(f bitField) int { return f.read(s.bytes[:]) }

// dataBits is the size of the packet's main data.
func (s *sideInfo) dataBits() (bits int) {
	for i := range s.header.records() {
		bits += s.get(s.header.record(i).dataBits)
	}
	return bits
}

// codeTrailingZeros works round a fault of the decoder. It turns mid and side back into left and right only up to the last coded line,
// but by then it has reordered the lines of short blocks, and some lie beyond that. The highest tones of a transient would be in the wrong speakers.
//
// So where a granule in mid/side stereo has short blocks, this adds codes for the zeros up to its last line, if they fit in a number of spare bytes.
// It takes the packet's main data, and returns the new data.
func (s *sideInfo) codeTrailingZeros(data []byte, spare int) []byte {
	if s.header&(modeBits|midSide) != jointStereo|midSide {
		return data
	}
	end := 0 // of the record's main data, in bits
	for i := range s.header.records() {
		r := s.header.record(i)
		bits := s.get(r.dataBits)
		end += bits
		// Four zeros are coded as 1 in one table and as 1111 in the other.
		quads := (granuleFrames - 2*s.get(r.bigValues) + 3) / 4
		added := (quads*(1+3*s.get(r.quadTable)) + 7) / 8
		midIsPadded := i%2 == 1 && s.get(s.header.record(i-1).dataBits) > 0 // one channel is enough
		if s.get(r.block) != shortBlocks || bits == 0 || midIsPadded || added < 1 || added > spare || bits+8*added > r.dataBits.limit() {
			continue
		}
		data = insertOnes(data, end, added)
		r.dataBits.write(s.bytes[:], bits+8*added)
		end, spare = end+8*added, spare-added
	}
	return data
}

// insertOnes returns a copy of data that has size bytes of ones at an offset in bits.
func insertOnes(data []byte, offset, size int) []byte {
	at, tailMask := offset/8, byte(0xff)>>(offset%8)
	out := slices.Concat(data[:at], bytes.Repeat([]byte{0xff}, size), data[at:])
	if offset%8 != 0 { // the ones go in the middle of a byte
		out[at], out[at+size] = data[at]|tailMask, data[at]|^tailMask
	}
	return out
}
