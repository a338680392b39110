package script

import (
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/transform"
)

// matrix is a world transform as scripts write it: three rows of four.
type matrix [3][4]float32

// entityExpectation is the part of an expect step that is about an entity.
type entityExpectation struct {
	*expectation
	name     entityName
	alive    bool
	position []float32
	expected []value
	without  []value
}

func (x *expectation) readEntity() (action, error) {
	e := &entityExpectation{expectation: x, alive: true}
	var without []yamlform.Name
	for _, key := range []struct {
		name string
		node yamlform.Node
		into any
	}{
		{"entity", x.Entity.Node, &e.name}, {"alive", x.Alive, &e.alive}, {"position", x.Position, &e.position},
		{"matrix", x.Matrix, new(matrix)}, {"layer", x.Layer, new(float32)}, {"without", x.Without, &without},
		{"parent", x.Parent, new(entity.ID)}, {"uuid", x.UUID, new(uuid.UUID)}, {"components", x.Components, new(yamlform.Node)},
	} {
		if !key.node.Given() {
			continue
		}
		if !e.alive { // "alive" comes before the keys that need it
			return nil, key.node.Errorf("an entity that is not alive has no %s", key.name)
		}
		if err := x.checker.Decode(key.node, key.into); err != nil {
			return nil, yamlform.Within(key.name, err)
		}
	}
	if x.Position.Given() && len(e.position) != 2 && len(e.position) != 3 {
		return nil, x.Position.Errorf("position: want a list of 2 or 3, got %v", x.Position)
	}
	for _, name := range without {
		t, err := catalog.LookUp(x.catalog.Components(), "component", name.Node)
		if err != nil {
			return nil, err
		}
		e.without = append(e.without, value{Name: name.Text(), Node: name.Null(), Type: t})
	}
	var err error
	e.expected, err = x.readComponents(x.Components)
	return e.check, err
}

func (e *entityExpectation) check() error {
	id, err := e.find(e.name)
	if err != nil {
		return err
	}
	w := e.game.World()
	if alive := w.Alive(id); alive != e.alive {
		return e.at(e.Entity.Node, unmet(e.about(fmt.Sprintf("alive: expected %t, actual %t", e.alive, alive))))
	}
	err = e.checkComponents(id)
	compare := func(key string, expected yamlform.Node, actual func() any) {
		if expected.Given() {
			err = errors.Join(err, e.compare(e.about(key), expected, actual()))
		}
	}
	compare("position", e.Position, func() any {
		position := e.global(id).Position()
		return position[:len(e.position)]
	})
	compare("matrix", e.Matrix, func() any {
		m := e.global(id).Matrix()
		return matrix{m.Row(0), m.Row(1), m.Row(2)}
	})
	compare("layer", e.Layer, func() any { return e.global(id).Layer() })
	compare("parent", e.Parent, func() any { return w.Parent(id) })
	compare("uuid", e.UUID, func() any { return w.UUID(id) })
	return err
}

func (e *entityExpectation) about(what string) string {
	return fmt.Sprintf("entity %q: %s", e.name, what)
}

// global prefers the component straight after a tick, so that scripts test the transform systems.
func (e *entityExpectation) global(id entity.ID) transform.GlobalTransform {
	w := e.game.World()
	if gt, has := entity.Value[transform.GlobalTransform](w, id); has && e.afterTick {
		return gt
	}
	gt, _ := transform.Global(w, id)
	return gt
}

func (e *entityExpectation) checkComponents(id entity.ID) (err error) {
	if len(e.expected)+len(e.without) == 0 {
		return nil
	}
	has := e.game.World().Components(id)
	for _, v := range e.expected {
		if i := catalog.IndexOf(has, v.Type); i >= 0 {
			err = errors.Join(err, e.compare(e.about(v.Name), v.Node, has[i]))
		} else {
			err = errors.Join(err, e.at(v.Node, unmet(e.about(v.Name+": expected the component, actual none"))))
		}
	}
	for _, v := range e.without {
		if i := max(catalog.IndexOf(has, v.Type), catalog.IndexOf(has, catalog.OtherVelocity(v.Type))); i >= 0 {
			err = errors.Join(err, e.unmet(e.about(v.Name), v.Node, e.codec.Format(has[i])))
		}
	}
	return err
}
