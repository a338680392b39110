package asset

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/gif" // These are the formats that every game can load.
	_ "image/jpeg"
	_ "image/png"
	"io"
	"io/fs"
	"strings"

	_ "golang.org/x/image/bmp" // So are these.
	_ "golang.org/x/image/webp"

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
	if err != nil {
		return nil, fmt.Errorf("image %q: %w", name, err)
	}
	for p := pixels.Pix; key.A != 0 && len(p) >= 4; p = p[4:] { // the pixels of the key's colour become transparent
		if (color.RGBA{p[0], p[1], p[2], p[3]}) == key {
			clear(p[:4])
		}
	}
	return pixels, nil
}

// decodeSize reads an image's size from its header, and refuses one that is empty or past the limits.
func decodeSize(r io.Reader) (size image.Point, err error) {
	header, _, err := image.DecodeConfig(r)
	switch w, h := header.Width, header.Height; {
	case errors.Is(err, image.ErrFormat):
		return size, fmt.Errorf("%w: want PNG, JPEG, GIF, WebP or BMP", err)
	case err != nil:
		return size, err
	case w < 1 || h < 1:
		return size, fmt.Errorf("%d by %d pixels is empty", w, h)
	case w > MaxSide || h > MaxSide || w*h > MaxPixels:
		return size, fmt.Errorf("%d by %d pixels is %w: the limits are %d a side and %d in all", w, h, assetfs.ErrTooLarge, MaxSide, MaxPixels)
	}
	return image.Pt(header.Width, header.Height), nil
}

func decode(data []byte) (*image.RGBA, error) {
	size, err := decodeSize(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	decoded, format, err := image.Decode(bytes.NewReader(data))
	switch {
	case format == "webp" && isAnimatedWebP(data):
		return nil, errAnimatedWebP
	case err != nil:
		return nil, err
	case format == "webp":
		expandVideoRange(decoded)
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

// ReadSize returns an image file's width and height, from its header. Errors name the file.
func ReadSize(files fs.FS, name string) (size image.Point, err error) {
	err = assetfs.Stream(files, name, func(f io.Reader, _ int64) (err error) {
		size, err = decodeSize(f)
		return err
	})
	if err != nil {
		return size, fmt.Errorf("image %q: %w", name, err)
	}
	return size, nil
}

// keyMark separates a file name from its colour key, as in "tiles.png?transparent=ff00ff".
const keyMark = "?transparent="

// Keyed returns the name of an image in which one colour is made transparent.
func Keyed(file string, key color.NRGBA) string {
	return file + keyMark + hex.EncodeToString([]byte{key.R, key.G, key.B})
}

// cutKey undoes Keyed. A name with no key gives the zero colour.
func cutKey(name string) (file string, key color.RGBA) {
	file, digits, _ := strings.Cut(name, keyMark)
	if rgb, err := hex.DecodeString(digits); err == nil && len(rgb) == 3 {
		return file, color.RGBA{rgb[0], rgb[1], rgb[2], 255}
	}
	return name, color.RGBA{}
}
