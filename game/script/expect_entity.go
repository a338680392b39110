package script

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/transform"
)

// matrix is a world transform as scripts write it: three rows of four.
type matrix [3][4]float32

// readEntityCheck returns the check of an expect step's entity: whether it is alive, its components, its pose and its identity.
func (x *expectation) readEntityCheck() (action, error) {
	if x.Position.Given() && len(x.want.position) != 2 && len(x.want.position) != 3 {
		return nil, x.Position.Errorf("position: want a list of 2 or 3, got %v", x.Position)
	}
	var absent []catalog.Value
	for _, name := range x.want.without {
		t, err := catalog.LookUp(x.catalog.Components(), "component", name.Node)
		if err != nil {
			return nil, err
		}
		absent = append(absent, catalog.Value{Name: name.Text(), Node: name.Null(), Type: t})
	}
	present, err := x.readComponents(x.Components)
	return func() error {
		id, err := x.entities.latest(x.want.entity)
		if err != nil {
			return err
		}
		if alive := x.game.World().Alive(id); alive != x.want.alive {
			return x.unmet(x.Entity.Node, "%s: expected %t, actual %t", x.label("alive"), x.want.alive, alive)
		}
		return errors.Join(x.checkComponents(id, present, absent), x.checkPoseAndIdentity(id))
	}, err
}

// label names a property of the expected entity, for errors.
func (x *expectation) label(property string) string {
	return fmt.Sprintf("entity %q: %s", x.want.entity, property)
}

// checkComponents checks that an entity has the present components with their values, and none of the absent ones.
func (x *expectation) checkComponents(id entity.ID, present, absent []catalog.Value) (err error) {
	if len(present)+len(absent) == 0 {
		return nil
	}
	actual := x.game.World().Components(id)
	for _, v := range present {
		if i := catalog.IndexOf(actual, v.Type); i >= 0 {
			err = errors.Join(err, x.compare(x.label(v.Name), v.Node, actual[i]))
		} else {
			err = errors.Join(err, x.unmet(v.Node, "%s: expected the component, actual none", x.label(v.Name)))
		}
	}
	for _, v := range absent { // the name of either velocity stands for both
		if i := max(catalog.IndexOf(actual, v.Type), catalog.IndexOf(actual, catalog.OtherVelocity(v.Type))); i >= 0 {
			err = errors.Join(err, x.mismatch(x.label(v.Name), v.Node, x.entities.codec.Format(actual[i])))
		}
	}
	return err
}

func (x *expectation) checkPoseAndIdentity(id entity.ID) (err error) {
	compare := func(key string, expected yamlform.Node, actual func() any) {
		if expected.Given() {
			err = errors.Join(err, x.compare(x.label(key), expected, actual()))
		}
	}
	compare("position", x.Position, func() any {
		position := x.globalTransform(id).Position()
		return position[:len(x.want.position)]
	})
	compare("matrix", x.Matrix, func() any {
		m := x.globalTransform(id).Matrix()
		return matrix{m.Row(0), m.Row(1), m.Row(2)}
	})
	compare("layer", x.Layer, func() any { return x.globalTransform(id).Layer() })
	compare("parent", x.Parent, func() any { return x.game.World().Parent(id) })
	compare("uuid", x.UUID, func() any { return x.game.World().UUID(id) })
	return err
}

// globalTransform returns the propagated component straight after a tick, so that scripts test the
// transform systems. At other times that component may be stale, so the value is computed afresh.
func (p *player) globalTransform(id entity.ID) transform.GlobalTransform {
	if gt, has := entity.Value[transform.GlobalTransform](p.game.World(), id); has && p.afterTick {
		return gt
	}
	gt, _ := transform.Global(p.game.World(), id)
	return gt
}
