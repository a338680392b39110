package ui

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/input"
)

// pointers is the resource that holds what the mouse and the fingers are doing to widgets.
// Its fields are exported so that saved games include them.
type pointers struct {
	Mouse   mgl32.Vec2 // in logical pixels
	Hovered entity.ID
	Presses []press
}

// press is a pointer that went down on the interface, and has not come up. Its positions are in the interface's units.
type press struct {
	Pointer   input.Pointer
	Mode      pressMode
	Widget    entity.ID // that it clicks or drags, or zero
	Inside    bool      // it is still over that widget
	Start, At mgl32.Vec2
	Scroller  entity.ID // that it scrolls if it moves, or zero
	// Origin is the scroller's offset at Start. For a scrollbar, it is how far the pointer is below the top of the thumb.
	Origin float64
}

type pressMode uint8

const (
	clicking    pressMode = iota // a release over the widget will click it
	dragging                     // the widget has grabbed the pointer
	scrolling                    // the pointer drags the scroller's content
	onScrollbar                  // the pointer drags the scroller's scrollbar
	// undecided is a finger that a widget inside a scroller has grabbed. A move up or
	// down makes it scrolling, and a sideways one dragging. A release drags the widget once.
	undecided
)

// dragThreshold is how far a pointer moves up or down before it scrolls, and no longer clicks.
// It is also how far an undecided finger moves sideways before it drags.
const dragThreshold = 8

func (r *router) pointer(e input.RawPointer) {
	state := r.pointers
	i := slices.IndexFunc(state.Presses, func(p press) bool { return p.Pointer == e.Pointer })
	state.Hovered = 0
	if !e.Pointer.Touch && len(r.running) > 0 {
		state.Mouse = e.Position
		r.hover(e, i >= 0)
	}
	switch {
	case e.Phase == input.PointerWheel:
		r.wheel(e)
	case e.Phase == input.PointerMove && i >= 0:
		r.move(&state.Presses[i], e.Position)
	case e.Phase != input.PointerMove && i >= 0: // the press ends; that includes a second PointerDown, if a restore lost the release
		p := state.Presses[i]
		state.Presses = slices.Delete(state.Presses, i, i+1)
		if e.Phase == input.PointerUp {
			r.release(&p, e.Position)
		}
	}
	if e.Phase == input.PointerDown && !e.Claimed() && r.blocks(e.Position) {
		e.Claim()
		r.press(e)
	}
}

// hover notes the widget under the mouse. In a menu the focus follows a mouse that moves, so that only one widget is highlighted.
// While the mouse is pressing on the interface, nothing is hovered.
func (r *router) hover(e input.RawPointer, pressing bool) {
	n := r.hit(e.Position).pressTarget()
	if n == nil || pressing && e.Phase != input.PointerUp {
		return
	}
	r.pointers.Hovered = n.id
	_, typing := n.tree.sources.input.TextRequested()
	if s := r.keyboardScope(); e.Phase == input.PointerMove && !typing && s.has(n.root) && s.setFocus(n) {
		n.play(n.theme().FocusSound)
	}
}

func (r *router) wheel(e input.RawPointer) {
	if e.Claimed() || !r.blocks(e.Position) {
		return
	}
	e.Claim()
	for area := r.hit(e.Position).scroller(); area != nil; area = area.parent.scroller() {
		if !area.disabled && area.scrollBy(float64(float32(-e.Wheel[1]*area.ems(scrollStepEms)))) {
			return
		}
	}
}

func (r *router) press(e input.RawPointer) {
	hit := r.hit(e.Position)
	if hit == nil {
		return
	}
	at := hit.tree.settings.toUnits(e.Position)
	p := press{Pointer: e.Pointer, Start: at, At: at, Inside: true}
	if area := hit.scroller(); area != nil && !area.disabled {
		p.Scroller, p.Origin = area.id, area.scroll
		if strip, thumb := area.scrollbar(); area == hit && strip.contains(at) {
			if p.Mode, p.Origin = onScrollbar, float64(half(thumb.height())); thumb.contains(at) {
				p.Origin = float64(at[1] - thumb.top)
			}
		}
	}
	if n := hit.pressTarget(); n != nil && p.Mode == clicking {
		if s := r.keyboardScope(); s.has(n.root) {
			s.setFocus(n)
		}
		if p.Widget = n.id; n.kind.grab(n, at) {
			p.Mode = dragging
			if e.Pointer.Touch && p.Scroller != 0 && n.traits&touchOnly == 0 {
				p.Mode = undecided
			}
		}
	}
	r.pointers.Presses = append(r.pointers.Presses, p)
	r.move(&r.pointers.Presses[len(r.pointers.Presses)-1], e.Position)
}

// reachable returns a pressed widget, or nil if it has since gone, been disabled or been covered by a dialog.
func (r *router) reachable(id entity.ID) *node {
	n := r.node(id)
	if d := r.dialog(); n == nil || !n.usable() || d != nil && n.root != d {
		return nil
	}
	return n
}

func (r *router) move(p *press, to mgl32.Vec2) {
	n, area := r.reachable(p.Widget), r.reachable(p.Scroller)
	if either := cmp.Or(n, area); either != nil {
		p.At = either.tree.settings.toUnits(to)
	}
	switch dx, dy := abs(p.At[0]-p.Start[0]), abs(p.At[1]-p.Start[1]); {
	case p.Mode == undecided && dx > max(dy, dragThreshold):
		p.Mode = dragging
	case (p.Mode == clicking || p.Mode == undecided) && area != nil && dy > dragThreshold:
		if p.Mode == undecided && r.active.ID == p.Widget { // the press started the editing of a text field
			r.deactivate()
		}
		p.Mode, p.Widget = scrolling, 0
	}
	switch {
	case p.Mode == clicking:
		p.Inside = n != nil && r.hit(to).pressTarget() == n
	case p.Mode == dragging && n != nil:
		n.kind.drag(n, p.At)
	case p.Mode == scrolling && area != nil:
		area.scrollTo(p.Origin + float64(p.Start[1]-p.At[1]))
	case p.Mode == onScrollbar && area != nil:
		area.dragScrollbar(p.At[1] - float32(p.Origin))
	}
}

func (r *router) release(p *press, at mgl32.Vec2) {
	switch n := r.reachable(p.Widget); {
	case n == nil:
	case p.Mode == undecided:
		n.kind.drag(n, p.Start)
	case p.Mode == clicking && r.hit(at).pressTarget() == n:
		n.click(new(n.tree.settings.toUnits(at)))
	}
}
