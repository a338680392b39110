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

// reader holds the state of one call to [Read]. Its methods convert the raw types to the
// model, and it caches each file that the map refers to by path, so that each is read once.
type reader struct {
	result    *Map // filled in as the files are read
	files     fs.FS
	fileStack []string // the files being read, from the map to the current one; each refers to the next
	tilesets  map[string]*Tileset
	templates map[string]*Object
	images    map[string]image.Point // each image's size
	bytesRead int                    // over all files, for MaxBytes
	budget    *Budget
	cells     cellQueue
}

// document is the raw type at the top of a file: a map, a tileset or a template.
type document interface{ typeName() string }

// withFile decodes a file into doc and calls use, during which relative paths resolve from that file.
// It refuses a document whose typeName is not want, and prefixes any error with the file's name.
func (r *reader) withFile(name, want string, doc document, use func() error) error {
	if i := slices.Index(r.fileStack, name); i >= 0 {
		return fmt.Errorf("files refer to each other in a cycle: %s → %s", strings.Join(r.fileStack[i:], " → "), name)
	}
	r.fileStack = append(r.fileStack, name)
	defer func() { r.fileStack = r.fileStack[:len(r.fileStack)-1] }()
	err := cmp.Or(checkDepth("files", len(r.fileStack)), r.decode(name, doc))
	if found := doc.typeName(); err == nil && found != "" && found != want {
		err = fmt.Errorf("want a %s, and the file holds a %.40q", want, found)
	}
	if err == nil {
		err = use()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// resolvePath resolves a path in the current file against that file's folder. The result may lie outside the file system.
func (r *reader) resolvePath(reference string) string {
	reference = strings.ReplaceAll(reference, `\`, "/")
	if strings.HasPrefix(reference, "/") || strings.Contains(reference, ":/") {
		return reference
	}
	return path.Join(path.Dir(r.fileStack[len(r.fileStack)-1]), reference)
}

// resolveLocalPath is resolvePath for a file that will be opened, so it refuses a path outside the file system.
func (r *reader) resolveLocalPath(reference string) (string, error) {
	name := r.resolvePath(reference)
	if !fs.ValidPath(name) || strings.Contains(name, ":/") {
		return "", fmt.Errorf("%w: the path %.200q is absolute, or leads outside the map's file system", fs.ErrPermission, reference)
	}
	return name, nil
}

// image returns the asset name by which an image is drawn, or "" if there is none, and its size from the
// image file's header. A colour key (a colour that is drawn as transparent) becomes part of the asset name.
// XML gives the key in raw. JSON gives it beside the image, so the caller passes it as transparent.
func (r *reader) image(raw rawImage, transparent string) (name string, size image.Point, err error) {
	if raw.Source == "" && bool(raw.Embedded) || strings.HasPrefix(raw.Source, "data:") {
		return "", size, fmt.Errorf("an image inside the file is %w; save it as a file of its own", ErrUnsupported)
	} else if raw.Source == "" {
		return "", size, nil
	}
	if name, err = r.resolveLocalPath(raw.Source); err != nil {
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
