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

// decoder turns any encoding of cells into a stream of little-endian numbers.
// It keeps its decompressors, as an infinite map has thousands of small streams.
type decoder struct {
	binary []byte
	source bytes.Reader
	gzip   gzip.Reader
	zlib   io.Reader
	zstd   *zstd.Decoder
}

func (c *rawCells) blank() bool { return len(c.Tiles) == 0 && len(bytes.TrimSpace(c.Text)) == 0 }

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

func (d *decoder) open(p *piece) (stream io.Reader, err error) {
	switch p.encoding {
	case "csv":
		return &csvReader{p.cells.Text}, nil
	case "":
		d.binary = d.binary[:0]
		for _, t := range p.cells.Tiles {
			d.binary = binary.LittleEndian.AppendUint32(d.binary, t.GID)
		}
		return bytes.NewReader(d.binary), nil
	case "base64":
		text := bytes.TrimSpace(p.cells.Text)
		if bytes.IndexByte(text, ' ') >= 0 || bytes.IndexByte(text, '\t') >= 0 {
			text = slices.DeleteFunc(text, isSpace)
		}
		if d.binary, err = base64.StdEncoding.AppendDecode(d.binary[:0], text); err == nil {
			d.source.Reset(d.binary)
			stream, err = d.decompress(p.compression)
		}
		if err != nil {
			return nil, fmt.Errorf("bad data: %w", err)
		}
		return stream, nil
	}
	return nil, fmt.Errorf("the encoding %.40q is %w", p.encoding, ErrUnsupported)
}

func (d *decoder) decompress(compression string) (stream io.Reader, err error) {
	switch compression {
	case "":
		return &d.source, nil
	case "gzip":
		return &d.gzip, d.gzip.Reset(&d.source)
	case "zlib":
		if again, ok := d.zlib.(zlib.Resetter); ok {
			return d.zlib, again.Reset(&d.source, nil)
		}
		d.zlib, err = zlib.NewReader(&d.source)
		return d.zlib, err
	case "zstd":
		if d.zstd != nil {
			return d.zstd, d.zstd.Reset(&d.source)
		}
		d.zstd, err = zstd.NewReader(&d.source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxCells*cellBytes))
		return d.zstd, err
	}
	return nil, fmt.Errorf("the compression %.40q is %w", compression, ErrUnsupported)
}

func (d *decoder) close() {
	if d.zstd != nil {
		d.zstd.Close()
	}
}

// csvReader reads numbers between commas. It fills buffers of whole cells.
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
