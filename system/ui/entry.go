package ui

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui/internal/textedit"
)

// MaxContent limits the bytes of a text field's Content.
const MaxContent = textedit.MaxBytes

// Entry holds the fields of a [Widget] that only text fields, rebinding rows and touch controls use.
type Entry struct {
	// Content is the text in a text field. Like a Value, it is saved but does not count in the game's hash.
	Content string `entity:"unhashed"`
	// Placeholder is what an empty text field shows.
	Placeholder string
	// MaxChars is the most characters that the player can type there, or 0 for as many as fit in [MaxContent].
	// A letter with its accents is one character, and so is an emoji.
	MaxChars int
	// Action is what a rebinding row binds, or a touch button holds.
	Action string
	// Player is whose actions those are, and a stick's, as in an input.Binding.
	Player int
}

func (w *Widget) validateEntry() error {
	switch {
	case len(w.Content) > MaxContent:
		return fmt.Errorf("%w: its Content has %d bytes, and the limit is %d", ErrInvalid, len(w.Content), MaxContent)
	case w.MaxChars < 0:
		return fmt.Errorf("%w: its MaxChars is %d", ErrInvalid, w.MaxChars)
	case w.Player < 0 || w.Player > input.MaxPlayers:
		return fmt.Errorf("%w: its Player is %d, and must be from 0 to %d", ErrInvalid, w.Player, input.MaxPlayers)
	case w.Action == "" && (w.Kind == KindRebind || w.Kind == KindTouchButton):
		return fmt.Errorf("%w: a %v needs an Action", ErrInvalid, w.Kind)
	case w.Kind == KindStick && len(w.Options) != len(stickDirections):
		return fmt.Errorf("%w: a stick's Options must be four actions, for left, right, up and down", ErrInvalid)
	}
	return nil
}

// activeWidget is the resource that says which widget has taken over the input, if any: a text field that is being
// edited, or a rebinding row that waits for a control. Its fields are exported so that saved games include them.
type activeWidget struct {
	ID    entity.ID
	Ticks int // since it was activated, or the player last did something to it

	Edit  edit   `entity:"unhashed"` // for a text field
	Taken string `entity:"unhashed"` // for a rebinding row, the action that has the control that the player last tried
}

// activatable is the behaviour of a kind of widget that can be the [activeWidget].
type activatable interface {
	// activeTick is called as each tick begins.
	activeTick(n *node, a *activeWidget)
	// activeControl and activePointer see input before the rest of the interface does, and return true to keep it from that.
	activeControl(n *node, a *activeWidget, e input.RawControl) bool
	activePointer(n *node, a *activeWidget, e input.RawPointer, over bool) bool
	// deactivated is called once the widget has been deactivated, with the state that it had.
	deactivated(n *node, a *activeWidget)
}

// active returns the widget's state if it is the active one, and otherwise nil.
func (n *node) active() *activeWidget {
	if a := entity.Resource[activeWidget](n.tree.world); a.ID == n.id {
		return a
	}
	return nil
}

// router returns the router of the widget's game.
func (n *node) router() *router { return entity.Transient[router](n.tree.world) }

// activate makes a widget the active one, if it is not already, and returns its state.
func (n *node) activate() *activeWidget {
	r := n.router()
	if r.active.ID != n.id {
		r.deactivate()
		r.active.ID = n.id
	}
	return r.active
}

// deactivate ends the activity of the active widget, if there is one.
func (r *router) deactivate() {
	was := *r.active
	*r.active = activeWidget{}
	if n := r.node(was.ID); n != nil {
		if kind, ok := n.kind.(activatable); ok {
			kind.deactivated(n, &was)
		}
	}
}

// activeNode returns the active widget, or nil. It first deactivates one that the player can no longer use,
// as when it has lost the focus, a dialog has covered it or its scene no longer runs.
func (r *router) activeNode() (*node, activatable) {
	if r.active.ID == 0 {
		return nil, nil
	}
	r.update()
	if n := r.reachable(r.active.ID); n != nil && (n.root.widget.HUD || r.keyboard().focus() == n) {
		if kind, ok := n.kind.(activatable); ok {
			return n, kind
		}
	}
	r.deactivate()
	return nil, nil
}

