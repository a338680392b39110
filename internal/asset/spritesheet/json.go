package spritesheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/diorama/diorama/internal/asset/assetfs"
)

// rawSheet is a sheet file as it is written.
type rawSheet struct {
	Frames     rawFrames
	Animations map[string][]string // the names of each clip's frames, as TexturePacker writes them for PixiJS
	Textures   json.RawMessage     // in place of Frames, in TexturePacker's format for Phaser 3
	Meta       struct {
		Image     string
		FrameTags []rawTag
	}
}

type rawFrame struct {
	Filename         string
	Frame            *rawRect // in the image; W and H are those of the upright picture, even if it is Rotated
	Rotated          bool
	SpriteSourceSize *rawRect  // the part of the original picture that trimming kept
	SourceSize       *rawRect  // of the original picture; it has no X or Y
	Pivot, Anchor    *rawPoint // two names for one thing, in widths and heights from the top left corner
	Duration         *int32
}

type rawPoint struct{ X, Y float32 }

type rawRect struct{ X, Y, W, H int32 }

func (r *rawRect) corner() image.Point { return image.Pt(int(r.X), int(r.Y)) }
func (r *rawRect) size() image.Point   { return image.Pt(int(r.W), int(r.H)) }

type rawTag struct {
	Name      string
	From, To  *int
	Direction string
	Repeat    json.Number // Aseprite puts it in quotes
}

// rawFrames is the list of frames, which the array form writes as a list and the hash form as an object.
type rawFrames []rawFrame

// UnmarshalJSON keeps the order of an object's keys, because tags refer to frames by position.
func (f *rawFrames) UnmarshalJSON(data []byte) error {
	d := json.NewDecoder(bytes.NewReader(data))
	opening, err := d.Token()
	if _, isContainer := opening.(json.Delim); err != nil || !isContainer {
		return errors.New(`"frames" must be an object or a list`)
	}
	for d.More() {
		if len(*f) == MaxFrames {
			return fmt.Errorf("%w: the limit is %d frames", assetfs.ErrTooLarge, MaxFrames)
		}
		var frame rawFrame
		if opening == json.Delim('{') {
			key, err := d.Token()
			if err != nil {
				return err
			}
			frame.Filename, _ = key.(string)
		}
		if err := d.Decode(&frame); err != nil {
			return fmt.Errorf("frame %d, %q: %w", len(*f), frame.Filename, explain(err, data))
		}
		*f = append(*f, frame)
	}
	return nil
}

// IsSheet reports whether a file has the keys of a sheet file, which tell it from other JSON such as a Tiled map.
// It looks only at the keys before any syntax error, so a damaged sheet file still counts as one.
func IsSheet(files fs.FS, name string) bool {
	data, err := assetfs.ReadFile(files, name)
	d := json.NewDecoder(bytes.NewReader(toUTF8(data)))
	if opening, _ := d.Token(); err != nil || opening != json.Delim('{') {
		return false
	}
	for err == nil && d.More() {
		if key, _ := d.Token(); key == "frames" || key == "meta" || key == "textures" {
			return true
		}
		err = d.Decode(new(json.RawMessage))
	}
	return false
}

func toUTF8(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // these decoders do not fail
	return text
}

func decode(data []byte) (*rawSheet, error) {
	var raw rawSheet
	text := toUTF8(data)
	switch err := json.Unmarshal(text, &raw); {
	case err != nil:
		return nil, explain(err, text)
	case len(raw.Frames) > 0:
		return &raw, nil
	case raw.Textures != nil:
		return nil, errors.New("it is in the format for Phaser 3; export it as JSON (Hash) or JSON (Array)")
	}
	return nil, errors.New(`it has no "frames"; want the JSON hash or array that Aseprite or TexturePacker exports`)
}

// explain rewrites an error from decoding text, so that it gives a line or a key, and no Go types.
func explain(err error, text []byte) error {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(e.Offset, int64(len(text)))], []byte("\n")), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if e.Field == "" {
			return fmt.Errorf("want an object, got %s", e.Value)
		}
		return fmt.Errorf("%s cannot be the JSON %s", e.Field, e.Value)
	}
	return err
}
