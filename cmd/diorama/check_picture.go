package main

import (
	"cmp"
	"fmt"
	"path"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
)

// checkPictures loads the images and fonts that the entities of a game name, and reads their shaders.
// A window would only log such a file if it were missing or damaged. The game was made from a file, and has its assets.
func checkPictures(file string, g *game.Game) error {
	w := g.World()
	d := render.DisplayOf(w)
	image := func(name string) error {
		if path.Ext(name) == "" { // no image, or the texture of a viewport
			return nil
		}
		_, err := d.Picture(name)
		return err
	}
	shader := func(s render.Shader) error {
		if s.File == "" {
			return nil
		}
		_, err := asset.ReadShader(d.FS(), s.File)
		return err
	}
	return cmp.Or(
		checkEach(file, w, func(s render.Sprite) error { return image(s.Image) }),
		checkEach(file, w, func(e particles.Emitter) error { return image(e.Image) }),
		checkEach(file, w, func(t render.Text) error { _, err := d.Measure(t); return err }),
		checkEach(file, w, shader),
		checkEach(file, w, func(v render.Viewport) error { return shader(v.Shader) }))
}

// checkEach returns the first error that check finds in a world's components of one type, with the names of the file and the entity.
func checkEach[T any](file string, w *entity.World, check func(T) error) error {
	for _, id := range entity.With[T](w) {
		component, _ := entity.Value[T](w, id)
		if err := check(component); err != nil {
			return fmt.Errorf("%s: %s: %w", file, w.Describe(id), err)
		}
	}
	return nil
}
