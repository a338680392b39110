package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/spritesheet"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// isSheet reports whether a file is a sprite sheet, and not a map, which may be JSON too.
func isSheet(file string) bool {
	return strings.EqualFold(filepath.Ext(file), ".json") && spritesheet.IsSheet(os.DirFS(filepath.Dir(file)), filepath.Base(file))
}

// checkSheet reads a sprite sheet and all of its image.
func (c *checkCommand) checkSheet(file string) (summary string, err error) {
	err = c.withAsset(file, func(files fs.FS, name string) error {
		sheet, err := spritesheet.Read(files, name)
		if err != nil {
			return err
		}
		pixels, err := asset.ReadImage(files, sheet.Image)
		if err != nil {
			return sheet.Errorf("%w", err)
		}
		summary = fmt.Sprintf("sprite sheet, %s, %s", plural(len(sheet.Frames), "frame"), plural(len(sheet.Clips), "clip"))
		if len(sheet.Clips) > 0 {
			summary += ": " + yamlform.Clip(strings.Join(sheet.ClipNames(), ", "))
		}
		return sheet.CheckImageSize(pixels.Rect.Size())
	})
	return summary, err
}

// checkPrefabSheets checks the sprite sheets, frames and clips that the prefabs of a file name.
// Their paths start at the --root folder or, without the flag, at the file's own.
func (c *checkCommand) checkPrefabSheets(library *prefabs.Library, file string) error {
	root := cmp.Or(c.Root, filepath.Dir(file))
	if err := (*catalog.Catalog)(library).CheckSheets(os.DirFS(root)); err != nil {
		return fmt.Errorf("%s, with the assets in %q (see --root): %w", file, root, err)
	}
	return nil
}
