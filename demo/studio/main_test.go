package main

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"testing"
)

func TestTheCommittedFilesAreWhatIsMade(t *testing.T) {
	made, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	demo := os.DirFS("..")
	var committed []string
	for _, pattern := range []string{"art/[^.]*.*", "art/swarm/[^.]*", "maps/arena.tmx", "sounds/[^.]*.*", "sounds/swarm/[^.]*"} {
		found, _ := fs.Glob(demo, pattern)
		committed = append(committed, found...)
	}
	slices.Sort(committed)
	if want := slices.Sorted(maps.Keys(made)); !slices.Equal(committed, want) {
		t.Fatalf("the files are\n%v, want\n%v", committed, want)
	}
	for name, want := range made {
		got, err := fs.ReadFile(demo, name)
		if err != nil {
			t.Fatal(err)
		}
		same := bytes.Equal(got, want)
		if path.Ext(name) == ".png" { // whose compression may change with Go's version
			same = reflect.DeepEqual(pixels(t, got), pixels(t, want))
		}
		if !same {
			t.Errorf("%s is out of date: run go generate ./demo", name)
		}
	}
}

func pixels(t *testing.T, file []byte) *image.NRGBA {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	plain := image.NewNRGBA(picture.Bounds())
	draw.Draw(plain, plain.Rect, picture, image.Point{}, draw.Src)
	return plain
}
