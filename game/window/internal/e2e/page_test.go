//go:build e2e

package main

import (
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	device "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/diorama/diorama/internal/testing/chromium"
	"github.com/diorama/diorama/internal/testing/must"
)

func (b *tab) touch(eventType device.DispatchTouchEventType, points ...*device.TouchPoint) {
	b.t.Helper()
	dispatch(b, device.DispatchTouchEvent, device.DispatchTouchEventParams{Type: eventType, TouchPoints: append([]*device.TouchPoint{}, points...)})
}

func (b *tab) leftButton(eventType device.DispatchMouseEventType, x, y float64) {
	b.t.Helper()
	dispatch(b, device.DispatchMouseEvent, device.DispatchMouseEventParams{Type: eventType, X: x, Y: y, Button: device.MouseButtonLeft, ClickCount: 1})
}

// setWindow minimises or restores the tab's window, which hides or shows the page.
func (b *tab) setWindow(state cdpbrowser.WindowState) {
	b.t.Helper()
	w, err := chromedp.Call(b.ctx, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{})
	must.OK(b.t, err)
	dispatch(b, cdpbrowser.SetWindowBounds, cdpbrowser.SetWindowBoundsParams{WindowID: w.WindowID, Bounds: &cdpbrowser.Bounds{WindowState: state}})
}

// startHum starts the looping sound, and waits until the game has had time to give it to the device.
func (b *tab) startHum() {
	b.t.Helper()
	b.waitForValue("window.speaker", "AudioContext")
	b.tap("F2")
	b.waitForValue("window.speaker.state", "running")
	b.expect(b.t, "control F2", "running", "running")
}

func TestWhenThePageIsDisturbed(t *testing.T) {
	url := serve(t, ".")
	t.Run("on plain HTTP it runs, and is heard", func(t *testing.T) {
		b := openTab(t, strings.Replace(url, "127.0.0.1", chromium.PlainHost, 1)+"/spy-audio", 64, 1, "running")
		b.waitForValue("isSecureContext", "false")
		b.startHum()
		b.waitForValue("window.heard", "0.25")
	})
	t.Run("a browser that refuses sound plays in silence", func(t *testing.T) {
		b := openTab(t, url+"/no-audio", 64, 1, "running")
		b.tap("F2")
		b.expect(t, "control F2", "running")
	})
	t.Run("a cancelled touch is released", func(t *testing.T) {
		b := openTab(t, url+"/bare", 64, 1, "running")
		b.touch(device.DispatchTouchEventTypeTouchStart, &device.TouchPoint{X: 20, Y: 20})
		b.expect(t, "pressed fire")
		b.touch(device.DispatchTouchEventTypeTouchCancel)
		b.expect(t, "released fire")
	})
	t.Run("a touch that begins and ends between two frames has both edges", func(t *testing.T) {
		b := openTab(t, url+"/bare", 64, 1, "running")
		b.eval(`const canvas = document.querySelector("canvas"), finger = new Touch({identifier: 1, target: canvas, clientX: 32, clientY: 18});
			canvas.dispatchEvent(new TouchEvent("touchstart", {targetTouches: [finger]}));
			canvas.dispatchEvent(new TouchEvent("touchend", {targetTouches: []}))`)
		b.expect(t, "pressed fire at [160 90]", "released fire")
	})
	t.Run("a button that is let go outside the page is released", func(t *testing.T) {
		b := openTab(t, url+"/bare", 64, 1, "running")
		b.leftButton(device.DispatchMouseEventTypeMousePressed, 20, 20)
		b.expect(t, "pressed fire")
		b.leftButton(device.DispatchMouseEventTypeMouseMoved, 200, 200)
		b.leftButton(device.DispatchMouseEventTypeMouseReleased, 200, 200)
		b.expect(t, "released fire")
	})
	t.Run("while the screen has no size, the cursor stays where it was", func(t *testing.T) {
		b := openTab(t, url+"/bare", 64, 1, "running")
		must.OK(t, chromedp.Do(b.ctx, chromedp.MouseClickXY(32, 18)))
		at := strings.TrimPrefix(b.expect(t, "pressed fire"), "pressed fire")
		b.eval(`Object.defineProperty(WebGL2RenderingContext.prototype, "drawingBufferWidth", {get: () => 0})`)
		b.tap("ArrowLeft")
		b.expect(t, "pressed left"+at, "running")
	})
	t.Run("a hidden page hears of it at once, and its sound pauses", func(t *testing.T) {
		b := openTab(t, url+"/spy-audio", 64, 1, "running")
		b.startHum()
		b.setWindow(cdpbrowser.WindowStateMinimized)
		b.expect(t, "{Focused:false Hidden:true}")
		b.waitForValue("window.speaker.state", "suspended")
		b.setWindow(cdpbrowser.WindowStateNormal)
		b.expect(t, "Hidden:false}", "running")
		b.waitForValue("window.speaker.state", "running")
	})
}
