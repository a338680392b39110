//go:build e2e

package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/diorama/diorama/internal/testing/must"
)

func TestInAWindow(t *testing.T) {
	program := build(t, ".")
	for name, c := range map[string]struct {
		prepare func(*testing.T, *desktop)
		play    func(*testing.T, *app)
	}{
		"it shows what the raster package draws, before and after a key": {play: func(t *testing.T, a *app) {
			waitForPicture(t, "day", reference(t, day, 640, 360), a.capture)
			a.xdotool("key", "space")
			waitForPicture(t, "night", reference(t, night, 640, 360), a.capture)
		}},
		"resized, it is letterboxed and the cursor follows": {play: func(t *testing.T, a *app) {
			a.resize(1001, 701) // three times 320 by 180, from (20, 80)
			waitForPicture(t, "resized", reference(t, day, 1001, 701), a.capture)
			a.click(20+3*100, 80+3*50, 1)
			a.expect(t, "pressed fire at [100 50]", "released fire")
		}},
		"a dense monitor gets every pixel": {
			prepare: func(_ *testing.T, d *desktop) { d.setDensity(144) },
			play: func(t *testing.T, a *app) {
				waitForPicture(t, "dense", reference(t, day, 960, 540), a.capture)
				a.click(3*100, 3*50, 1)
				a.expect(t, "pressed fire at [100 50]")
				a.resize(1001, 701) // no whole number of the desktop's units
				waitForPicture(t, "odd", reference(t, day, 1001, 701), a.capture)
			}},
		"a tap shorter than a frame has both edges": {play: func(t *testing.T, a *app) {
			for range 5 {
				a.xdotool("key", "--delay", "0", "Left")
				a.expect(t, "pressed left", "released left")
			}
		}},
		"a button let go and pressed again within a frame has both edges": {play: func(t *testing.T, a *app) {
			a.click(10, 10, 3)
			a.xdotool("mousedown", "1")
			a.expect(t, "pressed fire")
			for range 5 {
				a.xdotool("mouseup", "1", "mousedown", "1")
				a.expect(t, "released fire", "pressed fire")
			}
		}},
		"losing the focus lets go, and the game hears of it": {play: func(t *testing.T, a *app) {
			a.xdotool("keydown", "Right")
			a.expect(t, "pressed right")
			a.focus(xproto.WindowNone)
			a.expect(t, "{Focused:false Hidden:false}", "released right", "running")
			a.focus(a.window)
			a.expect(t, "{Focused:true Hidden:false}")
		}},
		"the mouse's buttons and wheel have their names": {play: func(t *testing.T, a *app) {
			for i, line := range []string{"MouseLeft", "MouseMiddle", "MouseRight", "wheel 0 1", "wheel 0 -1", "wheel -1 0", "wheel 1 0", "MouseBack", "MouseForward"} {
				a.click(10, 10, i+1)
				if a.expect(t, line); line[0] == 'w' {
					a.expect(t, "running", "running") // Ebitengine drops a turn that reverses the last at once
				}
			}
		}},
		"with no sound device it runs on": {play: func(t *testing.T, a *app) {
			a.xdotool("key", "F2")
			a.expect(t, "control F2", "running", "running", "running")
			a.close()
			a.expectExit(0)
		}},
		"sound reaches the device": {play: checkAudioOutput},
		"Stop ends it, after what was given to Do": {play: func(t *testing.T, a *app) {
			a.xdotool("key", "F4")
			a.expect(t, "saved", "ended: <nil>", "again: window: a process can open only one window")
			a.expectExit(0)
		}},
		"with missing files it logs each, and runs on": {play: func(t *testing.T, a *app) {
			a.xdotool("key", "F6")
			a.expect(t, `sound "gone.ogg"`, `image "gone.png"`, `font "gone.ttf"`, "running", "running")
			a.close()
			a.expect(t, "ended: <nil>")
			a.expectExit(0)
		}},
		"closing ends it": {play: func(t *testing.T, a *app) {
			a.close()
			a.expect(t, "ended: <nil>")
			a.expectExit(0)
		}},
		"the game's failure is returned": {play: func(t *testing.T, a *app) {
			a.xdotool("key", "F3")
			a.expect(t, "the game broke")
			a.expectExit(1)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesktop(t)
			if c.prepare != nil {
				c.prepare(t, d)
			}
			a := d.open(".", program)
			a.expect(t, "running")
			c.play(t, a)
		})
	}
}

// checkAudioOutput makes ALSA's default device a pipe, and waits for the sound's samples to come out of it.
func checkAudioOutput(t *testing.T, a *app) {
	path := filepath.Join(t.TempDir(), "device")
	must.OK(t, syscall.Mkfifo(path, 0o600))
	device, err := os.OpenFile(path, os.O_RDWR, 0)
	must.OK(t, err)
	t.Cleanup(func() { device.Close() })
	must.OK(t, os.WriteFile(a.alsa, fmt.Appendf(nil, "pcm.!default { type file; slave.pcm { type null }; file %q; format raw }", path), 0o600))
	must.OK(t, device.SetReadDeadline(time.Now().Add(timeout)))
	a.xdotool("key", "F2")
	samples := make([]float32, 1024)
	for !slices.Contains(samples, humLevel) {
		must.OK(t, binary.Read(device, binary.LittleEndian, samples))
	}
}
