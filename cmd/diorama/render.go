package main

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

// renderCommand is "diorama render".
type renderCommand struct {
	Map    string `arg:"" help:"A map in TMX or JSON."`
	Output string `short:"o" required:"" placeholder:"FILE.png" help:"The PNG file to write."`
	mapFlags
}

// AfterApply keeps a mistake such as "-o cave.tmx" from overwriting the map.
func (c *renderCommand) AfterApply() error {
	if !strings.EqualFold(filepath.Ext(c.Output), ".png") {
		return fmt.Errorf("--output needs a name that ends in .png, not %q", c.Output)
	}
	return nil
}

func (c *renderCommand) Run() error {
	return c.withMap(c.Map, func(m *tiled.Map, files fs.FS) error {
		picture, err := drawMap(m, files)
		if err != nil {
			return fmt.Errorf("%s: %w", c.Map, err)
		}
		return raster.WritePNG(c.Output, picture)
	})
}

// drawMap draws a whole map in memory, one pixel to a unit, as the editor exports it.
func drawMap(m *tiled.Map, files fs.FS) (*image.RGBA, error) {
	bounds := m.Frame()
	size := bounds.Size()
	if min(size[0], size[1]) < 1 || max(size[0], size[1]) > render.MaxScreenSide || size[0]*size[1] > render.MaxScreenPixels {
		return nil, fmt.Errorf("the picture would be %.0f by %.0f pixels; the limits are from 1 to %d a side, and %d in all",
			size[0], size[1], render.MaxScreenSide, render.MaxScreenPixels)
	}
	g, err := newMapGame(m)
	if err != nil {
		return nil, err
	}
	d := render.DisplayOf(g.World())
	d.Assets = files
	d.Resize(int(size[0]), int(size[1]))
	// The editor rounds a half pixel to the right and down, so the camera is nudged the opposite way.
	centre := bounds.Min.Add(size.Mul(0.5)).Add(mgl32.Vec2{-1, 1}.Mul(1.0 / 256))
	_, err = g.Spawn(sceneID, transform.Transform2d{Position: centre}, render.Camera2d{Priority: 1 << 30}) // outranks any camera in the map
	for _, id := range entity.With[render.Parallax](g.World()) {                                           // the editor exports a map without parallax
		err = errors.Join(err, entity.Remove[render.Parallax](g.World(), id))
	}
	if err := errors.Join(err, g.AddSystem(sceneID, render.System()), g.ActivateScene(sceneID)); err != nil {
		return nil, err
	}
	return raster.Screenshot(g)
}

const sceneID = "map"

// newMapGame returns a game whose one scene, which is not yet active, holds a map.
func newMapGame(m *tiled.Map) (*game.Game, error) {
	g := game.New(game.Seed(1))
	if err := g.AddScene(scene.New(sceneID)); err != nil {
		return nil, err
	}
	home, err := g.Home(sceneID)
	if err == nil {
		_, err = m.Spawn(home)
	}
	return g, err
}
