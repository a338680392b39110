package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform"
)

// YSort is a component that orders an entity within its layer by its Y in the
// world: the lower is drawn over the higher, and both over those with no YSort.
// Descendants that have none of their own go with it, as one.
type YSort struct {
	// Offset is added to the Y, as from a character's centre to its feet.
	Offset float32
}

// ScreenAnchor is a component that fixes an entity and its descendants to the
// screen. Their world poses are then in logical pixels from a point of the view, with Y up.
type ScreenAnchor struct {
	// At is measured from the centre in widths and heights: (-0.5, 0.5) is the top left corner.
	At mgl32.Vec2
}

// Parallax is a component that makes an entity and its descendants scroll at
// another rate than the world. Along a hierarchy the factors multiply.
type Parallax struct {
	// Factor is 1 to scroll with the world, less for what is far off, and 0 not to scroll.
	Factor mgl32.Vec2
	// Origin is the position of the camera at which they are drawn where they really are.
	Origin mgl32.Vec2
}

// lineage is what an entity gets from its own components and its ancestors'.
type lineage struct {
	pass    uint32 // in which it was worked out
	alpha   float32
	setting uint32 // an index in heritage.settings; 0 is the plain world
	row     uint32 // the key of its YSort, or 0
	group   uint64 // the serial of the entity with that YSort
}

// setting is a way other than the camera's from the world to the screen.
type setting struct {
	anchored bool
	at       mgl32.Vec2
	Parallax
}

// heritage works out lineages from the world, since an ancestor need not be in any of the system's caches.
type heritage struct {
	world      *entity.World
	global     entity.Access[transform.GlobalTransform]
	opacity    entity.Access[Opacity]
	visibility entity.Access[Visibility]
	ySort      entity.Access[YSort]
	anchor     entity.Access[ScreenAnchor]
	parallax   entity.Access[Parallax]

	pass     uint32
	known    []lineage // by index
	settings []setting
	path     []entity.ID
}

func newHeritage(w *entity.World) heritage {
	return heritage{
		world: w, global: entity.Of[transform.GlobalTransform](w),
		opacity: entity.Of[Opacity](w), visibility: entity.Of[Visibility](w),
		ySort: entity.Of[YSort](w), anchor: entity.Of[ScreenAnchor](w), parallax: entity.Of[Parallax](w),
		settings: []setting{{Parallax: Parallax{Factor: mgl32.Vec2{1, 1}}}},
	}
}

// forget starts a pass in which the world does not change.
func (h *heritage) forget() {
	h.pass++
	h.settings = h.settings[:1]
	h.known = reaching(h.known, 0)
	h.known[0] = lineage{pass: h.pass, alpha: 1}
}

// of returns the lineage of an entity, or of none. It is good until the next call.
func (h *heritage) of(id entity.ID) *lineage {
	if i := id.Index(); i < len(h.known) && h.known[i].pass == h.pass {
		return &h.known[i]
	}
	return h.trace(id)
}

func (h *heritage) trace(id entity.ID) *lineage {
	path := h.path[:0]
	for ; ; id = h.world.Parent(id) {
		if h.known = reaching(h.known, id.Index()); h.known[id.Index()].pass == h.pass {
			break
		}
		path = append(path, id)
	}
	l := &h.known[id.Index()]
	for i := len(path) - 1; i >= 0; i-- {
		below := &h.known[path[i].Index()]
		*below = *l
		h.apply(below, path[i])
		l = below
	}
	h.path = path
	return l
}

// apply adds an entity's own components to what it inherits.
func (h *heritage) apply(l *lineage, id entity.ID) {
	if o, ok := h.opacity.Value(id); ok {
		l.alpha *= unit(o.Alpha())
	}
	if v, _ := h.visibility.Value(id); v.Hidden {
		l.alpha = 0
	}
	if s, ok := h.ySort.Value(id); ok {
		g, _ := h.global.Value(id)
		l.row, l.group = max(1, ordered(-(g.Position2d()[1]+s.Offset))), transform.Serial(h.world, id)
	}
	a, anchored := h.anchor.Value(id)
	p, scrolls := h.parallax.Value(id)
	if !anchored && !scrolls {
		return
	}
	s := h.settings[l.setting]
	if anchored {
		s.anchored, s.at = true, a.At
	} else {
		s.Parallax = Parallax{mgl32.Vec2{s.Factor[0] * p.Factor[0], s.Factor[1] * p.Factor[1]}, p.Origin}
	}
	l.setting, h.settings = uint32(len(h.settings)), append(h.settings, s)
}

// reaching lengthens a slice with zeros, if need be, so that it has an element i.
func reaching[T any](s []T, i int) []T {
	if i < len(s) {
		return s
	}
	return append(s, make([]T, i+1-len(s))...)
}
