package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/transform"
)

// lineage is what an entity gets from its own components and its ancestors'.
type lineage struct {
	pass    uint32 // in which it was worked out
	alpha   float32
	setting uint32 // an index in heritage.settings; 0 is the plain world
	// patron is the nearest of them that has a say in the alpha or the setting, and leader the nearest with a YSort.
	patron, leader entity.ID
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

	patrons roster // of the listed nodes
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
	grow.To(&h.known, 0)
	h.known[0] = lineage{pass: h.pass, alpha: 1}
}

// survey works out the patrons' lineages, so that other cores can read them.
func (h *heritage) survey() {
	h.patrons.prune()
	for _, i := range h.patrons.indexes {
		h.of(h.patrons.seats[i].id)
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
		if grow.To(&h.known, id.Index()); h.known[id.Index()].pass == h.pass {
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
		l.alpha, l.patron = l.alpha*unit(o.Alpha()), id
	}
	if v, ok := h.visibility.Value(id); ok {
		if l.patron = id; v.Hidden {
			l.alpha = 0
		}
	}
	if _, ok := h.ySort.Value(id); ok {
		l.leader = id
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
	l.patron, l.setting, h.settings = id, uint32(len(h.settings)), append(h.settings, s)
}
