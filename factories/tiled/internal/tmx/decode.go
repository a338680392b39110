package tmx

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/diorama/diorama/internal/asset/assetfs"
)

// decode reads a file into doc, as XML or as JSON according to its first character.
// A byte-order mark is removed, and UTF-16 text that has one is converted to UTF-8.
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

// dropFractions rewrites whole numbers such as 16.0 and 1.6e1 in a JSON text as 16, the only form
// that encoding/json takes for an integer. It pads them with spaces, so that the offsets in errors stay right.
func dropFractions(text []byte) {
	const numeral = "0123456789+-.eE"
	for i := bytes.IndexAny(text, `".`); i >= 0; i = bytes.IndexAny(text, `".`) {
		if text[i] == '"' {
			text = afterString(text[i+1:])
			continue
		}
		// The point is inside a number, which extends both ways from it.
		rest := bytes.TrimLeft(text[i:], numeral)
		number := text[len(bytes.TrimRight(text[:i], numeral)) : len(text)-len(rest)]
		v, err := strconv.ParseFloat(string(number), 64)
		if err == nil && v == math.Trunc(v) && math.Abs(v) < 1<<53 && json.Valid(number) { // below 1<<53, a float64 holds every integer
			if padded := fmt.Sprintf("%-*d", len(number), int64(v)); len(padded) == len(number) {
				copy(number, padded)
			}
		}
		text = rest
	}
}

// afterString is given the text that follows a JSON string's opening quote, and returns the text that follows its closing quote.
func afterString(text []byte) []byte {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[i+1:]
		}
	}
	return nil
}

// valueError is an error from an UnmarshalJSON method. The offsets in it count from the start of the value that the method was given.
type valueError struct {
	value []byte
	err   error
}

func (e *valueError) Error() string { return e.err.Error() }

// errorInValue wraps an error with the JSON value that it arose in, unless it is nil or already has one.
func errorInValue(value []byte, err error) error {
	if _, placed := errors.AsType[*valueError](err); placed || err == nil {
		return err
	}
	return &valueError{value, err}
}

// describeJSONError rewords an error from decoding text, and gives its line.
func describeJSONError(text []byte, err error) error {
	offset := 0
	if in, ok := errors.AsType[*valueError](err); ok {
		// encoding/json hands an UnmarshalJSON method a slice of text, so the difference of the two capacities is
		// the value's offset. If the value turns out to be a copy, the offset is unknown and the error gets no line.
		if offset, err = cap(text)-cap(in.value), in.err; offset < 0 || offset >= len(text) || &text[offset] != &in.value[0] {
			return err
		}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, err = offset+int(syntax.Offset), fmt.Errorf("invalid JSON: %w", err)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = offset+int(wrong.Offset), describeTypeError(wrong)
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(offset, len(text))], []byte("\n")), err)
}

func describeTypeError(wrong *json.UnmarshalTypeError) error {
	subject, advice := "this key", ""
	if wrong.Field != "" {
		subject = fmt.Sprintf("the key %q", strings.ToLower(wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]))
	}
	if goKind := wrong.Type.Kind().String(); wrong.Value == "string" && (strings.Contains(goKind, "int") || strings.Contains(goKind, "float")) {
		advice = "; want a number, without quotes"
	}
	return fmt.Errorf("%s cannot have this value: %s%s", subject, wrong.Value, advice)
}

// quotedCell returns an error for the first cell of some layers that is written in quotes, or nil.
func quotedCell(layers []rawLayer) (first error) {
	for i := range layers {
		first = cmp.Or(first, layers[i].Data.quotedCell())
		for _, chunk := range layers[i].Chunks {
			first = cmp.Or(first, chunk.Data.quotedCell())
		}
		first = cmp.Or(first, quotedCell(layers[i].Layers))
	}
	return first
}

func (d *rawData) quotedCell() error {
	if d == nil || d.quoted == nil {
		return nil
	}
	return errorInValue(d.quoted, errors.New("a cell cannot be a string; want a number, without quotes"))
}
