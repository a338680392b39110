package tmx

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// cellStream reads cells in any of Tiled's encodings (CSV, XML elements, or base64 with optional compression)
// as little-endian uint32s. It reuses its decompressors, since an infinite map has thousands of small chunks.
type cellStream struct {
	binary []byte       // the data after base64 decoding, or the cells of XML elements
	source bytes.Reader // reads binary
	gzip   gzip.Reader
	zlib   io.Reader
	zstd   *zstd.Decoder
}

func (c *rawCells) blank() bool { return len(c.Tiles) == 0 && len(bytes.TrimSpace(c.Text)) == 0 }

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

// open returns a reader of a region's cells, which is valid until the next call.
func (s *cellStream) open(region *encodedCells) (stream io.Reader, err error) {
	switch region.encoding {
	case "csv":
		return &csvReader{region.cells.Text}, nil
	case "": // an XML element for each cell
		s.binary = s.binary[:0]
		for _, t := range region.cells.Tiles {
			s.binary = binary.LittleEndian.AppendUint32(s.binary, t.GID)
		}
		return bytes.NewReader(s.binary), nil
	case "base64":
		text := bytes.TrimSpace(region.cells.Text)
		if bytes.IndexByte(text, ' ') >= 0 || bytes.IndexByte(text, '\t') >= 0 { // package base64 skips line breaks, but not indentation
			text = slices.DeleteFunc(text, isSpace)
		}
		if s.binary, err = base64.StdEncoding.AppendDecode(s.binary[:0], text); err == nil {
			s.source.Reset(s.binary)
			stream, err = s.decompress(region.compression)
		}
		if err != nil {
			return nil, fmt.Errorf("bad data: %w", err)
		}
		return stream, nil
	}
	return nil, fmt.Errorf("the encoding %.40q is %w", region.encoding, ErrUnsupported)
}

// decompress returns a reader of s.source, through the named decompressor.
func (s *cellStream) decompress(compression string) (stream io.Reader, err error) {
	switch compression {
	case "":
		return &s.source, nil
	case "gzip":
		return &s.gzip, s.gzip.Reset(&s.source)
	case "zlib":
		if again, ok := s.zlib.(zlib.Resetter); ok {
			return s.zlib, again.Reset(&s.source, nil)
		}
		s.zlib, err = zlib.NewReader(&s.source)
		return s.zlib, err
	case "zstd":
		if s.zstd != nil {
			return s.zstd, s.zstd.Reset(&s.source)
		}
		// With a concurrency of 1 the decoder starts no goroutines, so it needs no closing.
		s.zstd, err = zstd.NewReader(&s.source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxCells*cellBytes))
		return s.zstd, err
	}
	return nil, fmt.Errorf("the compression %.40q is %w", compression, ErrUnsupported)
}

// csvReader parses comma-separated GIDs into little-endian uint32s. A buffer given to Read must hold a whole number of cells.
type csvReader struct{ text []byte }

func (r *csvReader) Read(cells []byte) (n int, err error) {
	text, at := r.text, 0
	defer func() { r.text = text[at:] }()
	for ; n < len(cells); n += cellBytes {
		i := at
		for i < len(text) && isSpace(text[i]) {
			i++
		}
		if i == len(text) {
			return n, io.EOF
		}
		start, value := i, uint64(0)
		// A byte below '0' wraps round, so one comparison tests for a digit.
		for ; i < len(text) && text[i]-'0' <= 9 && value <= math.MaxUint32; i++ {
			value = value*10 + uint64(text[i]-'0')
		}
		end := i
		for i < len(text) && isSpace(text[i]) {
			i++
		}
		if end == start || value > math.MaxUint32 || i < len(text) && text[i] != ',' {
			field, _, _ := bytes.Cut(text[start:], []byte(","))
			return n, fmt.Errorf("want a tile id and a comma, got %.20q", field)
		}
		binary.LittleEndian.PutUint32(cells[n:], uint32(value))
		at = min(i+1, len(text))
	}
	return n, nil
}
