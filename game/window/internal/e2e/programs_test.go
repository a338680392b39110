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

	"github.com/chromedp/chromedp"

	"github.com/diorama/diorama/internal/testing/must"
)

// waitForMotion waits until the window has shown two different pictures, each with something in it.
func (a *app) waitForMotion() {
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

// waitForFill waits until nine tenths of the window have a colour.
func (a *app) waitForFill(c color.RGBA) {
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
	must.OK(t, os.WriteFile(filepath.Join(dir, "ship.png"), assets()["checks.png"].Data, 0o600))
	a := newDesktop(t).open(dir, program)
	a.waitForMotion()
	a.close()
	a.expectExit(0)
}

func TestTheReadmesProgramMovesAndSwitchesScenes(t *testing.T) {
	readme, err := os.ReadFile(filepath.Join(root, "README.md"))
	must.OK(t, err)
	_, source, _ := strings.Cut(string(readme), "```go\n")
	source, _, _ = strings.Cut(source, "```")
	file := filepath.Join(t.TempDir(), "main.go")
	must.OK(t, os.WriteFile(file, []byte(source), 0o600))

	d := newDesktop(t)
	d.setDensity(192)
	a := d.open(root, build(t, file))
	sand, water := color.RGBA{200, 150, 80, 255}, color.RGBA{30, 110, 140, 255}
	a.waitForFill(sand)
	a.waitForMotion()
	for _, ground := range []color.RGBA{water, sand} {
		a.xdotool("key", "space")
		a.waitForFill(ground)
	}
	a.close()
	a.expectExit(0)
}

func TestTheDemo(t *testing.T) {
	program := build(t, demo)
	t.Run("is played by hand, and continued in another run", func(t *testing.T) {
		d := newDesktop(t)
		d.env = append(d.env, "XDG_CONFIG_HOME="+t.TempDir())
		start := func() (*app, func(string)) {
			a := d.open(t.TempDir(), program, "-play", "-v")
			return a, func(key string) { a.xdotool("key", strings.NewReplacer("Enter", "Return", "Arrow", "").Replace(key)) }
		}
		a, tap := start()
		saveTheDemo(t, a.transcript, tap)
		a.close()
		a.expectExit(0)
		a, tap = start()
		continueTheDemo(t, a.transcript, tap)
	})
	t.Run("and so in a browser", func(t *testing.T) {
		url := serve(t, demo) + "/play"
		b := openTab(t, url, 320, 1, "")
		saveTheDemo(t, b.transcript, b.tap)
		must.OK(t, chromedp.Do(b.ctx, chromedp.Navigate(url)))
		b.expect(t, "{Frame:1 ")
		continueTheDemo(t, b.transcript, b.tap)
		if blank(b.capture()) {
			t.Error("the page is blank")
		}
	})
	t.Run("shows its stress test", func(t *testing.T) {
		a := newDesktop(t).open(t.TempDir(), program, "-stress", "1000")
		a.waitForMotion()
		a.close()
		a.expectExit(0)
	})
	t.Run("can be closed early", func(t *testing.T) {
		a := newDesktop(t).open(t.TempDir(), program)
		a.close()
		a.expectExit(0)
	})
}

// tapAndWait taps a key, and waits until a tick has received it, since keys that arrive in one frame have no order.
// The demo's log does not show a key that a menu has taken, so this waits for an unbound key that it taps afterwards.
func tapAndWait(t *testing.T, log *transcript, tap func(string), key string) {
	t.Helper()
	tap(key)
	tap("F2")
	log.expect(t, "{Control:F2")
}

func saveTheDemo(t *testing.T, log *transcript, tap func(string)) {
	t.Helper()
	log.expect(t, "HasSave:false")
	tap("Enter")
	log.expect(t, "Activated    desert")
	tap("Escape")
	log.expect(t, "Activated    pause")
	tapAndWait(t, log, tap, "ArrowDown")
	tap("Enter")
	log.expect(t, "Saved.")
}

func continueTheDemo(t *testing.T, log *transcript, tap func(string)) {
	t.Helper()
	log.expect(t, "HasSave:true")
	tap("Enter")
	log.expect(t, "Loaded.")
}
