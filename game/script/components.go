package script

import (
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/ecs"
)

func readSet(p *player, n yamlform.Node) (action, error) {
	var arg struct {
		Entity     entityName    `key:"required"`
		Components yamlform.Node `key:"required"`
	}
	if err := p.checker.Decode(n, &arg); err != nil {
		return nil, err
	}
	values, err := p.readComponents(arg.Components)
	return p.withEntity(arg.Entity, func(id entity.ID) error {
		if err := p.insert(id, values); err != nil {
			return err
		}
		for _, v := range values {
			if other := catalog.OtherVelocity(v.Type); p.has(id, other) {
				return p.removeType(id, other)
			}
		}
		return nil
	}), err
}

func (p *player) has(id entity.ID, t reflect.Type) bool {
	return t != nil && catalog.IndexOf(p.game.World().Components(id), t) >= 0
}

func (p *player) removeType(id entity.ID, t reflect.Type) error {
	w := (*ecs.World)(p.game.World())
	return w.RemoveComponent(w.Registry().InfoOf(t), id)
}

func readUnset(p *player, n yamlform.Node) (action, error) {
	var arg struct {
		Entity    entityName    `key:"required"`
		Component yamlform.Name `key:"required"`
	}
	if err := p.checker.Decode(n, &arg); err != nil {
		return nil, err
	}
	t, err := catalog.LookUp(p.catalog.Components(), "component", arg.Component.Node)
	return p.withEntity(arg.Entity, func(id entity.ID) error {
		if other := catalog.OtherVelocity(t); p.has(id, other) {
			return p.removeType(id, other)
		}
		return p.removeType(id, t)
	}), err
}
