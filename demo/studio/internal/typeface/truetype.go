package typeface

import (
	"bytes"
	"encoding/binary"
	"image"
	"maps"
	"math/bits"
	"slices"
)

// unit is the number of font units in a pixel.
const unit = 128

// TrueType returns the font's file.
func TrueType() []byte {
	all := glyphs()
	var outlines, offsets, metrics []byte
	var bounds image.Rectangle
	var mostRuns, widest int
	for _, g := range all {
		runs, box := g.runs()
		offsets = append(offsets, words(len(outlines)/2)...)
		outlines = append(outlines, outline(runs, box)...)
		metrics = append(metrics, words(g.advance()*unit, box.Min.X*unit)...)
		bounds, mostRuns, widest = bounds.Union(box), max(mostRuns, len(runs)), max(widest, g.advance())
	}
	return assemble(map[string][]byte{
		"cmap": characterMap(all),
		"glyf": outlines,
		"loca": append(offsets, words(len(outlines)/2)...),
		"hmtx": metrics,
		// Version, revision, checksum, magic number, flags and em; two dates; bounds; style, least size and formats.
		"head": slices.Concat(words(1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, em*unit), make([]byte, 16), corners(bounds), words(0, em, 2, 0, 0)),
		// Version, heights and line gap; widths; an upright caret; the number of metrics.
		"hhea": slices.Concat(words(1, 0, ascent*unit, -descent*unit, 0),
			words(widest*unit, 0, unit, bounds.Max.X*unit, 1), make([]byte, 14), words(len(all))),
		// Version, and the most glyphs, points and contours. There are no composites or hints.
		"maxp": append(words(1, 0, len(all), 4*mostRuns, mostRuns, 0, 0, 1), make([]byte, 16)...),
		"name": names("Sunstone"),
		// The version without glyph names; slant; underline.
		"post": append(words(3, 0, 0, 0, -unit, unit), make([]byte, 20)...),
	})
}

// words encodes values as big-endian 16-bit words.
func words(values ...int) []byte {
	var data []byte
	for _, v := range values {
		data = binary.BigEndian.AppendUint16(data, uint16(v))
	}
	return data
}

func corners(box image.Rectangle) []byte {
	return words(box.Min.X*unit, box.Min.Y*unit, box.Max.X*unit, box.Max.Y*unit)
}

// outline returns a glyph with a clockwise contour for each run.
func outline(runs []image.Rectangle, bounds image.Rectangle) []byte {
	if len(runs) == 0 {
		return nil
	}
	var ends, xs, ys []int
	var pen image.Point
	for _, r := range runs {
		for _, p := range []image.Point{r.Min, {r.Min.X, r.Max.Y}, r.Max, {r.Max.X, r.Min.Y}} {
			xs, ys, pen = append(xs, (p.X-pen.X)*unit), append(ys, (p.Y-pen.Y)*unit), p
		}
		ends = append(ends, len(xs)-1)
	}
	noHints, onCurve := words(0), bytes.Repeat([]byte{1}, len(xs))
	return slices.Concat(words(len(runs)), corners(bounds), words(ends...), noHints, onCurve, words(xs...), words(ys...))
}

// characterMap returns one Unicode table of format 6: the glyph of each character up to the last.
func characterMap(all []glyph) []byte {
	indices := make([]int, all[len(all)-1].char+1)
	for i, g := range all {
		indices[g.char] = i
	}
	return slices.Concat(words(0, 1, 0, 3, 0, 12), words(6, 10+2*len(indices), 0, 0, len(indices)), words(indices...))
}

// names returns the "name" table, with one text as the family name, the full name and the PostScript name.
func names(name string) []byte {
	ids := []int{1, 4, 6}
	table := words(0, len(ids), 6+12*len(ids))
	for _, id := range ids {
		table = append(table, words(0, 3, 0, id, 2*len(name), 0)...)
	}
	for _, char := range name {
		table = append(table, words(int(char))...)
	}
	return table
}

// assemble returns the font file: a directory of the tables, and then the tables.
func assemble(tables map[string][]byte) []byte {
	n := len(tables)
	log := bits.Len(uint(n)) - 1
	file := words(1, 0, n, 16<<log, log, 16*n-16<<log)
	var body []byte
	var head int
	for _, tag := range slices.Sorted(maps.Keys(tables)) {
		table, offset := tables[tag], 12+16*n+len(body)
		padded := slices.Concat(table, make([]byte, -len(table)&3))
		entry := []uint32{checksum(padded), uint32(offset), uint32(len(table))}
		file, _ = binary.Append(append(file, tag...), binary.BigEndian, entry) // cannot fail for this type
		if body = append(body, padded...); tag == "head" {
			head = offset
		}
	}
	file = append(file, body...)
	binary.BigEndian.PutUint32(file[head+8:], 0xb1b0afba-checksum(file))
	return file
}

func checksum(data []byte) (sum uint32) {
	for word := range slices.Chunk(data, 4) {
		sum += binary.BigEndian.Uint32(word)
	}
	return sum
}
