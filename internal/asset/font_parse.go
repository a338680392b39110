package asset

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// Package typesetting passes over a table that it cannot parse, and would then draw blank or misshapen text with no error.
// So the tables that text depends on are checked here.

// parse loads the first font in a file.
func (f *fontFile) parse(data []byte) (m Metrics, err error) {
	defer f.recoverDamage(&err)
	raw, err := readTables(data)
	if err != nil {
		return m, f.wrapError(err)
	}
	loaders, err := ot.NewLoaders(bytes.NewReader(data))
	if err != nil {
		return m, f.wrapError(err)
	}
	parsed, err := font.NewFont(loaders[0])
	if err == nil {
		err = cmp.Or(checkComposites(raw), checkLookups("GSUB", raw, len(parsed.GSUB.Lookups)), checkLookups("GPOS", raw, len(parsed.GPOS.Lookups)))
	}
	if err != nil {
		return m, f.wrapError(err)
	}
	f.face = font.NewFace(parsed)
	if _, found := f.face.GlyphDataOutline(0); !found {
		return m, f.wrapError(errors.New("its outlines are missing or damaged; fonts that have only bitmaps are not supported"))
	}
	f.shaper = newShaper(f.face)
	if fvar, _, err := tables.ParseFvar(raw["fvar"]); err == nil {
		f.axes = fvar.Axis
	}
	return f.readMetrics(raw)
}

// rawTables has the bytes of a font's tables, by tag.
type rawTables map[string][]byte

// readTables reads the table directory of a font, or of the first font in a collection. It refuses a
// table that runs past the end of the file, for which package typesetting would allocate up to 4 GiB.
func readTables(data []byte) (rawTables, error) {
	const headerSize, entrySize = 12, 16
	directory := data
	if len(data) >= headerSize+4 && string(data[:4]) == "ttcf" {
		directory = data[min(uint64(binary.BigEndian.Uint32(data[headerSize:])), uint64(len(data))):]
	}
	if len(directory) < headerSize || !slices.Contains([]string{"\x00\x01\x00\x00", "OTTO", "true"}, string(directory[:4])) {
		return nil, errors.New("it is not a TrueType or OpenType file")
	}
	size := entrySize * int(binary.BigEndian.Uint16(directory[4:]))
	if len(directory) < headerSize+size {
		return nil, errors.New("its table directory runs past the end of the file")
	}
	raw := rawTables{}
	for entry := range slices.Chunk(directory[headerSize:][:size], entrySize) {
		tag, offset, length := string(entry[:4]), binary.BigEndian.Uint32(entry[8:]), binary.BigEndian.Uint32(entry[12:])
		if uint64(offset)+uint64(length) > uint64(len(data)) {
			return nil, fmt.Errorf("its %q table runs past the end of the file", tag)
		}
		if raw[tag] == nil {
			raw[tag] = data[offset:][:length]
		}
	}
	return raw, nil
}

func damagedTable(tag string) error { return fmt.Errorf("its %q table is missing or damaged", tag) }

// readMetrics reads the hhea table, and checks that there is an advance for each glyph.
func (f *fontFile) readMetrics(raw rawTables) (Metrics, error) {
	hhea, _, err := tables.ParseHhea(raw["hhea"])
	if err != nil || hhea.NumOfLongMetrics == 0 {
		return Metrics{}, f.wrapError(damagedTable("hhea"))
	}
	maxp, _, _ := tables.ParseMaxp(raw["maxp"]) // font.NewFont has checked it
	if _, _, err := tables.ParseHmtx(raw["hmtx"], int(hhea.NumOfLongMetrics), int(maxp.NumGlyphs)-int(hhea.NumOfLongMetrics)); err != nil {
		return Metrics{}, f.wrapError(damagedTable("hmtx"))
	}
	ascent, descent := float32(hhea.Ascender), -float32(hhea.Descender)
	return Metrics{f.ems(ascent), f.ems(descent), f.ems(ascent + descent + float32(hhea.LineGap))}, nil
}

// checkLookups returns an error if the GSUB or GPOS table declares lookups, and none were loaded.
func checkLookups(tag string, raw rawTables, loaded int) error {
	const lookupListField = 8 // where the header has the offset of the list, which starts with its length
	table := raw[tag]
	if loaded > 0 || len(table) < lookupListField+2 {
		return nil
	}
	list := int(binary.BigEndian.Uint16(table[lookupListField:]))
	if list == 0 || list+2 <= len(table) && binary.BigEndian.Uint16(table[list:]) == 0 {
		return nil
	}
	return damagedTable(tag)
}

// maxComponents bounds the glyphs of which a composite glyph is made, at all depths.
const maxComponents = 1 << 10

// checkComposites returns an error if a TrueType glyph contains itself, or has more than maxComponents.
// Composites of composites can multiply, so that a few bytes would take hours to expand.
func checkComposites(raw rawTables) error {
	glyf := raw["glyf"]
	if glyf == nil {
		return nil
	}
	head, _, _ := tables.ParseHead(raw["head"]) // font.NewFont has checked these two
	maxp, _, _ := tables.ParseMaxp(raw["maxp"])
	offsets, err := tables.ParseLoca(raw["loca"], int(maxp.NumGlyphs), head.IndexToLocFormat == 1)
	if err != nil {
		return damagedTable("loca")
	}
	components := map[tables.GlyphID][]tables.CompositeGlyphPart{}
	for id := range maxp.NumGlyphs {
		// A composite has a negative number of contours.
		if data := glyf[offsets[id]:offsets[id+1]]; len(data) > 0 && int8(data[0]) < 0 {
			glyph, _, _ := tables.ParseGlyph(data)
			composite, _ := glyph.Data.(tables.CompositeGlyph)
			components[id] = composite.Glyphs
		}
	}
	var pending []tables.GlyphID
	for id := range maxp.NumGlyphs {
		pending = append(pending[:0], id)
		for i := 0; i < len(pending); i++ {
			for _, c := range components[pending[i]] {
				pending = append(pending, c.GlyphIndex)
			}
			if len(pending) > 1+maxComponents {
				return fmt.Errorf("glyph %d contains itself, or more than %d other glyphs", id, maxComponents)
			}
		}
	}
	return nil
}
