package script

import (
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/transform"
)

// The steps that change one entity: spawn, remove, set, unset, attach, register, deregister and transfer.

func readSpawn(l *loader, n yamlform.Node) (action, error) {
	e, err := l.readEntity(n)
	if err != nil {
		return nil, err
	}
	if e.Name.Given() { // a name may be used again once its entity is gone
		e.named = l.entities.declareIfNew(e.Name.Text(), false)
	}
	return func() error { return l.spawner.spawn(e) }, nil
}

func readRemove(l *loader, name entityName) (action, error) {
	return l.withEntity(name, l.game.RemoveEntity), nil
}

type setArgs struct {
	Entity     entityName    `key:"required"`
	Components yamlform.Node `key:"required"`
}

// readSet reads a step that inserts components. To a script Velocity and Velocity3d are one component, so either replaces the other.
func readSet(l *loader, args setArgs) (action, error) {
	values, err := l.readComponents(args.Components)
	return l.withEntity(args.Entity, func(id entity.ID) error {
		if err := l.entities.insert(id, values); err != nil {
			return err
		}
		for _, v := range values {
			if held := heldType(l.game.World(), id, v.Type); held != v.Type {
				return removeComponent(l.game.World(), id, held)
			}
		}
		return nil
	}), err
}

type unsetArgs struct {
	Entity    entityName    `key:"required"`
	Component yamlform.Name `key:"required"`
}

// readUnset reads a step that removes a component. The name of either velocity removes the one that the entity has.
func readUnset(l *loader, args unsetArgs) (action, error) {
	t, err := catalog.LookUp(l.catalog.Components(), "component", args.Component.Node)
	remove := func(id entity.ID) error { return removeComponent(l.game.World(), id, heldType(l.game.World(), id, t)) }
	return l.withEntity(args.Entity, remove), err
}

// heldType returns t, unless t is one of the two velocity types and the entity has the other. It then returns the other.
func heldType(w *entity.World, id entity.ID, t reflect.Type) reflect.Type {
	if other := catalog.OtherVelocity(t); other != nil && catalog.IndexOf(w.Components(id), other) >= 0 {
		return other
	}
	return t
}

func removeComponent(world *entity.World, id entity.ID, t reflect.Type) error {
	w := (*ecs.World)(world)
	return w.RemoveComponent(w.Registry().InfoOf(t), id)
}

type attachArgs struct {
	Entity entityName    `key:"required"`
	Parent *entityName   // nil detaches the entity
	Keep   yamlform.Name // which pose stays the same: "local", the default, or "world"
}

func readAttach(l *loader, args attachArgs) (_ action, err error) {
	attach := (*entity.World).SetParent
	if args.Keep.Given() {
		byPose := map[string]func(*entity.World, entity.ID, entity.ID) error{"local": attach, "world": transform.Reparent}
		attach, err = catalog.LookUp(byPose, "pose to keep", args.Keep.Node)
	}
	return l.withEntity(args.Entity, func(child entity.ID) error {
		if args.Parent == nil {
			return attach(l.game.World(), child, 0)
		}
		return l.withEntity(*args.Parent, func(parent entity.ID) error { return attach(l.game.World(), child, parent) })()
	}), err
}

type registrationArgs struct {
	Scene  sceneName     `key:"required"`
	System yamlform.Name `key:"required"`
	Entity entityName    `key:"required"`
}

// registrationStep returns the reader of the register or the deregister step, given the game's method for it.
func registrationStep(method func(g *game.Game, sceneID, systemName string, id entity.ID) error) stepReader {
	return withArgs(func(l *loader, args registrationArgs) (action, error) {
		run := func(id entity.ID) error { return method(l.game, string(args.Scene), args.System.Text(), id) }
		return l.withEntity(args.Entity, run), l.checkSystem(args.Scene, args.System)
	})
}

type transferArgs struct {
	Entity   entityName `key:"required"`
	From, To sceneName  `key:"required"`
}

func readTransfer(l *loader, args transferArgs) (action, error) {
	return l.withEntity(args.Entity, func(id entity.ID) error { return l.game.Transfer(id, string(args.From), string(args.To)) }), nil
}
