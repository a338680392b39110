// Package sheettest writes sprite sheets for tests, in the JSON that Aseprite exports.
package sheettest

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing/fstest"
)

// Strip returns hero.json and hero.png, a row of frames of 8 by 8 pixels, named as in "hero 0.aseprite".
// Each duration is that of one frame, in milliseconds. tags is the content of the list "frameTags".
// Frame n has the colour [Color](n).
func Strip(tags string, durations ...int) fstest.MapFS {
	frames, pixels := make([]string, len(durations)), image.NewRGBA(image.Rect(0, 0, 8*len(durations), 8))
	for n, millis := range durations {
		frames[n] = fmt.Sprintf(`"hero %d.aseprite": {"frame": {"x": %d, "y": 0, "w": 8, "h": 8}, "duration": %d}`, n, 8*n, millis)
		for i := range 64 {
			pixels.SetRGBA(8*n+i%8, i/8, Color(n))
		}
	}
	text := fmt.Sprintf("{\"frames\": {\n%s},\n\"meta\": {\"image\": \"hero.png\", \"frameTags\": [%s]}}\n", strings.Join(frames, ",\n"), tags)
	return fstest.MapFS{"hero.json": {Data: []byte(text)}, "hero.png": PNG(pixels)}
}

// Hero is a [Strip] of six frames, with the tags idle (0 and 1), run (2 and 3) and die (4 and 5, once). The first frame lasts 300 ms, and the others 100.
func Hero() fstest.MapFS {
	return Strip(`{"name": "idle", "from": 0, "to": 1}, {"name": "run", "from": 2, "to": 3}, {"name": "die", "from": 4, "to": 5, "repeat": "1"}`,
		300, 100, 100, 100, 100, 100)
}

// Color returns the colour of a frame of a [Strip].
func Color(frame int) color.RGBA { return color.RGBA{R: uint8(frame), B: 255, A: 255} }

// PNG returns an image as a file.
func PNG(img image.Image) *fstest.MapFile {
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		panic(err)
	}
	return &fstest.MapFile{Data: file.Bytes()}
}
