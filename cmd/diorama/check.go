package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// checkCommand is "diorama check". It prints a line for each file, and goes on after a bad one.
type checkCommand struct {
	Files []string `arg:"" name:"file" help:"Maps (.tmx, .tmj, .json, .xml), sprite sheets (.json), and prefab files and scripts (.yaml, .yml)."`
	mapFlags
}

func (c *checkCommand) Run(k *kong.Context) (result error) {
	for _, file := range c.Files {
		if summary, err := c.check(file); err != nil {
			fmt.Fprintf(k.Stderr, "%v\nFAIL %s\n", err, file)
			result = errReported
		} else {
			fmt.Fprintf(k.Stdout, "ok   %s: %s\n", file, summary)
		}
	}
	return result
}

func (c *checkCommand) check(file string) (summary string, err error) {
	if ext := strings.ToLower(filepath.Ext(file)); ext == ".yaml" || ext == ".yml" {
		return c.checkYAML(file)
	}
	if isSheet(file) {
		return c.checkSheet(file)
	}
	err = c.withMap(file, func(m *tiled.Map, _ fs.FS) error {
		summary = describeMap(m.Summary())
		g, err := newMapGame(m) // spawning may find errors that loading cannot
		if err == nil {
			err = c.findAssets(file, g)
		}
		if err != nil {
			return err
		}
		return checkSounds(file, g)
	})
	return summary, err
}

// maxWarnings is how many of a map's warnings are printed.
const maxWarnings = 10

func describeMap(s tiled.Summary) string {
	orientation := s.Orientation
	if s.Infinite {
		orientation = "infinite " + orientation
	}
	text := fmt.Sprintf("%s map, %d by %d cells of %d by %d pixels, %s, %s, %s", orientation, s.Width, s.Height, s.TileWidth, s.TileHeight,
		plural(s.Tilesets, "tileset"), plural(s.Layers, "layer"), plural(s.Objects, "object"))
	if len(s.PlainClasses) > 0 {
		text += "; classes with no prefab: " + yamlform.Clip(strings.Join(s.PlainClasses, ", "))
	}
	if len(s.PlainPrefixes) > 0 {
		text += "; property prefixes with no component: " + yamlform.Clip(strings.Join(s.PlainPrefixes, ", "))
	}
	for _, warning := range s.Warnings[:min(len(s.Warnings), maxWarnings)] {
		text += "\n     warning: unused tile: " + warning
	}
	if more := len(s.Warnings) - maxWarnings; more > 0 {
		text += "\n     and " + plural(more, "more warning")
	}
	return text
}

// checkYAML checks a file as a prefab file if its only key is prefabs, and otherwise as a script.
func (c *checkCommand) checkYAML(file string) (string, error) {
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	root, err := yamlform.Parse(file, f)
	if err != nil {
		return "", err
	}
	if keys, _ := root.Entries(); len(keys) == 1 && keys[0].Key.Text() == "prefabs" {
		return c.checkPrefabs(file)
	}
	var scripted *game.Game
	s, err := script.CheckFile(file, script.Setup(func(g *game.Game) error {
		scripted = g
		return nil
	}))
	if err == nil {
		err = cmp.Or(checkSounds(file, scripted), checkPictures(file, scripted)) // its assets are the script's folder
	}
	return fmt.Sprintf("script, %s, %s, %s, %s", plural(s.Scenes, "scene"), plural(s.Prefabs, "prefab"),
		plural(s.Entities, "entity"), plural(s.Steps, "step")), err
}

// checkPrefabs loads a prefab file after the --prefabs files, whose prefabs it may extend.
func (c *checkCommand) checkPrefabs(file string) (string, error) {
	files := c.Prefabs
	if !slices.ContainsFunc(files, func(p string) bool { return filepath.Clean(p) == filepath.Clean(file) }) {
		files = append(slices.Clip(files), file)
	}
	library, err := loadPrefabs(files)
	if err != nil {
		return "", err
	}
	names, g := library.Names(), game.New()
	for _, name := range names {
		if _, err := library.Spawn(g.GameHome(), name, entity.Name(name)); err != nil {
			return "", err
		}
	}
	if err := c.findAssets(file, g); err != nil {
		return "", err
	}
	err = cmp.Or(checkSounds(file, g), c.checkPrefabSheets(library, file), checkPictures(file, g))
	return plural(len(names), "prefab") + ": " + yamlform.Clip(strings.Join(names, ", ")), err
}

// plural returns a number with its noun, such as "1 layer" or "2 entities".
func plural(n int, noun string) string {
	if n != 1 {
		noun = strings.Replace(noun+"s", "ys", "ies", 1)
	}
	return fmt.Sprint(n, " ", noun)
}
