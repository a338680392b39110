//go:build e2e

package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	device "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render/raster"
)

// sunstoneWidgets plays a copy of Sunstone in this process, and returns the middles of its widgets in logical pixels.
func sunstoneWidgets(t *testing.T) map[string]mgl32.Vec2 {
	t.Helper()
	g, middles := gametest.New(), map[string]mgl32.Vec2{}
	must.OK(t, sunstone.Build(g, os.DirFS(demo), save.MemorySlot()))
	find := func(names ...string) {
		for _, name := range names {
			box := gametest.Widget(t, g, name).Rect
			middles[name] = box.Min.Add(box.Max).Mul(0.5)
		}
	}
	gametest.Step(t, g, 2)
	find("New game", "Continue")
	gametest.Click(t, g, "New game")
	gametest.Touch(t, g, 0, 160, 60)
	gametest.Step(t, g, 45)
	find("stick", "Jump", "II")
	gametest.Hold(t, g, "right", 180)
	held, _ := entity.Value[sunstone.Inventory](g.World(), gametest.Named(t, g, "player"))
	gametest.Equal(t, g, "the gems that can be reached without a jump", 0, held[sunstone.Gem])
	gametest.Hold(t, g, "pause", 2)
	find("Save")
	return middles
}

// printed reports whether any line so far contains a text.
func (s *transcript) printed(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.lines, func(line string) bool { return strings.Contains(line, text) })
}

func TestSunstoneIsPlayedByTouchAloneOnAPhone(t *testing.T) {
	const width, height, zoom = 844, 390, 2 // a phone on its side, in whose middle 320 by 180 pixels fit twice over
	widgets, url, b := sunstoneWidgets(t), serve(t, demo)+"/play", newTab(t, 1)
	finger := func(id float64, widget string, right float32) *device.TouchPoint {
		at := widgets[widget].Sub(mgl32.Vec2{160 - right, 90}).Mul(zoom)
		return &device.TouchPoint{ID: &id, X: width/2 + float64(at.X()), Y: height/2 + float64(at.Y())}
	}
	tap := func(widget string) {
		b.touch(device.DispatchTouchEventTypeTouchStart, finger(0, widget, 0))
		b.touch(device.DispatchTouchEventTypeTouchEnd)
	}
	must.OK(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, height, chromedp.EmulateTouch, chromedp.EmulateMobile), chromedp.Navigate(url)))
	b.expect(t, "Host", "Render")
	tap("New game")
	b.expect(t, "Activated    desert", "Host", "Render")

	// The first gem is on a ledge to the right, so only running and jumping at once reach it.
	thumb, jump := finger(1, "stick", 32), finger(2, "Jump", 0)
	b.touch(device.DispatchTouchEventTypeTouchStart, thumb)
	eventually(t, func() error {
		b.touch(device.DispatchTouchEventTypeTouchStart, thumb, jump)
		b.expect(t, slices.Repeat([]string{"Render"}, 10)...)
		b.touch(device.DispatchTouchEventTypeTouchEnd, jump)
		if !b.printed("Collected") {
			return errors.New("the player has collected nothing")
		}
		return nil
	})
	must.OK(t, raster.WritePNG(filepath.Join(t.ArtifactDir(), "phone.png"), b.capture()))
	b.touch(device.DispatchTouchEventTypeTouchEnd)
	tap("II")
	b.expect(t, "Activated    pause")

	b.stayOnReload()
	tap("Save")
	b.expect(t, "Saved.", "Render")
	b.eval("setTimeout(() => location.reload())") // which now asks nothing
	b.expect(t, "{Frame:1 ", "HasSave:true", "Render")
	tap("Continue")
	b.expect(t, "Loaded.")
}

func TestClosingSunstonesWindowAsksAboutUnsavedProgress(t *testing.T) {
	d := newDesktop(t)
	d.env = append(d.env, "XDG_CONFIG_HOME="+t.TempDir())
	a := d.open(t.TempDir(), build(t, demo), "-play", "-v")
	tap := func(key string) { a.xdotool("key", key) }
	a.expect(t, "Host")
	tap("Return")
	a.expect(t, "Activated    desert")
	tapAndWait(t, a.transcript, tap, "space")
	a.expect(t, "Render", "Render") // by when the window knows of the jump
	a.close()
	a.expect(t, "Activated    pause")
	a.awaitFrames(t) // a dialog keeps every key from the game, so the log cannot show when one has arrived
	tap("Left")
	a.awaitFrames(t)
	tap("Return")
	a.expectExit(0)
}
