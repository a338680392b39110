// Package fonttest makes a font for tests.
package fonttest

import (
	"encoding/binary"
	"slices"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/sfnt"
)

// Advance is the width of every letter of [Kerned], in ems.
const Advance = 1229.0 / 2048

// Kerned returns a TrueType font of fixed pitch in which V stands a quarter of an em closer after A.
func Kerned() ([]byte, error) {
	f, err := sfnt.Parse(gomono.TTF)
	if err != nil {
		return nil, err
	}
	a, _ := f.GlyphIndex(nil, 'A')
	v, _ := f.GlyphIndex(nil, 'V')
	// One horizontal subtable of format 0, with one pair.
	kern, err := binary.Append(nil, binary.BigEndian, []int16{0, 1, 0, 20, 1, 1, 6, 0, 0, int16(a), int16(v), -512})
	data := slices.Clone(gomono.TTF)
	data = append(data, make([]byte, -len(data)&3)...)
	// The table takes over the directory entry of the font's hints, and the directory stays sorted.
	entries := slices.Collect(slices.Chunk(slices.Clone(data[12:][:16*int(data[5])]), 16))
	for _, e := range entries {
		if string(e[:4]) == "prep" {
			copy(e, "kern")
			binary.BigEndian.PutUint32(e[8:], uint32(len(data)))
			binary.BigEndian.PutUint32(e[12:], uint32(len(kern)))
		}
	}
	slices.SortFunc(entries, slices.Compare)
	copy(data[12:], slices.Concat(entries...))
	return append(data, kern...), err
}
