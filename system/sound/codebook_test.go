package sound_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/system/sound"
)

// fields are pairs of a value and its width in bits.
type fields []int

// pack writes fields with the lowest bit first, as Vorbis does.
func pack(all ...fields) (data []byte) {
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
	flatFloor    = fields{1, 16, 0, 5, 0, 3, 0, 2, 0, 8, 0, 2, 7, 4}
	plainResidue = fields{0, 24, 24, 24}

	silentPacket = []byte{0}
	// loudPacket has a floor, and so a residue, which is read from the first codebook.
	loudPacket = append(pack(fields{0, 1, 1, 1, 200, 8, 200, 8}), "any bits will do"...)
)

// tinyVorbis returns a mono Ogg file with one of each part, and three like packets. The residue is its begin and end.
func tinyVorbis(t *testing.T, book, floor, residue fields, audio []byte) []byte {
	setup := pack(fields{0, 8}, book,
		fields{0, 6, 0, 16}, // a time domain transform
		fields{0, 6}, floor,
		fields{0, 6, 1, 16}, residue, fields{5, 24, 0, 6, 0, 8, 1, 4, 0, 8}, // partitions of 6, all from the book
		fields{0, 6, 0, 16, 0, 4, 0, 24}, // a mapping
		fields{0, 6, 0, 41, 1, 1},        // a mode, and the framing bit
	)
	s, packet := splitOgg(ogg(t, "mono.ogg")), oggPacket{audio, -1}
	s.packets = append(s.packets[:2], oggPacket{append([]byte("\x05vorbis"), setup...), 0}, packet, packet, packet)
	return s.file(255)
}

func TestAnEmptyCodebookIsRefusedOnlyWhenAPacketReadsFromIt(t *testing.T) {
	for name, book := range map[string]fields{
		"no entry in use":           {bookSync, 24, 1, 16, 6, 24, 0, 1, 1, 1, 0, 6, 0, 4},
		"no entries":                {bookSync, 24, 1, 16, 0, 24, 0, 1, 0, 1, 0, 4},
		"no entries, ordered":       {bookSync, 24, 1, 16, 0, 24, 1, 1, 0, 5, 0, 4},
		"no entries, no dimensions": {bookSync, 24, 0, 16, 0, 24, 0, 1, 0, 1, 1, 4, 0, 64, 0, 5},
		"values that are not used":  {bookSync, 24, 2, 16, 4, 24, 0, 1, 1, 1, 0, 4, 1, 4, 0, 64, 2, 4, 0, 1, 0, 6},
	} {
		t.Run(name, func(t *testing.T) {
			if used, err := load(t, tinyVorbis(t, book, flatFloor, plainResidue, silentPacket)); err != nil || used > 1<<20 {
				t.Errorf("with silent packets it allocated %d bytes and gave %v", used, err)
			}
			if _, err := load(t, tinyVorbis(t, book, flatFloor, plainResidue, loudPacket)); !errors.Is(err, sound.ErrFormat) {
				t.Errorf("with packets that have a residue it gave %v", err)
			}
		})
	}
}

// cube returns a codebook of the 8 corners of a cube, whose values are stored in one form or the other.
func cube(lookup int, values ...int) fields {
	book := fields{bookSync, 24, 3, 16, 8, 24, 1, 1, 2, 5, 8, 4, lookup, 4, 0, 32, 788<<21 | 1, 32, 1, 4, 0, 1}
	for _, v := range values {
		book = append(book, v, 2)
	}
	return book
}

// In floating point the cube root of 8 is just under 2.
func TestALatticeCodebookSoundsLikeTheListOfItsPoints(t *testing.T) {
	lattice := heard(t, tinyVorbis(t, cube(1, 1, 3), flatFloor, plainResidue, loudPacket))
	points := cube(2, 1, 1, 1, 3, 1, 1, 1, 3, 1, 3, 3, 1, 1, 1, 3, 3, 1, 3, 1, 3, 3, 3, 3, 3)
	if listed := heard(t, tinyVorbis(t, points, flatFloor, plainResidue, loudPacket)); len(listed) == 0 || !slices.Equal(lattice, listed) {
		t.Errorf("the lattice's %d frames differ from the list's %d", len(lattice), len(listed))
	}
}

func TestASetupThatTheDecoderMishandlesIsRefused(t *testing.T) {
	for says, file := range map[string][]byte{
		"floor type 0":     tinyVorbis(t, cube(1, 1, 3), fields{0, 16, 2, 8, 32000, 16, 64, 16, 4, 6, 0, 8, 0, 4, 0, 8}, plainResidue, loudPacket),
		"before it begins": tinyVorbis(t, cube(1, 1, 3), flatFloor, fields{24, 24, 0, 24}, loudPacket),
	} {
		if used, err := load(t, file); !errors.Is(err, sound.ErrFormat) || !strings.Contains(err.Error(), says) || used > 1<<20 {
			t.Errorf("it allocated %d bytes and gave %v, want %q", used, err, says)
		}
	}
}
