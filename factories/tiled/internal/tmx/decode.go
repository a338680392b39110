package tmx

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/diorama/diorama/internal/asset/assetfs"
)

// decode reads a file as XML or as JSON, by its first character.
func (r *reader) decode(name string, doc document) error {
	data, err := assetfs.ReadFile(r.files, name)
	if r.bytesRead += len(data); r.bytesRead > MaxBytes || errors.Is(err, assetfs.ErrTooLarge) {
		return fmt.Errorf("%w: the map's files are larger than %d MiB", ErrLimit, MaxBytes>>20)
	} else if err != nil {
		return err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch start := bytes.TrimSpace(text); {
	case err != nil:
		return err
	case bytes.HasPrefix(start, []byte("<")):
		return decodeXML(text, len(text) != len(data), doc)
	case bytes.HasPrefix(start, []byte("{")):
		return decodeJSON(text, doc)
	case len(start) == 0:
		return errors.New("the file is empty")
	}
	return errors.New("the file is neither XML nor JSON")
}

// decodeXML follows the file's declared encoding, unless the text had a byte-order mark and so is in UTF-8 already.
func decodeXML(text []byte, hadBOM bool, doc document) error {
	if err := checkElements(bytes.Count(text, []byte("<"))); err != nil {
		return err
	}
	d := xml.NewDecoder(bytes.NewReader(text))
	if d.CharsetReader = charset.NewReaderLabel; hadBOM {
		d.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	}
	err := d.Decode(doc)
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return fmt.Errorf("line %d: invalid XML: %s", syntax.Line, syntax.Msg)
	} else if err != nil {
		line, _ := d.InputPos()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return nil
}

func decodeJSON(text []byte, doc document) error {
	if !utf8.Valid(text) {
		return errors.New("JSON must be in UTF-8, or in UTF-16 with a byte-order mark")
	}
	if err := checkElements(countValues(text)); err != nil {
		return err
	}
	dropFractions(text)
	err := json.Unmarshal(text, doc)
	if m, isMap := doc.(*rawMap); isMap && err == nil {
		err = quotedCell(m.Layers)
	}
	if err != nil {
		return describeJSONError(text, err)
	}
	return nil
}

// countValues estimates the values in a JSON text from its commas, for [MaxElements]. It leaves out the cells, which [MaxCells] limits.
func countValues(text []byte) int {
	count := bytes.Count(text, []byte(","))
	for after := range bytes.SplitSeq(text, []byte(`"data"`)) {
		if cells, isList := bytes.CutPrefix(bytes.TrimLeft(after, ": \t\r\n"), []byte("[")); isList {
			cells, _, _ = bytes.Cut(cells, []byte("]"))
			count -= bytes.Count(cells, []byte(","))
		}
	}
	return count
}

func checkElements(count int) error {
	if count > MaxElements {
		return fmt.Errorf("%w: the file has %d tags or values, and may have %d", ErrLimit, count, MaxElements)
	}
	return nil
}
