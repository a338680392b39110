package main

import (
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

func TestTheCommittedArtIsWhatIsPainted(t *testing.T) {
	for name, want := range pictures() {
		t.Run(name, func(t *testing.T) {
			file, err := os.Open(filepath.Join("..", "art", name))
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			got, err := png.Decode(file)
			if err != nil || got.Bounds() != want.Rect {
				t.Fatalf("the file is not a picture of %v: %v", want.Rect.Max, err)
			}
			for y := range want.Rect.Dy() {
				for x := range want.Rect.Dx() {
					if color.NRGBAModel.Convert(got.At(x, y)) != want.At(x, y) {
						t.Fatalf("it differs at (%d,%d): run go generate ./demo", x, y)
					}
				}
			}
		})
	}
}
