// Paint makes the demo's pictures, in the folder that it is given.
//
//	go generate ./demo
package main

import (
	"bytes"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"
)

// pictures returns the art by file name.
func pictures() map[string]*image.NRGBA {
	return map[string]*image.NRGBA{
		"sky.png":        sky(),
		"far.png":        dunes(rgb(0xc9788a), rgb(0xb86a82), 2),
		"near.png":       dunes(rgb(0xe39a72), rgb(0xcf8468), 3),
		"pyramid.png":    pyramid(),
		"tiles.png":      tiles(),
		"glow.png":       glow(),
		"tumbleweed.png": tumbleweed(),
		"door.png":       door(),
		"cactus.png":     sheet(cactus),
		"scorpion.png":   sheet(scorpionBack+scorpionLegs1, scorpionBack+scorpionLegs2),
		"torch.png":      sheet(flame1+handle, flame2+handle, flame3+handle),
		"player.png":     sheet(coat+standing, coat+striding, coat+standing, coat+stepping),
	}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: paint FOLDER")
	}
	if err := save(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func save(dir string) error {
	for name, picture := range pictures() {
		var file bytes.Buffer
		if err := png.Encode(&file, picture); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), file.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
