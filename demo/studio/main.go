// Studio makes the demo's pictures, font and sounds, and Swarm's map, in art, sounds and maps under the folder that it is given.
// The files are the same on every processor.
//
//	go generate ./demo
package main

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"

	"github.com/diorama/diorama/demo/studio/internal/paint"
	"github.com/diorama/diorama/demo/studio/internal/synth"
	"github.com/diorama/diorama/demo/studio/internal/typeface"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: studio FOLDER")
	}
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for name, data := range files {
		path := filepath.Join(os.Args[1], name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the contents of every file, by its path.
func generate() (map[string][]byte, error) {
	files := map[string][]byte{"art/font.ttf": typeface.TrueType(), "maps/arena.tmx": paint.ArenaMap()}
	for folder, pictures := range map[string]map[string]image.Image{"art/": paint.Pictures(), "art/swarm/": paint.SwarmPictures()} {
		for name, picture := range pictures {
			var file bytes.Buffer
			if err := png.Encode(&file, picture); err != nil {
				return nil, err
			}
			files[folder+name+".png"] = file.Bytes()
		}
	}
	for folder, sounds := range map[string]map[string]synth.Sound{"sounds/": synth.Sounds(), "sounds/swarm/": synth.SwarmSounds()} {
		for name, sound := range sounds {
			files[folder+name+".wav"] = sound.WAV()
		}
	}
	return files, nil
}
