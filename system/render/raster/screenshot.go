package raster

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"log"
	"os"
	"sync"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/render"
)

// Game is what this package needs of a *game.Game.
type Game interface {
	World() *entity.World
	render.Framer
}

// Screenshot returns a new image of the game as its last tick left it, with no interpolation.
func Screenshot(g Game) (*image.RGBA, error) {
	d := render.DisplayOf(g.World())
	defer func(exact bool) { d.Exact = exact }(d.Exact)
	d.Exact = true
	var canvas Canvas
	img, err := canvas.Frame(g, 0)
	for _, file := range canvas.skipped {
		if _, logged := loggedShaders.LoadOrStore(file, true); !logged {
			log.Printf("raster: drawing without the shader %q, which needs a window", file)
		}
	}
	return img, err
}

// loggedShaders has the files that Screenshot has logged.
var loggedShaders sync.Map

// Frame runs the ticks that fall due in the elapsed time, and draws the game as a window would.
// The image is valid until the canvas draws again.
func (c *Canvas) Frame(g Game, elapsed time.Duration) (*image.RGBA, error) {
	list, err := render.DisplayOf(g.World()).Draw(g, elapsed)
	if err != nil {
		return nil, err
	}
	return c.Draw(list), nil
}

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
