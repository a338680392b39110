//go:build e2e

package main

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// changes waits until the window has shown two different pictures, each with something in it.
func (a *app) changes() {
	a.t.Helper()
	var first image.Image
	eventually(a.t, func() error {
		switch now := a.capture(); {
		case blank(now):
			return errors.New("the window is blank")
		case first == nil:
			first = now
		case agreement(first, now) < 1:
			return nil
		}
		return errors.New("nothing moves")
	})
}

func blank(img image.Image) bool {
	return agreement(img, solid{image.NewUniform(img.At(0, 0)), img.Bounds()}) == 1
}

type solid struct {
	*image.Uniform
	bounds image.Rectangle
}

func (s solid) Bounds() image.Rectangle { return s.bounds }

// filled waits until nine tenths of the window have a colour.
func (a *app) filled(c color.RGBA) {
	a.t.Helper()
	eventually(a.t, func() error {
		if now := a.capture(); agreement(now, solid{image.NewUniform(c), now.Bounds()}) < 0.9 {
			return fmt.Errorf("the window is not filled with %v", c)
		}
		return nil
	})
}

func TestASpinningShipNeedsNoSetUp(t *testing.T) {
	program, dir := build(t, "./testdata/spin"), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "ship.png"), assets()["checks.png"].Data, 0o600))
	a := newDesktop(t).open(dir, program)
	a.changes()
	a.close()
	a.exits(0)
}

func TestTheReadmesProgramMovesAndSwitchesScenes(t *testing.T) {
	readme, err := os.ReadFile(filepath.Join(root, "README.md"))
	must(t, err)
	_, source, _ := strings.Cut(string(readme), "```go\n")
	source, _, _ = strings.Cut(source, "```")
	file := filepath.Join(t.TempDir(), "main.go")
	must(t, os.WriteFile(file, []byte(source), 0o600))

	d := newDesktop(t)
	d.setDensity(192)
	a := d.open(root, build(t, file))
	sand, water := color.RGBA{200, 150, 80, 255}, color.RGBA{30, 110, 140, 255}
	a.filled(sand)
	a.changes()
	for _, ground := range []color.RGBA{water, sand} {
		a.send("key", "space")
		a.filled(ground)
	}
	a.close()
	a.exits(0)
}

func TestTheDemo(t *testing.T) {
	program := build(t, root+"/demo")
	t.Run("plays its story to the end", func(t *testing.T) {
		a := newDesktop(t).open(t.TempDir(), program)
		a.changes()
		a.expect(t, "Crossed", "Crossed", "ok   desert.yaml")
		a.exits(0)
	})
	t.Run("and in a browser", func(t *testing.T) {
		b := openTab(t, serve(t, root+"/demo"), 1, "Hurt")
		if blank(b.capture()) {
			t.Error("the page is blank")
		}
		b.expect(t, "ok   desert.yaml")
	})
	t.Run("can be closed early", func(t *testing.T) {
		a := newDesktop(t).open(t.TempDir(), program)
		a.close()
		a.exits(0)
	})
}
