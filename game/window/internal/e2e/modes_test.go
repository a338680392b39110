//go:build e2e

package main

import (
	"context"
	"errors"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/jezek/xgb/xproto"

	"github.com/diorama/diorama/internal/testing/must"
)

const modes = "./testdata/modes"

func TestAGameControlsItsWindow(t *testing.T) {
	program := build(t, modes)
	unsaved := func(t *testing.T, a *app) {
		a.xdotool("key", "u")
		a.expect(t, "Unsaved:true", "running")
	}
	for name, play := range map[string]func(*testing.T, *app){
		"it goes fullscreen and back": func(t *testing.T, a *app) {
			a.xdotool("key", "f")
			a.expect(t, "{Fullscreen:true Captured:false}", "at (1600,1000)")
			a.focus(a.window)
			a.xdotool("key", "f")
			a.expect(t, "{Fullscreen:false Captured:false}", "at (320,180)")
		},
		"a captured cursor stays, and moves past any edge": func(t *testing.T, a *app) {
			a.click(100, 50, 1)
			a.xdotool("key", "h")
			a.expect(t, "Cursor:1")
			a.xdotool("key", "c")
			a.expect(t, "Captured:true", "running")
			if status := a.tryGrab(); status != xproto.GrabStatusAlreadyGrabbed {
				t.Errorf("another client's grab of the pointer has the status %d", status)
			}
			for range 30 { // 1,800 pixels in all
				a.xdotool("mousemove_relative", "60", "0")
				a.expect(t, "motion [60 0] at [100 50]")
			}
			a.xdotool("key", "v")
			if a.expect(t, "Captured:false", "running"); a.tryGrab() != xproto.GrabStatusSuccess {
				t.Error("the pointer is still grabbed")
			}
		},
		"closing asks only while progress is unsaved": func(t *testing.T, a *app) {
			unsaved(t, a)
			a.close()
			a.expect(t, "close requested", "running")
			a.xdotool("key", "u")
			a.expect(t, "Unsaved:false", "running")
			a.close()
			a.expect(t, "ended: <nil>")
		},
		"a game that runs no ticks can be closed": func(t *testing.T, a *app) {
			unsaved(t, a)
			a.xdotool("key", "p")
			a.expect(t, "control P")
			eventually(t, func() error {
				if len(a.exit) > 0 {
					return nil
				}
				return errors.Join(errors.New("the program is still running"), a.tryClose())
			})
			a.expect(t, "ended: <nil>")
		},
		"a game that fails closes": func(t *testing.T, a *app) {
			unsaved(t, a)
			a.xdotool("key", "x")
			a.expect(t, "the game broke")
			a.expectExit(0)
		},
		"settings that are written as it quits are there in the next run": func(t *testing.T, a *app) {
			a.xdotool("key", "s", "q")
			a.expectExit(0)
			a.open(t.TempDir(), program).expect(t, "count 2000")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesktop(t)
			d.env = append(d.env, "XDG_CONFIG_HOME="+t.TempDir())
			a := d.open(t.TempDir(), program)
			a.expect(t, "running", "running")
			play(t, a)
		})
	}
}

// tryGrab asks for the pointer, as another program would, and returns the server's answer.
func (d *desktop) tryGrab() byte {
	reply, err := xproto.GrabPointer(d.x, false, d.root, 0, xproto.GrabModeAsync, xproto.GrabModeAsync, 0, 0, xproto.TimeCurrentTime).Reply()
	must.OK(d.t, err)
	must.OK(d.t, xproto.UngrabPointerChecked(d.x, xproto.TimeCurrentTime).Check())
	return reply.Status
}

func TestAGameControlsItsPage(t *testing.T) {
	url := serve(t, modes)
	t.Run("it goes fullscreen, and hears when the player leaves that", func(t *testing.T) {
		b := openTab(t, url, 320, 1, "running")
		b.tap("KeyF")
		b.expect(t, "{Fullscreen:true Captured:false}")
		b.waitForValue("document.fullscreenElement", "Canvas")
		b.eval("document.exitFullscreen()")
		b.expect(t, "{Fullscreen:false Captured:false}", "running {Fullscreen:false")
	})
	t.Run("it hides and captures the cursor", func(t *testing.T) {
		b := openTab(t, url, 320, 1, "running")
		b.tap("KeyH")
		b.waitForValue(`document.querySelector("canvas").style.cursor`, "none")
		must.OK(t, chromedp.Do(b.ctx, chromedp.MouseClickXY(100, 50)))
		b.tap("KeyC")
		b.waitForValue("document.pointerLockElement", "Canvas")
		b.expect(t, "Captured:true", "running")
		b.eval(`document.querySelector("canvas").dispatchEvent(new MouseEvent("mousemove", {movementX: 500, movementY: -7}))`)
		b.expect(t, "motion [500 -7] at [100 50]")
		b.eval("document.exitPointerLock()")
		b.expect(t, "Captured:false", "Cursor:1")
	})
	t.Run("a browser that has neither mode refuses them", func(t *testing.T) {
		b := openTab(t, url, 320, 1, "running")
		b.eval(`for (const name of ["fullscreenEnabled", "webkitFullscreenEnabled", "exitPointerLock"]) delete Document.prototype[name];
			for (const name of ["requestFullscreen", "webkitRequestFullscreen", "requestPointerLock"]) delete Element.prototype[name]`)
		b.tap("KeyF")
		b.tap("KeyC")
		b.expect(t, "control C", "running", "running {Fullscreen:false Cursor:0")
	})
	t.Run("leaving asks only while progress is unsaved, and settings are kept", func(t *testing.T) {
		b := openTab(t, url, 320, 1, "count 0")
		b.expect(t, "running")
		b.tap("KeyU")
		b.expect(t, "Unsaved:true")
		b.stayOnReload()
		b.tap("KeyU")
		b.expect(t, "control U") // before the next key, since keys that arrive in one frame have no order
		b.tap("KeyS")
		b.expect(t, "control S")
		b.eval("setTimeout(() => location.reload())")
		b.expect(t, "count 1000", "running")
	})
	t.Run("damaged settings are kept aside", func(t *testing.T) {
		b := openTab(t, url, 320, 1, "running")
		b.eval(`localStorage["modes/settings.json"] = "oops"; setTimeout(() => location.reload())`)
		b.expect(t, "count 0", "a copy is kept as localStorage modes/settings-damaged-")
		b.waitForValue(`Object.keys(localStorage).filter(k => k.includes("damaged")).map(k => localStorage[k])`, "oops")
	})
}

// stayOnReload reloads the page, waits for the browser's question, and answers that the player stays.
func (b *tab) stayOnReload() {
	ctx, cancel := context.WithCancel(b.ctx)
	defer cancel()
	dialogs := chromedp.Events(ctx, page.JavascriptDialogOpening)
	b.eval("setTimeout(() => location.reload(), 100)")
	for dialog, err := range dialogs {
		if must.OK(b.t, err); dialog.Type != page.DialogTypeBeforeunload {
			b.t.Fatalf("the dialog is %v", dialog.Type)
		}
		break
	}
	dispatch(b, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: false})
}
