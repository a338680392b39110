//go:build e2e

package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	device "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/input"
)

// serve serves a program's wasm build on loopback, in the HTML page that docs/web.md gives, and returns the URL.
// Each path other than the root serves that page with some JavaScript added before the program starts.
func serve(t *testing.T, source string) string {
	t.Helper()
	program := build(t, source, "GOOS=js", "GOARCH=wasm")
	goroot, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	must.OK(t, err)
	manual, err := os.ReadFile(filepath.Join(root, "docs/web.md"))
	must.OK(t, err)
	_, page, _ := strings.Cut(string(manual), "```html\n")
	page, _, _ = strings.Cut(page, "```")

	mux := http.NewServeMux()
	for path, script := range map[string]string{
		"/{$}":      "",
		"/bare":     `go.argv.push("-bare");`,
		"/typing":   `go.argv.push("-typing");`,
		"/effects":  `go.argv.push("-effects");`,
		"/play":     `go.argv.push("-play", "-v");`,
		"/no-audio": `AudioContext = class { constructor() { throw new Error("refused") } };`,
		"/spy-audio": `AudioContext = class extends AudioContext { constructor(o) { super(o); window.speaker = this } };
			const copy = AudioBuffer.prototype.copyToChannel;
			AudioBuffer.prototype.copyToChannel = function(samples, ...rest) { window.heard = samples[0]; copy.call(this, samples, ...rest) };`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, strings.Replace(page, "new Go();", "new Go();"+script, 1))
		})
	}
	mux.HandleFunc("/game.wasm", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, program) })
	mux.Handle("/wasm_exec.js", http.FileServer(http.Dir(filepath.Join(strings.TrimSpace(string(goroot)), "lib/wasm"))))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// tab is a page in a browser, with a transcript of its console.
type tab struct {
	*transcript
	t   *testing.T
	ctx context.Context
}

// openTab loads a page at a width and a device pixel ratio, and waits for its program to print a line that contains first.
func openTab(t *testing.T, url string, width int64, density float64, first string) *tab {
	t.Helper()
	b := newTab(t, density)
	must.OK(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, width*9/16, chromedp.EmulateScale(density), chromedp.EmulateTouch), chromedp.Navigate(url)))
	b.expect(t, first)
	return b
}

func newTab(t *testing.T, density float64) *tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(browser(t, density))
	t.Cleanup(cancel)
	must.OK(t, chromedp.Do(ctx)) // which opens it
	ctx, cancel = context.WithTimeout(ctx, 2*timeout)
	t.Cleanup(cancel)
	b := &tab{transcript: newTranscript(), t: t, ctx: ctx}
	messages := chromedp.Console(ctx)
	go func() {
		defer b.end()
		for m, err := range messages {
			if err != nil { // the tab has closed
				return
			}
			b.add(m.Text)
		}
	}()
	return b
}

// dispatch sends the tab a DevTools command that has no result.
func dispatch[P any](b *tab, command cdp.Command[P, cdp.Empty], params P) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	must.OK(b.t, err)
}

func (b *tab) press(code string) {
	dispatch(b, device.DispatchKeyEvent, device.DispatchKeyEventParams{Type: device.DispatchKeyEventTypeRawKeyDown, Code: code})
}

func (b *tab) tap(code string) {
	b.press(code)
	dispatch(b, device.DispatchKeyEvent, device.DispatchKeyEventParams{Type: device.DispatchKeyEventTypeKeyUp, Code: code})
}

func (b *tab) eval(script string) {
	b.t.Helper()
	must.OK(b.t, chromedp.Do(b.ctx, chromedp.Evaluate[chromedp.Void](script+"; undefined")))
}

func (b *tab) capture() image.Image {
	file, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	must.OK(b.t, err)
	img, err := png.Decode(bytes.NewReader(file))
	must.OK(b.t, err)
	return img
}

func TestInABrowser(t *testing.T) {
	url := serve(t, ".")
	t.Run("it shows what the raster package draws, before and after a key", func(t *testing.T) {
		b := openTab(t, url, 640, 1, "running")
		waitForPicture(t, "day", reference(t, day, 640, 360), b.capture)
		b.tap("F2") // sound
		b.expect(t, "control F2", "running")
		b.tap("Space")
		waitForPicture(t, "night", reference(t, night, 640, 360), b.capture)
		b.press("ArrowRight")
		b.expect(t, "pressed right")
		b.eval(`document.querySelector("canvas").blur()`)
		b.expect(t, "released right")
		b.eval(`document.querySelector("canvas").focus()`)
		b.tap("F4")
		b.expect(t, "saved", "ended: <nil>")
	})
	t.Run("a dense screen gets every pixel, and the pointers follow", func(t *testing.T) {
		b := openTab(t, url, 640, 1.5, "running")
		waitForPicture(t, "dense", reference(t, day, 960, 540), b.capture)
		must.OK(t, chromedp.Do(b.ctx, chromedp.MouseClickXY(200, 100)))
		b.expect(t, "pressed fire at [100 50]", "released fire")
		dispatch(b, device.DispatchMouseEvent, device.DispatchMouseEventParams{Type: device.DispatchMouseEventTypeMouseWheel, X: 9, Y: 9, DeltaX: 300, DeltaY: -300})
		b.expect(t, "wheel 3 3")
		dispatch(b, device.DispatchTouchEvent, device.DispatchTouchEventParams{Type: device.DispatchTouchEventTypeTouchStart, TouchPoints: []*device.TouchPoint{{X: 400, Y: 60}}})
		b.expect(t, "at [200 30]")
	})
	t.Run("every key and gamepad control has its name", func(t *testing.T) {
		b := openTab(t, url+"/bare", 64, 1, "running")
		for _, c := range input.Controls() {
			code := string(c)
			if strings.HasPrefix(code, "Pad") || strings.HasPrefix(code, "Mouse") || strings.HasPrefix(code, "Wheel") || code == "Touch" {
				continue
			}
			if len(code) == 1 {
				code = "Key" + code
			}
			b.tap(code)
			b.expect(t, fmt.Sprint("control ", c, " 0"))
		}

		// The page is given a gamepad, whose buttons and axes are in the order of the W3C's standard layout.
		b.eval(`window.pad = {index: 3, id: "pad", mapping: "standard", axes: [0, 0, 0, 0], buttons: Array(17).fill({value: 0, pressed: false})};
			navigator.getGamepads = () => [pad]`)
		for i, name := range strings.Fields(`South East West North LeftShoulder RightShoulder LeftTrigger RightTrigger
			Select Start LeftStick RightStick Up Down Left Right Home`) {
			b.eval(fmt.Sprintf("pad.buttons[%d] = {value: 1, pressed: true}", i))
			b.expect(t, "control Pad"+name+" 1")
		}
		for i, name := range strings.Fields("LeftStickLeft LeftStickRight LeftStickUp LeftStickDown RightStickLeft RightStickRight RightStickUp RightStickDown") {
			b.eval(fmt.Sprintf("pad.axes.fill(0); pad.axes[%d] = %d", i/2, i%2*2-1))
			b.expect(t, "control Pad"+name+" 1")
		}
		b.eval("navigator.getGamepads = () => []")
		b.expect(t, "released jump")
	})
	t.Run("a key before any sound lets the first be heard", func(t *testing.T) {
		b := openTab(t, url+"/spy-audio", 64, 1, "running")
		b.waitForValue("window.speaker", "AudioContext")
		b.tap("KeyQ")
		b.waitForValue("window.speaker.state", "running")
	})
}
