package render

import (
	"fmt"
	"iter"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// followAll lists the components that are drawn. An entity with several draws them in this order.
func (p *painter) followAll() {
	followSprites(p)
	p.boundless = follow[Tilemap](p, &tileDrawer{painter: p})
	follow[Shape](p, shapeDrawer{})
	follow[Text](p, textDrawer{})
}

// drawer draws one kind of component, other than sprites.
type drawer[T any] interface {
	// Bounds is in the entity's space. It is called when the component may have changed.
	Bounds(d *Display, v *T) (Rect, error)
	// Draw is called in each frame for those that may show. It must not keep or change v.
	Draw(pen *Pen, v *T)
}

// kind is how a painter deals with one type of component. Kind i has bit i of node.kinds.
type kind struct {
	// read and pose copy what has changed, or everything.
	read, pose func(all bool)
	has        func(entity.ID) bool
	draw       func(*Pen, entity.ID)
	// adrift returns an error if an entity has the component and no transform.
	adrift func() error
}

const spriteKind = 1

// since returns a loop over what changed, or over everything.
func since[V any](all bool, cache *system.Cache[V], changed iter.Seq[V]) iter.Seq[V] {
	return func(yield func(V) bool) {
		if !all {
			changed(yield)
			return
		}
		changed(func(V) bool { return true }) // so that the next loop does not yield it all again
		cache.Batches()(yield)
	}
}

// followPoses adds a kind, and keeps nodes for the entities that have a T and a transform.
func followPoses[T any](p *painter) (*kind, uint8) {
	k, bit := &kind{}, uint8(1)<<len(p.kinds)
	flat, deep := poser[T, transform.Transform3d](p, bit, 0), poser[T, transform.Transform2d](p, bit, solid)
	k.pose = func(all bool) {
		flat(all)
		deep(all)
	}
	adrift := system.NewCache[struct {
		_ []T
		_ []transform.GlobalTransform `cache:"without"`
	}](p.c)
	k.adrift = func() error {
		if adrift.Len() == 0 {
			return nil
		}
		id := slices.Min(slices.Collect(adrift.IDs()))
		return p.blame(id, fmt.Errorf("%w: its %T needs a Transform2d or a Transform3d", entity.ErrMissing, *new(T)))
	}
	p.kinds = append(p.kinds, k)
	return k, bit
}

// poser returns a kind's pose function for one type of transform: for the entities that lack the other, Without.
func poser[T, Without any](p *painter, bit uint8, space flags) func(all bool) {
	cache := system.NewCache[struct {
		ID     []entity.ID
		Global []transform.GlobalTransform `cache:"read"`
		_      []T
		_      []Without `cache:"without"`
	}](p.c)
	cache.OnEnter(p.jump)
	cache.OnLeave(func(id entity.ID) { p.drop(id, bit) })
	return func(all bool) {
		for b := range cache.Changed() {
			if !all {
				p.poses.add(poseBatch{b.ID, b.Global})
			}
		}
		p.copyPoses()
		for b := range since(all, cache, cache.Rearranged()) {
			for i, id := range b.ID {
				p.recast(id, &b.Global[i], bit, space)
			}
		}
	}
}

// follow adds a kind that a drawer draws, and returns its bit.
func follow[T any](p *painter, d drawer[T]) uint8 {
	k, bit := followPoses[T](p)
	cache := system.NewCache[struct {
		ID    []entity.ID
		Value []T `cache:"read"`
	}](p.c)
	k.has = cache.Has
	k.read = func(all bool) {
		for b := range since(all, cache, cache.Changed()) {
			for i, id := range b.ID {
				r, err := d.Bounds(p.display, &b.Value[i])
				p.judge(id, bit, err)
				p.extend(p.slot(id), reachOf(r))
			}
		}
	}
	values, v := entity.Of[T](p.world), new(T)
	k.draw = func(pen *Pen, id entity.ID) {
		if !p.isBroken(id, bit) {
			*v, _ = values.Value(id)
			d.Draw(pen, v)
		}
	}
	return bit
}

// extend lengthens a node's reach, and has it placed again if it is shelved.
func (p *painter) extend(slot uint32, reach float32) {
	if t := &p.ties[slot]; reach > t.reach {
		if t.reach = reach; p.nodes[slot].flags&listed == 0 && p.nodes[slot].kinds != 0 {
			p.stirred = append(p.stirred, slot)
		}
	}
}
