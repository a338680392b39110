package main

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/system/render/raster"
)

const corpus = "../../../shared/corpus/tiled"

var editorMaps = flag.String("maps", "", "a folder of maps to compare with what Tiled's tmxrasterizer draws")

func mapsIn(t *testing.T, dir string) (files []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(file); ext == ".tmx" || ext == ".tmj" {
			files = append(files, file)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("%s has no maps: %v", dir, err)
	}
	return files
}

func readPicture(t *testing.T, file string) *image.RGBA {
	t.Helper()
	picture, err := asset.ReadImage(os.DirFS(filepath.Dir(file)), filepath.Base(file))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func renderViaCommand(t *testing.T, file string) *image.RGBA {
	t.Helper()
	output := filepath.Join(t.TempDir(), "map.png")
	if status, _, stderr := runCommand("render", file, "-o", output); status != exitOK {
		t.Fatal(stderr)
	}
	return readPicture(t, output)
}

// renderInMemory is renderViaCommand without the slow round trip through a PNG file.
func renderInMemory(t *testing.T, file string) (picture *image.RGBA) {
	t.Helper()
	err := new(mapFlags).withMap(file, func(m *tiled.Map, files fs.FS) (err error) {
		picture, err = drawMap(m, files)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// expectMatch fails unless, of the pixels that either picture paints, at least the given fraction agree within 4 in each channel.
func expectMatch(t *testing.T, want, got *image.RGBA, least float64) {
	t.Helper()
	if want.Rect != got.Rect {
		t.Fatalf("the picture is %v, want %v", got.Rect, want.Rect)
	}
	painted, differing := 0, 0
	for y := range want.Rect.Dy() {
		for x := range want.Rect.Dx() {
			if a, b := want.RGBAAt(x, y), got.RGBAAt(x, y); a.A != 0 || b.A != 0 {
				if painted++; raster.Distance(a, b) > 4 {
					differing++
				}
			}
		}
	}
	share := 1 - float64(differing)/float64(max(painted, 1))
	if t.Logf("%.3f%% of %d pixels match", 100*share, painted); share < least {
		t.Fail()
	}
}

func TestPublicMapsLoadAndMatchTheEditorsPictures(t *testing.T) {
	if _, err := os.Stat(corpus); err != nil {
		t.Skip("the public maps are absent")
	}
	for _, file := range mapsIn(t, corpus) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			if status, _, stderr := runCommand("check", file); status != exitOK {
				t.Fatal(stderr)
			}
			name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
			picture, least := filepath.Join(corpus, "pictures", name+".png"), 0.995
			if name == "sandbox" { // its objects are scaled, and lie at fractions of a pixel
				least = 0.97
			}
			if _, err := os.Stat(picture); err == nil && !testing.Short() {
				expectMatch(t, readPicture(t, picture), renderInMemory(t, file), least)
			}
		})
	}
}

func TestMapsMatchWhatTheEditorDrawsNow(t *testing.T) {
	if *editorMaps == "" {
		t.Skip("it needs -maps DIR, and Tiled")
	}
	for _, file := range mapsIn(t, *editorMaps) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			picture := filepath.Join(t.TempDir(), "editor.png")
			editor := exec.CommandContext(t.Context(), "tmxrasterizer", "--no-smoothing", file, picture)
			editor.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen")
			if out, err := editor.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			expectMatch(t, readPicture(t, picture), renderInMemory(t, file), 0.995)
		})
	}
}

// The sizes and the places are those of tmxrasterizer 1.8's pictures.
func TestIsometricTilesOfOddSizesLandOnTheEditorsPixels(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		tileHeight, rows int
		cells            string
		size, corner     image.Point
	}{
		{15, 2, "1,0,0,0", image.Pt(62, 30), image.Pt(16, 1)},
		{15, 2, "0,1,0,0", image.Pt(62, 30), image.Pt(31, 8)},
		{15, 3, "1,0,0,0,0,0", image.Pt(77, 37), image.Pt(31, 1)},
		{16, 3, "0,1,0,0,0,0", image.Pt(77, 40), image.Pt(46, 8)},
	} {
		tile := image.NewRGBA(image.Rect(0, 0, 31, c.tileHeight))
		tile.SetRGBA(0, 0, red)
		text := fmt.Sprintf(`<map orientation="isometric" width="2" height="%d" tilewidth="31" tileheight="%d">
			<tileset firstgid="1"><tile id="0"><image source="tile.png"/></tile></tileset>
			<layer><data encoding="csv">%s</data></layer></map>`, c.rows, c.tileHeight, c.cells)
		if err := errors.Join(raster.WritePNG("tile.png", tile), os.WriteFile("map.tmx", []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
		want := image.NewRGBA(image.Rectangle{Max: c.size})
		want.SetRGBA(c.corner.X, c.corner.Y, red)
		expectMatch(t, want, renderInMemory(t, "map.tmx"), 1)
	}
}
