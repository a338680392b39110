package asset

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/gif" // These are the formats that every game can load.
	_ "image/jpeg"
	_ "image/png"
	"io"
	"io/fs"
)

// The limits on a file.
const (
	MaxFileBytes = 256 << 20
	MaxSide      = 16384 - 2*border // with its border, the largest texture of a common GPU
	MaxPixels    = 8192 * 8192
)

// ErrTooLarge is wrapped by the error for a file or an image past a limit.
var ErrTooLarge = errors.New("too large")

// ReadFile returns the bytes of a regular file within [MaxFileBytes]. Its errors leave naming the file to the caller.
func ReadFile(files fs.FS, name string) (data []byte, err error) {
	defer func() {
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			err = e.Err
		}
	}()
	if !fs.ValidPath(name) {
		return nil, fmt.Errorf("%w: want a relative path with forward slashes that stays inside its folder", fs.ErrInvalid)
	}
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > MaxFileBytes:
		return nil, fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, MaxFileBytes>>20)
	}
	f, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data = make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return data, err
}

// ReadImage returns an image file's pixels, premultiplied; of an animated GIF, the
// first frame. It refuses an image past the limits from its header. Errors name the file.
func ReadImage(files fs.FS, name string) (pixels *image.RGBA, err error) {
	data, err := ReadFile(files, name)
	if err == nil {
		pixels, err = decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("image %q: %w", name, err)
	}
	return pixels, nil
}

func decode(data []byte) (*image.RGBA, error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return nil, fmt.Errorf("%w: want PNG, JPEG or GIF", err)
	} else if err != nil {
		return nil, err
	}
	if err := checkSize(header.Width, header.Height); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	bounds := image.Rect(0, 0, header.Width, header.Height)
	if pixels, ok := decoded.(*image.RGBA); ok && pixels.Rect == bounds {
		return pixels, nil
	}
	pixels := image.NewRGBA(bounds)
	part := decoded.Bounds() // a GIF's frame may be smaller than its canvas
	draw.Draw(pixels, part, decoded, part.Min, draw.Src)
	return pixels, nil
}

// checkSize refuses the size of an image that is empty or past the limits.
func checkSize(width, height int) error {
	switch {
	case width < 1 || height < 1:
		return fmt.Errorf("%d by %d pixels is empty", width, height)
	case width > MaxSide || height > MaxSide || width*height > MaxPixels:
		return fmt.Errorf("%d by %d pixels is %w: the limits are %d a side and %d in all", width, height, ErrTooLarge, MaxSide, MaxPixels)
	}
	return nil
}
