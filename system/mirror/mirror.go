// Package mirror keeps a component in step with objects that live outside the world,
// such as the bodies of a physics library or the nodes of a user interface.
//
// The component stays plain, packed data for every other system. One system calls [New]
// in its Setup, and each tick its [Mirror] copies the values that changed to their
// objects, lets the other side run, and copies back what that changed.
//
// # Snapshots
//
// The objects are not part of a game's state. A restore destroys them all and makes
// them anew from the components, so keep in components whatever must survive one.
// The game then has the same future only if the objects held nothing more.
package mirror

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
)

// ErrBridge means that a [Bridge] lacks Create, or has neither Push nor Pull.
var ErrBridge = errors.New("incomplete bridge")

// Bridge says how to mirror components of type T to objects of type O. It covers
// the system's entities that have a T and a D, the component that describes the object.
type Bridge[D any, T comparable, O any] struct {
	// Create makes the object of an entity that arrives, already showing value. Its error fails the game.
	Create func(id entity.ID, description D, value T) (O, error)
	// Destroy, if set, disposes of the object of an entity that leaves or is removed.
	Destroy func(O)
	// Push, if set, gives an object its component's value, whenever that differs from the last one pushed or pulled.
	Push func(O, T)
	// Step, if set, runs the other side for a tick of delta seconds, between Push and Pull.
	Step func(delta float32)
	// Pull, if set, returns value with whatever the object has changed in it. It is called for every object on every tick.
	// If several running scenes mirror an entity with bridges of one type, only the first pulls it, and the others follow through Push.
	Pull func(object O, value T) T
}

// Mirror holds the objects of one system's entities.
type Mirror[D any, T comparable, O any] struct {
	bridge   Bridge[D, T, O]
	c        *system.Context
	cache    *once.Cache[mirrorView[D, T, O]]
	values   entity.Access[T]
	bindings bindingSet[T, O]
}

// mirrorView is the type of a mirror's cache. Package once tells systems apart by that type, so it has the
// otherwise unused parameter O: mirrors to different kinds of object must each pull.
type mirrorView[D, T, O any] struct {
	ID    []entity.ID
	Value []T `cache:"read"`
	_     []D
}

// New gives a system a mirror. Call it in Setup, which fails if the bridge is incomplete.
//
// A bridge with Step or Pull runs in the Move phase. One that only pushes runs in
// React, so it sees the tick's movement and may mirror GlobalTransform. [system.In]
// changes that, whether it is given here or as the system is added.
func New[D any, T comparable, O any](c *system.Context, b Bridge[D, T, O], opts ...system.Option) *Mirror[D, T, O] {
	m := &Mirror[D, T, O]{bridge: b, c: c, cache: once.NewCache[mirrorView[D, T, O]](c), values: entity.Of[T](c.World())}
	if b.Create == nil || b.Push == nil && b.Pull == nil {
		c.Fail(fmt.Errorf("%w: it needs Create, and Push or Pull", ErrBridge))
		return m
	}
	phase := system.React
	if b.Step != nil || b.Pull != nil {
		phase = system.Move
	}
	m.cache.All.OnEnter(m.create)
	m.cache.All.OnLeave(m.destroy)
	system.On(c, m.tick, append([]system.Option{system.In(c.PhaseOr(phase))}, opts...)...)
	system.On(c, m.rebuild)
	return m
}

// Object returns an entity's object. A new entity has one once the handler that made it has returned.
func (m *Mirror[D, T, O]) Object(id entity.ID) (object O, ok bool) {
	if b := m.bindings.find(id); b != nil {
		return b.object, true
	}
	return object, false
}

func (m *Mirror[D, T, O]) create(id entity.ID) {
	description, _ := entity.Value[D](m.c.World(), id)
	value, _ := m.values.Value(id)
	object, err := m.bridge.Create(id, description, value)
	if err != nil {
		m.c.Fail(fmt.Errorf("mirroring %s: %w", m.c.World().Describe(id), err))
		return
	}
	m.bindings.add(binding[T, O]{id, value, object})
}

func (m *Mirror[D, T, O]) destroy(id entity.ID) {
	if b, had := m.bindings.remove(id); had && m.bridge.Destroy != nil {
		m.bridge.Destroy(b.object)
	}
}

// rebuild replaces every object after a restore, since the objects are not part of the snapshot.
// In a rollback, objects that only follow their entities are kept, unless the entity's spawn or removal is undone.
func (m *Mirror[D, T, O]) rebuild(e system.Restored) {
	keep := e.Rollback && m.bridge.Step == nil && m.bridge.Pull == nil
	for i := len(m.bindings.dense) - 1; i >= 0; i-- {
		if keep {
			if id := m.bindings.dense[i].id; !m.cache.All.Has(id) {
				m.destroy(id)
			}
		} else if b := m.bindings.pop(); m.bridge.Destroy != nil {
			m.bridge.Destroy(b.object)
		}
	}
	for id := range m.cache.All.IDs() {
		if m.bindings.find(id) == nil {
			m.create(id)
		}
	}
}

func (m *Mirror[D, T, O]) tick(e system.Computation) {
	if m.bridge.Push != nil {
		for batch := range m.cache.All.Changed() {
			m.push(batch.ID, batch.Value)
		}
	}
	if m.bridge.Step != nil {
		m.bridge.Step(e.Delta)
	}
	if m.bridge.Pull != nil && m.cache.Begin(e.Tick) {
		for batch := range m.cache.All.Batches() {
			if !m.cache.AlreadyAdvanced(batch.ID) {
				m.pull(batch.ID, batch.Value)
			}
		}
	}
}

// push calls Push for the values that differ from what their objects have. Changed may yield entities that were not written.
func (m *Mirror[D, T, O]) push(ids []entity.ID, values []T) {
	for i, id := range ids {
		if b := m.bindings.find(id); b != nil && b.synced != values[i] {
			b.synced = values[i]
			m.bridge.Push(b.object, values[i])
		}
	}
}

// pull writes only the values that differ, so that the components of objects at rest do not count as changed.
func (m *Mirror[D, T, O]) pull(ids []entity.ID, values []T) {
	for i, id := range ids {
		b := m.bindings.find(id)
		if b == nil {
			continue
		}
		if m.bridge.Push != nil && b.synced != values[i] {
			continue // a handler wrote it during Step, and it has yet to be pushed
		}
		if value := m.bridge.Pull(b.object, values[i]); value != values[i] {
			if p := m.values.Get(id); p != nil {
				*p, b.synced = value, value
			}
		}
	}
}
