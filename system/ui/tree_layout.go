package ui

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// layoutSettings is all that a layout depends on, apart from the widgets.
type layoutSettings struct {
	theme  Theme
	assets int         // the generation of the display's Assets
	screen image.Point // in logical pixels
	scale  float32     // the logical pixels in a unit
	touch  bool        // the player last used the touch screen
	// fixedResolution is set if the display has a Resolution, so that logical pixels are not those of the desktop or the page.
	fixedResolution bool
}

// settingSources points to where the settings come from.
type settingSources struct {
	theme  *Theme
	input  *input.State
	assets *assetfs.Source
}

func settingSourcesOf(w *entity.World) settingSources {
	return settingSources{ThemeOf(w), input.Of(w), entity.Transient[assetfs.Source](w.Simulation())}
}

// screenBox returns the whole screen.
func (s *layoutSettings) screenBox() box {
	return box{right: float32(s.screen.X) / s.scale, bottom: float32(s.screen.Y) / s.scale}
}

// toUnits converts a point from logical pixels.
func (s *layoutSettings) toUnits(p mgl32.Vec2) mgl32.Vec2 {
	return mgl32.Vec2{p[0] / s.scale, p[1] / s.scale}
}

// layOut is the half of update that sizes and places the nodes.
func (t *tree) layOut() {
	t.readSettings()
	if len(t.restyled)+len(t.moved) == 0 && !t.relinked {
		return
	}
	for _, n := range t.restyled {
		t.restyle(n)
	}
	for _, r := range t.roots {
		area := t.areaOf(r)
		r.flex.Layout(flex.Size{Width: area.width(), Height: area.height()}, func(changed *flex.Node) {
			t.moved = append(t.moved, t.nodes[entity.ID(changed.Key)])
		})
	}
	for _, n := range t.moved {
		if t.linked(n) {
			t.place(n)
		}
	}
	clear(t.restyled)
	clear(t.moved)
	t.restyled, t.moved, t.relinked = t.restyled[:0], t.moved[:0], false
}

// linked reports whether a node is still in the tree.
func (t *tree) linked(n *node) bool { return t.nodes[n.id] == n && n.root != nil }

// readSettings has every node styled again if the settings have changed.
func (t *tree) readSettings() {
	s, from := &t.settings, &t.sources
	devices := input.DevicesOf(t.world)
	screen, assets := devices.ScreenSize(t.display.Resolution), from.assets.Generation()
	touch, fixed := devices.LastDevice == input.DeviceTouch, t.display.Resolution != image.Point{}
	if s.touch == touch && s.fixedResolution == fixed && s.screen == screen && s.assets == assets && s.theme == *from.theme {
		return
	}
	if err := from.theme.validate(); err != nil {
		t.c.Fail(err)
		*s = layoutSettings{screen: screen, scale: 1}
		return
	}
	*s = layoutSettings{*from.theme, assets, screen, from.theme.scaleOn(screen), touch, fixed}
	t.restyled = append(t.restyled, t.all...)
}

// restyle gives the layout engine a node's style, and has it measured, placed and drawn again.
func (t *tree) restyle(n *node) {
	if !t.linked(n) {
		return
	}
	n.textSize, n.rows.height = flex.Size{}, 0
	s := flex.Style{Direction: flex.Column, GapX: n.theme().Gap, GapY: n.theme().Gap, Scroll: n.traits&scrolls != 0, Hidden: n.hiddenItself()}
	n.kind.style(n, &s)
	n.widget.override(&s)
	if n.parent == nil {
		area := t.areaOf(n.root)
		s.MaxWidth, s.MaxHeight = flex.Px(min(n.widget.MaxWidth.Or(MaxLength), area.width())), flex.Px(min(n.widget.MaxHeight.Or(MaxLength), area.height()))
		if n.widget.At == Fill {
			s.Width, s.Height = s.MaxWidth, s.MaxHeight
		}
	}
	n.fail(n.flex.SetStyle(s))
	n.remeasure()
	n.redraw()
	t.moved = append(t.moved, n)
}

// areaOf returns the part of the screen in which a root is placed.
func (t *tree) areaOf(r *root) box {
	screen := t.settings.screenBox()
	if r.widget.At == Fill {
		return screen
	}
	margin := min(t.settings.theme.Margin, half(screen.right), half(screen.bottom))
	return screen.inset(padding(margin, margin))
}

// place works out a node's placement from its parent's and, if that has changed, those of its descendants.
// The order of calls does not matter: a parent that is placed later and has changed places its children again.
func (t *tree) place(n *node) {
	rect := n.flex.Rect()
	now := placement{hidden: n.hiddenItself(), disabled: n.widget.Disabled}
	if p := n.parent; p != nil {
		now.box = boxAt(p.box.left+rect.X, p.box.top+float32(float64(rect.Y)-p.scroll), rect.Width, rect.Height)
		now.clip, now.hidden, now.disabled = p.childClip(), now.hidden || p.hidden, now.disabled || p.disabled
	} else {
		area, share := t.areaOf(n.root), anchorShares[n.widget.At]
		x, y := area.left+float32(share[0]*(area.width()-rect.Width)), area.top+float32(share[1]*(area.height()-rect.Height))
		now.box, now.clip = boxAt(x+n.widget.Offset[0], y+n.widget.Offset[1], rect.Width, rect.Height), t.settings.screenBox()
	}
	if now.hidden {
		now = placement{hidden: true}
	} else if n.traits&scrolls != 0 {
		if excess := n.kind.contentHeight(n) - float64(rect.Height); excess > 0.5 { // less is rounding
			now.scrollRange, now.scroll = excess, min(max(n.widget.Scroll, 0), excess)
		}
	}
	if now == n.placement {
		return
	}
	if now.hidden != n.hidden || now.disabled != n.disabled || (now.scrollRange > 0) != (n.scrollRange > 0) {
		n.root.focusableValid = false
	}
	showed := n.shows()
	if n.placement = now; n.shows() != showed {
		n.root.chunksValid = false
	}
	n.redraw()
	for _, child := range n.children {
		t.place(child)
	}
}

// hiddenItself reports whether the widget is hidden whatever its ancestors are.
func (n *node) hiddenItself() bool {
	return n.widget.Hidden || n.traits&touchOnly != 0 && !n.tree.settings.touch
}

// shows reports whether any of the widget is on the screen.
func (n *node) shows() bool { return !n.visibleBox().empty() }

// childClip returns the clip of a node's children. In a node that scrolls, that stops short of the top and bottom edges, where its outline is.
func (n *node) childClip() box {
	if n.scrollRange == 0 {
		return n.clip
	}
	return n.clip.intersect(n.box.inset(padding(0, min(outlineWidth, n.flex.Style().Padding.Top))))
}
