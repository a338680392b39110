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

	"github.com/diorama/diorama/internal/asset/assetfs"
)

// The limits on an image.
const (
	MaxSide   = 16384 - 2*border // with its border, the largest texture of a common GPU
	MaxPixels = 8192 * 8192
)

// ReadImage returns an image file's pixels, premultiplied; of an animated GIF, the
// first frame. It refuses an image past the limits from its header. Errors name the file.
// The name may be one that [Keyed] returned.
func ReadImage(files fs.FS, name string) (pixels *image.RGBA, err error) {
	name, key := cutKey(name)
	data, err := assetfs.ReadFile(files, name)
	if err == nil {
		pixels, err = decode(data)
	}
	if err == nil && key.A != 0 {
		applyColorKey(pixels, key)
	}
	if err != nil {
		return nil, fmt.Errorf("image %q: %w", name, err)
	}
	return pixels, nil
}

func decodeSize(r io.Reader) (image.Point, error) {
	header, _, err := image.DecodeConfig(r)
	if errors.Is(err, image.ErrFormat) {
		return image.Point{}, fmt.Errorf("%w: want PNG, JPEG or GIF", err)
	} else if err != nil {
		return image.Point{}, err
	}
	return image.Pt(header.Width, header.Height), checkSize(header.Width, header.Height)
}

func decode(data []byte) (*image.RGBA, error) {
	size, err := decodeSize(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	bounds := image.Rectangle{Max: size}
	if pixels, ok := decoded.(*image.RGBA); ok && pixels.Rect == bounds {
		return pixels, nil
	}
	pixels := image.NewRGBA(bounds)
	frame := decoded.Bounds() // a GIF's frame may be smaller than its canvas
	draw.Draw(pixels, frame, decoded, frame.Min, draw.Src)
	return pixels, nil
}

// checkSize refuses the size of an image that is empty or past the limits.
func checkSize(width, height int) error {
	switch {
	case width < 1 || height < 1:
		return fmt.Errorf("%d by %d pixels is empty", width, height)
	case width > MaxSide || height > MaxSide || width*height > MaxPixels:
		return fmt.Errorf("%d by %d pixels is %w: the limits are %d a side and %d in all", width, height, assetfs.ErrTooLarge, MaxSide, MaxPixels)
	}
	return nil
}

// ReadSize returns an image file's width and height, from its header. Errors name the file.
func ReadSize(files fs.FS, name string) (image.Point, error) {
	var size image.Point
	err := assetfs.Stream(files, name, func(f io.Reader, _ int64) (err error) {
		size, err = decodeSize(f)
		return err
	})
	if err != nil {
		return size, fmt.Errorf("image %q: %w", name, err)
	}
	return size, nil
}
