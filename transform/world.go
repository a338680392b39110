package transform

import (
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/forest"
	"github.com/diorama/diorama/internal/store"
)

var _ = forest.Ignore(Ignore{}) // the layouts must agree

// Passes brings the [GlobalTransform] components of one world up to date. Every
// game runs them; to read a pose mid-tick, use [Global].
//
// A pass does nothing if the running handler has obtained a transform for
// writing or changed the structure, since the handler could yet write more.
type Passes struct{ forest *forest.Forest }

// PassesOf returns a world's passes. The first call, which a game makes, must
// come before the world has any entity.
func PassesOf(w *entity.World) Passes { return Passes{forestOf(w)} }

// Flat updates the entities that have never been in a hierarchy.
func (p Passes) Flat() { p.forest.Flat() }

// Trees updates all the others.
func (p Passes) Trees() { p.forest.Trees() }

func forestOf(w *entity.World) *forest.Forest {
	s := (*store.World)(w)
	if f, ok := s.Follower().(*forest.Forest); ok {
		return f
	}
	return forest.New(s, forest.Kinds{
		Plane:  s.KindOf(reflect.TypeFor[Transform2d]()),
		Space:  s.KindOf(reflect.TypeFor[Transform3d]()),
		Global: s.KindOf(reflect.TypeFor[GlobalTransform]()),
		Layer:  s.KindOf(reflect.TypeFor[DrawLayer]()),
		Ignore: s.KindOf(reflect.TypeFor[Ignore]()),
	})
}

// Global returns an entity's world transform as of this moment, or false if the
// entity is dead. One with no transform has its parent's. While any transform
// waits to be propagated, the cost grows with the entity's depth.
func Global(w *entity.World, id entity.ID) (GlobalTransform, bool) {
	if !w.Alive(id) {
		return GlobalTransform{}, false
	}
	return GlobalTransform(forestOf(w).Global(store.ID(id))), true
}

// Serial numbers entities in the order in which they got a transform, which for
// most is the order of creation. It breaks ties in a way that removals and
// structural changes do not disturb, as drawing needs. It is 0 for an entity
// with no transform, and for one that gained its first in the running handler.
func Serial(w *entity.World, id entity.ID) uint64 { return (*store.World)(w).Serial(store.ID(id)) }
