package sound_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/system/sound"
)

// bitFields are pairs of a value and its width in bits.
type bitFields []int

// pack writes bit fields with the lowest bit first, as Vorbis does.
func pack(all ...bitFields) (data []byte) {
	at := 0
	for pair := range slices.Chunk(slices.Concat(all...), 2) {
		for i := range pair[1] {
			if at%8 == 0 {
				data = append(data, 0)
			}
			data[at/8] |= byte(pair[0]>>i&1) << (at % 8)
			at++
		}
	}
	return data
}

const bookSync = 0x564342

var (
	flatFloor    = bitFields{1, 16, 0, 5, 0, 3, 0, 2, 0, 8, 0, 2, 7, 4}
	plainResidue = bitFields{0, 24, 24, 24}

	silentPacket = []byte{0}
	// loudPacket has a floor, and so a residue, which is read from the first codebook.
	loudPacket = append(pack(bitFields{0, 1, 1, 1, 200, 8, 200, 8}), "any bits will do"...)
)

// minimalVorbis returns a mono Ogg file whose setup header has one codebook, floor, residue, mapping and mode.
// The audio packet occurs three times. The argument residue gives only the residue's begin and end.
func minimalVorbis(t *testing.T, book, floor, residue bitFields, audio []byte) []byte {
	setup := pack(bitFields{0, 8}, book,
		bitFields{0, 6, 0, 16}, // a time domain transform
		bitFields{0, 6}, floor,
		bitFields{0, 6, 1, 16}, residue, bitFields{5, 24, 0, 6, 0, 8, 1, 4, 0, 8}, // partitions of 6, all from the book
		bitFields{0, 6, 0, 16, 0, 4, 0, 24}, // a mapping
		bitFields{0, 6, 0, 41, 1, 1},        // a mode, and the framing bit
	)
	s, packet := splitOgg(readTestdata(t, "mono.ogg")), oggPacket{audio, -1}
	s.packets = append(s.packets[:2], oggPacket{append([]byte("\x05vorbis"), setup...), 0}, packet, packet, packet)
	return s.file(255)
}

func TestAnEmptyCodebookIsRefusedOnlyWhenAPacketReadsFromIt(t *testing.T) {
	// The fields are: sync pattern, dimensions, entries, the ordered flag, the codeword lengths, and the lookup type with its data.
	for name, book := range map[string]bitFields{
		"no entry in use":           {bookSync, 24, 1, 16, 6, 24, 0, 1, 1, 1, 0, 6, 0, 4},
		"no entries":                {bookSync, 24, 1, 16, 0, 24, 0, 1, 0, 1, 0, 4},
		"no entries, ordered":       {bookSync, 24, 1, 16, 0, 24, 1, 1, 0, 5, 0, 4},
		"no entries, no dimensions": {bookSync, 24, 0, 16, 0, 24, 0, 1, 0, 1, 1, 4, 0, 64, 0, 5},
		"values that are not used":  {bookSync, 24, 2, 16, 4, 24, 0, 1, 1, 1, 0, 4, 1, 4, 0, 64, 2, 4, 0, 1, 0, 6},
	} {
		t.Run(name, func(t *testing.T) {
			if used, err := measureLoad(t, minimalVorbis(t, book, flatFloor, plainResidue, silentPacket)); err != nil || used > 1<<20 {
				t.Errorf("with silent packets it allocated %d bytes and gave %v", used, err)
			}
			if _, err := measureLoad(t, minimalVorbis(t, book, flatFloor, plainResidue, loudPacket)); !errors.Is(err, sound.ErrFormat) {
				t.Errorf("with packets that have a residue it gave %v", err)
			}
		})
	}
}

// cubeCodebook returns a codebook whose vectors are the 8 corners of a cube. With lookup type 1 it takes the 2 values of an axis, and with type 2 all 24.
func cubeCodebook(lookup int, values ...int) bitFields {
	book := bitFields{bookSync, 24, 3, 16, 8, 24, 1, 1, 2, 5, 8, 4, lookup, 4, 0, 32, 788<<21 | 1, 32, 1, 4, 0, 1}
	for _, v := range values {
		book = append(book, v, 2)
	}
	return book
}

// In floating point the cube root of 8 is just under 2, so the decoder by itself would misread this lattice.
func TestALatticeCodebookSoundsLikeTheListOfItsPoints(t *testing.T) {
	lattice := playToEnd(t, minimalVorbis(t, cubeCodebook(1, 1, 3), flatFloor, plainResidue, loudPacket))
	points := cubeCodebook(2, 1, 1, 1, 3, 1, 1, 1, 3, 1, 3, 3, 1, 1, 1, 3, 3, 1, 3, 1, 3, 3, 3, 3, 3)
	if listed := playToEnd(t, minimalVorbis(t, points, flatFloor, plainResidue, loudPacket)); len(listed) == 0 || !slices.Equal(lattice, listed) {
		t.Errorf("the lattice's %d frames differ from the list's %d", len(lattice), len(listed))
	}
}

func TestASetupThatTheDecoderMishandlesIsRefused(t *testing.T) {
	for wantText, file := range map[string][]byte{
		"floor type 0":     minimalVorbis(t, cubeCodebook(1, 1, 3), bitFields{0, 16, 2, 8, 32000, 16, 64, 16, 4, 6, 0, 8, 0, 4, 0, 8}, plainResidue, loudPacket),
		"before it begins": minimalVorbis(t, cubeCodebook(1, 1, 3), flatFloor, bitFields{24, 24, 0, 24}, loudPacket),
	} {
		if used, err := measureLoad(t, file); !errors.Is(err, sound.ErrFormat) || !strings.Contains(err.Error(), wantText) || used > 1<<20 {
			t.Errorf("it allocated %d bytes and gave %v, want %q", used, err, wantText)
		}
	}
}
