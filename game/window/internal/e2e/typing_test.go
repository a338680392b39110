//go:build e2e

package main

import (
	"os/exec"
	"testing"

	device "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/diorama/diorama/internal/testing/must"
)

func TestTypingInAWindow(t *testing.T) {
	program := build(t, ".")
	open := func(t *testing.T, layout string) *app {
		d := newDesktop(t)
		d.env = append(d.env, "LC_ALL=C.UTF-8", "XMODIFIERS=@im=none")
		d.xdotool("key", "Shift_L") // xdotool's keyboard comes into use with its first key, and brings the default layout
		setLayout := exec.CommandContext(t.Context(), "setxkbmap", layout)
		setLayout.Env = d.env
		must.OK(t, setLayout.Run())
		a := d.open("", program, "-typing")
		a.expect(t, "running")
		a.xdotool("key", "Return")
		a.expect(t, "typing true", "running", "running")
		return a
	}
	// The numbers are X's codes for places on the keyboard, so that the layout decides what they type.
	const usQ, us0, us2, usE, usBracketLeft = "24", "19", "11", "26", "34"
	t.Run("French, with a dead key, AltGr and a shortcut", func(t *testing.T) {
		a := open(t, "fr")
		a.xdotool("key", usQ, us2, usBracketLeft, usE, "ISO_Level3_Shift+"+us0)
		a.expect(t, `changed "aéê@"`)
		a.xdotool("key", "BackSpace")
		a.expect(t, `changed "aéê"`)
		a.xdotool("key", "ctrl+"+usQ)
		a.expect(t, "running", "running")
		a.xdotool("key", us2, "Return")
		a.expect(t, `submitted "é"`, "typing false")
	})
	t.Run("Russian, whose shortcuts go by place", func(t *testing.T) {
		a := open(t, "ru")
		a.xdotool("key", usQ, usE)
		a.expect(t, `changed "йу"`)
		a.xdotool("key", "ctrl+38")
		a.expect(t, "running", "running")
		a.xdotool("key", "Delete")
		a.expect(t, `changed ""`)
	})
	t.Run("a burst of text arrives whole, and held keys repeat", func(t *testing.T) {
		a := open(t, "us")
		a.xdotool("type", "--delay", "0", "the quick brown fox, jumping")
		a.expect(t, `changed "the quick brown fox, jumping"`)
		a.xdotool("keydown", "BackSpace")
		a.expect(t, `changed ""`)
		a.xdotool("keyup", "BackSpace", "keydown", "z")
		a.expect(t, `changed "zzz`)
		a.xdotool("keyup", "z", "key", "Escape")
		a.expect(t, "typing false")
		a.xdotool("key", "x")
		a.expect(t, "pressed fire")
	})
}

// typeKey presses and releases the key at a place, which types a character.
func (b *tab) typeKey(code, text string) {
	dispatch(b, device.DispatchKeyEvent, device.DispatchKeyEventParams{Type: device.DispatchKeyEventTypeKeyDown, Code: code, Key: text, Text: text})
	dispatch(b, device.DispatchKeyEvent, device.DispatchKeyEventParams{Type: device.DispatchKeyEventTypeKeyUp, Code: code, Key: text})
}

// backspace has the key's code too, without which the browser would not edit its own copy of the text.
func (b *tab) backspace() {
	for _, eventType := range []device.DispatchKeyEventType{device.DispatchKeyEventTypeRawKeyDown, device.DispatchKeyEventTypeKeyUp} {
		dispatch(b, device.DispatchKeyEvent, device.DispatchKeyEventParams{Type: eventType, Code: "Backspace", Key: "Backspace", WindowsVirtualKeyCode: 8})
	}
}

func (b *tab) compose(text string) {
	end := int64(len([]rune(text)))
	dispatch(b, device.ImeSetComposition, device.ImeSetCompositionParams{Text: text, SelectionStart: end, SelectionEnd: end})
}

func TestTypingInABrowser(t *testing.T) {
	url := serve(t, ".") + "/typing"
	const focused, textArea = "document.activeElement.id || document.activeElement.tagName", "ebitengine-textinput"
	t.Run("with a keyboard and an input method", func(t *testing.T) {
		b := newTab(t, 1)
		must.OK(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(320, 180), chromedp.Navigate(url)))
		b.expect(t, "running")
		b.tap("Enter")
		b.expect(t, "typing true")
		b.typeKey("Digit2", "é")
		b.typeKey("KeyW", "z")
		b.expect(t, `changed "éz"`)
		b.backspace()
		b.expect(t, `changed "é"`, "running", "running")
		b.compose("に")
		b.compose("にほん")
		b.expect(t, `composing "にほん"`)
		b.tap("Enter") // which picks a candidate, and must not submit
		dispatch(b, device.InsertText, device.InsertTextParams{Text: "日本"})
		b.expect(t, `changed "é日本"`, "running", "running")
		// The browser opens its candidate window at the text area. The field's text starts at x = 112, and is about 20 wide.
		b.waitForValue(`(r => r.left > 120 && r.left < 150 && r.top > 78 && r.top < 90)(document.activeElement.getBoundingClientRect())`, "true")
		b.tap("Enter")
		b.expect(t, `submitted "é日本"`, "typing false")
		b.waitForValue(focused, "CANVAS")
		b.typeKey("KeyX", "x")
		b.expect(t, "pressed fire")
	})
	t.Run("on a phone", func(t *testing.T) {
		b := openTab(t, url, 320, 1, "running")
		tapAt := func(x, y float64) {
			b.touch(device.DispatchTouchEventTypeTouchStart, &device.TouchPoint{X: x, Y: y})
			b.touch(device.DispatchTouchEventTypeTouchEnd)
		}
		tapAt(160, 90)
		b.waitForValue(focused, textArea) // which is what shows the keyboard
		b.expect(t, "typing true")
		b.awaitNew(t, "running", 2) // the input method starts again once the caret has its place, a frame or two after the focus
		b.compose("Zoë")
		b.expect(t, `composing "Zoë"`)
		tapAt(160, 20)
		b.expect(t, `changed "Zoë"`, "typing false")
		b.waitForValue(focused, "CANVAS")

		stick, button := &device.TouchPoint{X: 85, Y: 128, ID: new(1.0)}, &device.TouchPoint{X: 293, Y: 153, ID: new(2.0)}
		b.touch(device.DispatchTouchEventTypeTouchStart, stick)
		b.expect(t, "pressed right")
		b.touch(device.DispatchTouchEventTypeTouchStart, stick, button)
		b.expect(t, "pressed jump")
		b.touch(device.DispatchTouchEventTypeTouchCancel)
		b.expect(t, "released right", "released jump")
	})
}
