package tmx

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/diorama/diorama/internal/asset"
)

// reader reads one map, and each file that it refers to once.
type reader struct {
	files     fs.FS
	open      []string // the files being read; each refers to the next
	tilesets  map[string]*Tileset
	templates map[string]*Object
	images    map[string]image.Point
	bytes     int
	budget    *Budget
	cells     cellReader
}

// document is the top of a file.
type document interface{ kind() string }

// inFile decodes a file of a kind into doc, and calls use while paths count from that file.
func (r *reader) inFile(name, kind string, doc document, use func() error) error {
	if i := slices.Index(r.open, name); i >= 0 {
		return fmt.Errorf("files refer to each other in a cycle: %s → %s", strings.Join(r.open[i:], " → "), name)
	}
	r.open = append(r.open, name)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	err := checkDepth("files", len(r.open))
	if err == nil {
		err = r.decode(name, doc)
	}
	if found := doc.kind(); err == nil && found != "" && found != kind {
		err = fmt.Errorf("want a %s, and the file holds a %.40q", kind, found)
	}
	if err == nil {
		err = use()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (r *reader) decode(name string, doc document) error {
	data, err := asset.ReadFile(r.files, name)
	if r.bytes += len(data); r.bytes > MaxBytes || errors.Is(err, asset.ErrTooLarge) {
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

// decodeXML follows the declared encoding, unless a byte-order mark has settled it.
func decodeXML(text []byte, marked bool, doc document) error {
	if err := checkElements(bytes.Count(text, []byte("<"))); err != nil {
		return err
	}
	d := xml.NewDecoder(bytes.NewReader(text))
	if d.CharsetReader = charset.NewReaderLabel; marked {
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
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: invalid JSON: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the key %q cannot have this value: %s", strings.ToLower(wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]), wrong.Value)
	}
	return err
}

// countValues counts the commas of a JSON text, other than those between cells.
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

// join returns the path that a reference in the file being read stands for. It may lead outside.
func (r *reader) join(reference string) string {
	reference = strings.ReplaceAll(reference, `\`, "/")
	if strings.HasPrefix(reference, "/") || strings.Contains(reference, ":/") {
		return reference
	}
	return path.Join(path.Dir(r.open[len(r.open)-1]), reference)
}

// locate is join for a file that is to be read.
func (r *reader) locate(reference string) (string, error) {
	name := r.join(reference)
	if !fs.ValidPath(name) || strings.Contains(name, ":/") {
		return "", fmt.Errorf("%w: the path %.200q is absolute, or leads outside the map's file system", fs.ErrPermission, reference)
	}
	return name, nil
}

// image returns the name by which a picture is drawn, or "" if there is none, and its true size.
func (r *reader) image(raw rawImage, transparent string) (name string, size image.Point, err error) {
	if raw.Source == "" && bool(raw.Embedded) || strings.HasPrefix(raw.Source, "data:") {
		return "", size, fmt.Errorf("an image inside the file is %w; save it as a file of its own", ErrUnsupported)
	} else if raw.Source == "" {
		return "", size, nil
	}
	if name, err = r.locate(raw.Source); err != nil {
		return "", size, err
	}
	size, known := r.images[name]
	if !known {
		if size, err = asset.ReadSize(r.files, name); err != nil {
			return "", size, err
		}
		r.images[name] = size
	}
	if transparent = cmp.Or(raw.Trans, transparent); transparent != "" {
		key, err := ParseColor(transparent)
		return asset.Keyed(name, key), size, err
	}
	return name, size, nil
}
