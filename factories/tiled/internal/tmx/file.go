package tmx

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/diorama/diorama/internal/asset"
)

// reader reads one map, and each file that it refers to once.
type reader struct {
	files     fs.FS
	open      []string // the files being read; each refers to the next
	tilesets  map[string]*Tileset
	templates map[string]*Object
	images    map[string]image.Point
	warnings  []string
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
