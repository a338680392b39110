// Package fonttest makes and finds fonts for tests.
package fonttest

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"

	ot "github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/font/gofont/gomono"
)

// Advance is the width of every letter of [Mono] and [Kerned], in ems.
const Advance = 1229.0 / 2048

// Glyph returns the index in [Mono] of the glyph for a printable ASCII character.
func Glyph(r rune) uint16 { return uint16(r - ' ' + 3) }

// Tables has the tables of a font, by tag.
type Tables map[string][]byte

// Mono returns the tables of Go Mono, for the caller to change.
func Mono() Tables {
	loader, err := ot.NewLoader(bytes.NewReader(gomono.TTF))
	if err != nil {
		panic(err)
	}
	tables := Tables{}
	for _, tag := range loader.Tables() {
		if tables[tag.String()], err = loader.RawTable(tag); err != nil {
			panic(err)
		}
	}
	return tables
}

// File returns a font file that has the tables, with no padding between them.
func (t Tables) File() []byte {
	var list []ot.Table
	for _, tag := range slices.Sorted(maps.Keys(t)) {
		list = append(list, ot.Table{Tag: ot.MustNewTag(tag), Content: t[tag]})
	}
	return ot.WriteTTF(list)
}

// Outline returns the part of the glyf table that describes the glyph of a printable ASCII character.
func (t Tables) Outline(r rune) []byte {
	offsets := t["loca"][4*Glyph(r):]
	return t["glyf"][binary.BigEndian.Uint32(offsets):binary.BigEndian.Uint32(offsets[4:])]
}

// Words returns 16-bit numbers as a font stores them.
func Words(words ...int) (data []byte) {
	for _, w := range words {
		data = binary.BigEndian.AppendUint16(data, uint16(w))
	}
	return data
}

// Kerned returns a TrueType font of fixed pitch in which V stands a quarter of an em closer after A.
func Kerned() []byte {
	t := Mono()
	// One horizontal subtable of format 0, with one pair.
	t["kern"] = Words(0, 1, 0, 20, 1, 1, 6, 0, 0, int(Glyph('A')), int(Glyph('V')), -512)
	return t.File()
}

// WithHugeGlyph returns a font that loads, and whose A is a triangle too large to draw.
func WithHugeGlyph() []byte {
	t := Mono()
	// One contour and its bounds; the contour's last point; no instructions; three points on the curve; their steps in X and in Y.
	copy(t.Outline('A'), slices.Concat(Words(1, 0, 0, 30000, 30000, 2, 0), []byte{1, 1, 1}, Words(0, 30000, 0, 0, 0, 30000)))
	return t.File()
}