// activeTakesControl offers a control to the active widget, and reports whether that has taken it.
func (r *router) activeTakesControl(e input.RawControl) bool {
	n, kind := r.activeNode()
	return n != nil && kind.activeControl(n, r.active, e)
}

// activeTakesPointer is activeTakesControl for a pointer.
func (r *router) activeTakesPointer(e input.RawPointer) bool {
	n, kind := r.activeNode()
	return n != nil && kind.activePointer(n, r.active, e, r.hit(e.Position).target() == n)
}

// setupEntry sets up the game-wide handlers of text fields, rebinding rows and touch controls.
func (r *router) setupEntry(c *system.Context) {
	r.active = entity.Resource[activeWidget](c.World())
	input.Of(c.World()).WatchBindings(func() { r.rebinds++ })
	offered, taps := entity.Resource[autofocusedField](c.World()), entity.Resource[touchTaps](c.World())
	system.On(c, func(system.Began) { // in the Update phase, by when the running scenes have added their trees
		r.editAutofocusedField(offered)
		if n, kind := r.activeNode(); n != nil {
			r.active.Ticks++
			kind.activeTick(n, r.active)
		}
	})
	system.On(c, func(e input.Typed) {
		if n, _ := r.activeNode(); n != nil && n.widget.Kind == KindTextField {
			editorOf(n, r.active).typed(e)
		}
	})
	system.On(c, func(e input.RawDone) { r.holdTouchControls(e, taps) })
}

// watchEntry has a scene's widgets drawn again when they show state that lies outside their components, and that has changed.
func (t *tree) watchEntry(r *router) {
	var (
		active, pointers = entity.Resource[activeWidget](t.world), entity.Resource[pointers](t.world)
		shown            activeWidget
		shownRebinds     int
		shownOnPad       bool
	)
	redraw := func(id entity.ID) {
		if n := t.nodes[id]; n != nil {
			n.redraw()
		}
	}
	system.On(t.c, func(system.Render) {
		now := *active
		if n := t.nodes[now.ID]; n != nil && n.widget.Kind == KindTextField {
			now.Ticks = int(boolValue(caretShows(n, active)))
		}
		if now != shown {
			redraw(shown.ID)
			redraw(now.ID)
			shown = now
		}
		if onPad := t.sources.input.LastDevice == input.DeviceGamepad; r.rebinds != shownRebinds || onPad != shownOnPad {
			shownRebinds, shownOnPad = r.rebinds, onPad
			for _, n := range t.all {
				if n.widget.Kind == KindRebind {
					n.redraw()
				}
			}
		}
		for _, p := range pointers.Presses {
			if n := t.nodes[p.Widget]; n != nil && n.widget.Kind == KindStick {
				n.redraw()
			}
		}
	}, system.In(system.Input))
}

// entryEms is the least width of the part of a text field or a rebinding row that shows its value.
const entryEms = 9

// entryWell returns the dark box in which a text field or a rebinding row shows its value, and the part of that which text may fill.
func entryWell(n *node) (well, inner box) {
	pad := n.flex.Style().Padding
	well = partBox(n, n.ems(entryEms))
	grow := half(min(pad.Top, pad.Right))
	if well = well.inset(padding(0, -grow)); n.widget.Text == "" {
		well.left -= pad.Left - grow
	}
	well.right += pad.Right - grow
	return well, well.inset(padding(n.ems(0.375), 0))
}

// toPen converts a point of the interface to the painter's pen, whose Y is up.
func toPen(p mgl32.Vec2) mgl32.Vec2 { return mgl32.Vec2{p[0], -p[1]} }

// fittedText centres a text in a box, and makes it smaller if it is too wide.
func (p *painter) fittedText(n *node, b box, t render.Text) {
	if width := n.measureText(t).Width; width > b.width() {
		t.Size = optional.Of(n.em() * max(b.width(), 0) / width)
	}
	p.text(b, 0, t)
}
