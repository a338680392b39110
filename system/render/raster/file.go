package raster

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"os"
)

// WritePNG writes an image to a file, which it replaces.
func WritePNG(path string, img image.Image) error {
	return writeFile(path, func(w io.Writer) error { return png.Encode(w, img) })
}

// writeFile leaves the file alone if encode fails.
func writeFile(path string, encode func(io.Writer) error) error {
	var data bytes.Buffer
	if err := encode(&data); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}
