package window

import (
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/textinput"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// textPoller runs the platform's input method while the game requests text, and posts what is typed as input.Typed.
//
// The input method is not given the text around the caret. That text is game state, which changes a tick
// after the typing, and a browser would edit its own copy for each Backspace as well as reporting the key.
type textPoller struct {
	bus      *eventbus.Bus
	world    *entity.World
	display  *render.Display
	composer textinput.Composer

	active      bool            // the game requested text in the last frame
	pointerDown bool            // a finger or a mouse button is down
	caret       image.Rectangle // where the input method was last told that the caret is, in screen pixels
	typedPlain  bool            // the caret is about to move for text that was typed without a composition
	composition input.Typed     // the last one posted
	imeHasKeys  bool            // the keys that went down in this frame were for a composition
	imeKeys     []ebiten.Key    // such keys that are still down
}

func newTextPoller(bus *eventbus.Bus, world *entity.World, display *render.Display) *textPoller {
	p := &textPoller{bus: bus, world: world, display: display}
	p.composer = textinput.Composer{
		OnNewSession: p.newSession, OnComposition: p.compose, OnCommit: p.commit,
		OnEndByUser: func() { p.post(input.Typed{Kind: input.TypedDismissed}) },
	}
	return p
}

// poll posts one frame's text. Call it before the frame's keys are reported, so that text comes before the Enter that ends it.
func (p *textPoller) poll(focused, pointerDown bool) error {
	p.imeKeys = slices.DeleteFunc(p.imeKeys, func(k ebiten.Key) bool { return !ebiten.IsKeyPressed(k) || inpututil.IsKeyJustPressed(k) })
	pressed := pointerDown && !p.pointerDown
	p.pointerDown, p.imeHasKeys = pointerDown, p.composition.Text != ""
	if _, requested := input.DevicesOf(p.world).TextRequested(); !requested {
		if p.active {
			p.composer.Cancel()
			cancelPageTyping()
		}
		p.active = false
		return nil
	}
	if p.active = true; !focused {
		p.composer.Confirm()
		return nil
	}
	if shortcutHeld() {
		p.postShortcuts()
	} else if pageMissesText() {
		p.postText(string(ebiten.AppendInputChars(nil)))
	}
	if _, err := p.composer.Update(); err != nil {
		return err
	}
	switch caret := p.caretOnScreen(); {
	case p.composition.Text != "":
		if pressed { // a click may move the caret, so it must come after the text
			p.composer.Confirm()
		}
	case caret != p.caret && p.typedPlain:
		// The session that began after that text is one character out, which does not matter. Ending it would lose a pending dead key.
		p.caret, p.typedPlain = caret, false
	case caret != p.caret: // a session's caret is fixed, so begin another
		p.composer.Cancel()
		_, err := p.composer.Update()
		return err
	}
	return nil
}

// withholds reports whether a key that is down belongs to the input method, as the Enter that picks a candidate does.
func (p *textPoller) withholds(key ebiten.Key) bool {
	if p.imeHasKeys && inpututil.IsKeyJustPressed(key) {
		p.imeKeys = append(p.imeKeys, key)
	}
	return slices.Contains(p.imeKeys, key)
}

func (p *textPoller) newSession() *textinput.SessionOptions {
	if !p.pointerDown {
		beginPageTyping()
	}
	p.caret = p.caretOnScreen()
	return &textinput.SessionOptions{CaretBounds: p.caret}
}

func (p *textPoller) compose(c *textinput.Composition) {
	text := firstTyped(c.Text())
	_, caret := c.SelectionRangeInBytes()
	if e := (input.Typed{Text: text, Kind: input.TypedComposition, Caret: max(0, min(caret, len(text)))}); e != p.composition && text+p.composition.Text != "" {
		p.composition, p.imeHasKeys = e, true
		p.post(e)
	}
}

func (p *textPoller) commit(c *textinput.Commit) {
	p.typedPlain = p.composition.Text == ""
	p.imeHasKeys = p.imeHasKeys && !c.HasPassthroughKey()
	if c.Text() != "" {
		p.composition = input.Typed{} // the text takes its place
		p.postText(c.Text())
	}
}

// maxPasted is how many bytes of one paste reach the game. The rest would only fill its queue.
const maxPasted = 16 * input.MaxTyped

// postText posts text in as many events as its length needs.
func (p *textPoller) postText(text string) {
	for text = strings.ToValidUTF8(text[:min(len(text), maxPasted)], ""); text != ""; {
		first := firstTyped(text)
		p.post(input.Typed{Text: first})
		text = text[len(first):]
	}
}

// post drops the event if the game's queue is full.
func (p *textPoller) post(e input.Typed) { _ = eventbus.Post(p.bus, e) }

// firstTyped returns as much of a text as one input.Typed may hold.
func firstTyped(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), input.MaxTyped)], "")
}

// shortcutHeld reports whether Ctrl or Command is down without Alt. Windows reports AltGr, which types text, as Ctrl with Alt.
func shortcutHeld() bool {
	return (ebiten.IsKeyPressed(ebiten.KeyControl) || ebiten.IsKeyPressed(ebiten.KeyMeta)) && !ebiten.IsKeyPressed(ebiten.KeyAlt)
}

func (p *textPoller) postShortcuts() {
	for _, key := range inpututil.AppendJustPressedKeys(nil) {
		if character := shortcutCharacter(ebiten.KeyName(key), key); character != "" {
			p.post(input.Typed{Text: character, Kind: input.TypedShortcut})
		}
	}
}

// shortcutCharacter returns the character for which a key stands in a shortcut, or "". That is the key's name in the player's layout.
// If the platform gives none, or the layout is not a Latin one, it is the letter that a US keyboard has there.
func shortcutCharacter(name string, key ebiten.Key) string {
	if (name == "" || name[0] >= utf8.RuneSelf) && ebiten.KeyA <= key && key <= ebiten.KeyZ {
		name = key.String()
	}
	return strings.ToLower(name)
}

// caretOnScreen returns the requested caret in the screen's pixels, by inverting the display's mapping to logical ones.
func (p *textPoller) caretOnScreen() image.Rectangle {
	const span = 1024
	request, _ := input.DevicesOf(p.world).TextRequested()
	origin := p.display.Logical(mgl32.Vec2{})
	scale := span / p.display.Logical(mgl32.Vec2{span}).Sub(origin).X()
	top := request.Caret.Sub(origin).Mul(scale)
	return image.Rect(0, 0, 1, int(request.Height*scale)).Add(image.Pt(int(top.X()), int(top.Y())))
}
