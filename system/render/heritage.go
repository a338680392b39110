package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform"
)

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

	parents []entity.ID // of the listed nodes, and of some that were
	noted   []entity.ID // by index: those among parents
	plain   bool        // none of them changes how its children look
	sorts   bool        // some of them give their children a place by Y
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

// note adds an entity to those that survey looks at.
func (h *heritage) note(parent entity.ID) {
	if h.noted = reaching(h.noted, parent.Index()); h.noted[parent.Index()] != parent {
		h.noted[parent.Index()], h.parents = parent, append(h.parents, parent)
	}
}

func (h *heritage) forgetParents() {
	for _, id := range h.parents {
		h.noted[id.Index()] = 0
	}
	h.parents = h.parents[:0]
}

// survey works out the parents' lineages in about the order of storage, which is much quicker than in that of drawing.
func (h *heritage) survey() {
	h.plain, h.sorts = true, false
	for _, id := range h.parents {
		if h.world.Alive(id) {
			l := h.of(id)
			h.plain, h.sorts = h.plain && l.alpha == 1 && l.setting == 0, h.sorts || l.row != 0
		}
	}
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
		l.row, l.group = rowOf(g.Position2d()[1]+s.Offset), transform.Serial(h.world, id)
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
