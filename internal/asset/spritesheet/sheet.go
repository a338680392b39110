// Package spritesheet reads sheet files: the JSON that Aseprite and TexturePacker export beside a packed image.
//
// [Read] turns a file into a [Sheet], which never changes afterwards, so that all entities can share it.
// Drawing uses its frames (frame.go), and the simulation its clips (clip.go). The clips come from Aseprite's tags
// (tags.go), or else from the frames' names (named_clips.go). json.go has the file's own structure.
package spritesheet

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path"
	"strings"

	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/internal/base/suggest"
)

// The limits on a sheet file.
const (
	MaxFrames = 1 << 16
	MaxTags   = 1 << 12
	// MaxSteps limits the frames that all the clips show, each repeat counting again.
	MaxSteps = 1 << 20
)

// Sheet is the content of a sheet file. Nothing may change it.
type Sheet struct {
	File   string  // its own path in the assets
	Image  string  // its image's path in the assets
	Frames []Frame // in the file's order; there is at least one
	Clips  []*Clip
	// Default is the clip that plays until another is chosen. It is nil in an atlas, whose frames have no durations.
	Default *Clip

	frameNumbers map[string]int // by name; repeatedName for a name that several frames have
	clipsByName  map[string]*Clip
}

const repeatedName = -1

const extension = ".json"

// Split takes apart the name of an image if it refers to a sheet file, as "hero.json" and "items.json#coin.png" do.
// For any other name, both results are empty.
func Split(name string) (file, frame string) {
	for end := 0; end < len(name); end++ {
		if i := strings.IndexByte(name[end:], '#'); i >= 0 {
			end += i
		} else {
			end = len(name)
		}
		if start := end - len(extension); start >= 0 && name[start] == '.' && strings.EqualFold(name[start:end], extension) {
			return name[:end], strings.TrimPrefix(name[end:], "#")
		}
	}
	return "", ""
}

// WholeFile returns the sheet file that the name of an image refers to, if it does so without choosing a frame, and otherwise "".
func WholeFile(name string) string {
	if file, frame := Split(name); frame == "" {
		return file
	}
	return ""
}

// Read reads and checks a sheet file, but not its image. Errors name the file.
func Read(files fs.FS, file string) (*Sheet, error) {
	s := &Sheet{File: path.Clean(file)}
	if err := s.read(files); err != nil {
		return nil, s.Errorf("%w", err)
	}
	return s, nil
}

// Errorf returns an error that names the sheet's file.
func (s *Sheet) Errorf(format string, args ...any) error {
	return fmt.Errorf("sheet %q: %w", s.File, fmt.Errorf(format, args...))
}

func (s *Sheet) read(files fs.FS) error {
	data, err := assetfs.ReadFile(files, s.File)
	if err != nil {
		return err
	}
	raw, err := decode(data)
	if err != nil {
		return err
	}
	if s.Image, err = imagePath(s.File, raw.Meta.Image); err != nil {
		return err
	}
	s.Frames, s.frameNumbers = make([]Frame, len(raw.Frames)), make(map[string]int, len(raw.Frames))
	for i, f := range raw.Frames {
		if s.Frames[i], err = newFrame(f); err != nil {
			return fmt.Errorf("frame %d, %q: %w", i, f.Filename, err)
		}
		if _, repeated := s.frameNumbers[f.Filename]; repeated {
			i = repeatedName
		}
		s.frameNumbers[f.Filename] = i
	}
	return s.readClips(raw)
}

// imagePath returns the path in the assets of the image that a sheet file names.
func imagePath(file, written string) (string, error) {
	if written == "" {
		return "", errors.New(`it names no image in "meta"; in Aseprite, export the image and the JSON data together`)
	}
	name := strings.ReplaceAll(written, `\`, "/")
	// An absolute path is from the artist's machine. The two files were exported together, so look beside the sheet.
	if path.IsAbs(name) || strings.Index(name, ":/") == 1 {
		name = path.Base(name)
	}
	if name = path.Join(path.Dir(file), name); !fs.ValidPath(name) {
		return "", fmt.Errorf("its image %q is outside the assets", written)
	}
	return name, nil
}

// FrameNumber returns the index in s.Frames of the only frame that has a name.
func (s *Sheet) FrameNumber(name string) (int, error) {
	switch i, known := s.frameNumbers[name]; {
	case !known:
		return 0, s.Errorf("it has no frame %q%s", name, suggest.Hint(name, s.FrameNames()))
	case i == repeatedName:
		return 0, s.Errorf("several frames are named %q", name)
	default:
		return i, nil
	}
}

// FrameNames lists the names of s.Frames.
func (s *Sheet) FrameNames() []string {
	names := make([]string, len(s.Frames))
	for i := range s.Frames {
		names[i] = s.Frames[i].Name
	}
	return names
}

// Clip returns the clip of a name, or nil. The empty name stands for s.Default.
func (s *Sheet) Clip(name string) *Clip {
	if name == "" {
		return s.Default
	}
	return s.clipsByName[name]
}

// ClipNames lists the names of s.Clips.
func (s *Sheet) ClipNames() []string {
	names := make([]string, len(s.Clips))
	for i, c := range s.Clips {
		names[i] = c.Name
	}
	return names
}

// CheckImageSize returns an error if a frame would not be inside an image of that size.
func (s *Sheet) CheckImageSize(size image.Point) error {
	for i, f := range s.Frames {
		if !f.Packed.In(image.Rectangle{Max: size}) {
			return s.Errorf("frame %d, %q, is at %v, which is not inside the %d by %d pixels of %q", i, f.Name, f.Packed, size.X, size.Y, s.Image)
		}
	}
	return nil
}
