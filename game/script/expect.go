package script

import (
	"errors"
	"fmt"
	"image/color"
	"reflect"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/transform"
)

// expectKeys is an expect step as it is written. The keys stay nodes, so that an unmet expectation can quote their text and line.
type expectKeys struct {
	Active   yamlform.Node
	Event    yamlform.Name
	Count    yamlform.Node
	AtLeast  yamlform.Node
	With     yamlform.Node
	Scene    yamlform.Node
	Resource yamlform.Name
	Value    yamlform.Node
	Entity   yamlform.Name
	Pixel    yamlform.Node
	Color    yamlform.Node
	Widget   yamlform.Node
	Shows    yamlform.Node
	Within   yamlform.Node

	Alive, Position, Matrix, Layer, Components, Without, Parent, UUID yamlform.Node
}

// expectation is one expect step. It has a check for each subject that it names:
// the active scenes, an event, a number of entities (expect_count.go), a resource, a pixel (display.go), a widget (step_widget.go) or an entity.
type expectation struct {
	*loader
	expectKeys
	tolerance float64
	want      struct { // the decoded values of the keys
		active   []sceneName
		count    int64
		with     []yamlform.Name
		scene    sceneName
		pixel    [2]int
		color    color.NRGBA
		widget   string
		entity   entityName
		alive    bool
		position []float32
		without  []yamlform.Name
	}
}

// subject is one thing that an expect step can check, such as an event or an entity, with the keys that belong to it.
type subject struct {
	keys []expectKey            // the first names the subject, and the others say what is expected of it
	read func() (action, error) // returns the check, once the keys have been decoded
}

type expectKey struct {
	name string
	node yamlform.Node
	into any // where to decode the node
}

func (x *expectation) subjects() []subject {
	want := &x.want
	later := new(yamlform.Node) // accepts any node, which the subject's read function then checks
	countName, countNode := x.countKey()
	count := expectKey{countName, countNode, &want.count}
	counted := subject{[]expectKey{{"event", x.Event.Node, later}, count}, x.readEventCount}
	if x.With.Given() || x.Scene.Given() {
		counted = subject{[]expectKey{{"with", x.With, &want.with}, count, {"scene", x.Scene, &want.scene}}, x.readEntityCount}
	}
	return []subject{
		{[]expectKey{{"active", x.Active, &want.active}}, x.readActive},
		counted,
		{[]expectKey{{"resource", x.Resource.Node, later}, {"value", x.Value, later}}, x.readResource},
		{[]expectKey{{"pixel", x.Pixel, &want.pixel}, {"color", x.Color, &want.color}}, x.readPixel},
		{[]expectKey{{"widget", x.Widget, &want.widget}, {"shows", x.Shows, later}}, x.readWidgetCheck},
		// The keys decoded into a new value are only validated here. Their nodes are compared with the entity later.
		{[]expectKey{
			{"entity", x.Entity.Node, &want.entity}, {"alive", x.Alive, &want.alive}, {"position", x.Position, &want.position},
			{"matrix", x.Matrix, new(matrix)}, {"layer", x.Layer, new(float32)}, {"components", x.Components, later},
			{"without", x.Without, &want.without}, {"parent", x.Parent, new(entity.ID)}, {"uuid", x.UUID, new(uuid.UUID)},
		}, x.readEntityCheck},
	}
}

func readExpect(l *loader, n yamlform.Node) (action, error) {
	x := &expectation{loader: l, tolerance: yamlform.DefaultWithin}
	x.want.alive = true
	if err := l.decoder.Decode(n, &x.expectKeys); err != nil {
		return nil, err
	}
	if w := x.Within; w.Given() && (l.decoder.Decode(w, &x.tolerance) != nil || x.tolerance < 0) {
		return nil, w.Errorf("within: want a finite number that is not negative, got %v", w)
	}
	var checks []action
	for _, s := range x.subjects() {
		if check, err := x.readSubject(s); err != nil {
			return nil, err
		} else if check != nil {
			checks = append(checks, check)
		}
	}
	if checks == nil {
		return nil, n.Errorf("nothing is expected: add active, event, with, resource, pixel, widget or entity")
	}
	return func() (err error) {
		for _, check := range checks {
			err = errors.Join(err, check())
		}
		return err
	}, nil
}

// readSubject decodes a subject's keys and returns its check, or nil if the step has none of those keys.
func (x *expectation) readSubject(s subject) (action, error) {
	first, others := s.keys[0], s.keys[1:]
	given := slices.DeleteFunc(slices.Clone(s.keys), func(k expectKey) bool { return !k.node.Given() })
	switch {
	case len(given) == 0:
		return nil, nil
	case !first.node.Given():
		return nil, given[0].node.Errorf("%q needs the key %q beside it", given[0].name, first.name)
	case len(given) == 1 && len(others) > 0:
		var names []string
		for _, k := range others {
			names = append(names, k.name)
		}
		return nil, first.node.Errorf("nothing is expected of the %s: add %s", first.name, strings.Join(names, " or "))
	}
	for _, k := range given {
		if !x.want.alive { // an earlier key said "alive: false"; the entity is the last subject, so k is one of its keys
			return nil, k.node.Errorf("an entity that is not alive has no %s", k.name)
		}
		if err := x.decoder.Decode(k.node, k.into); err != nil {
			return nil, yamlform.Within(k.name, err)
		}
	}
	return s.read()
}

// mismatch returns the error for an actual value that is not as a node says.
func (x *expectation) mismatch(what string, expected yamlform.Node, actual any) error {
	return x.unmet(expected, "%s: expected %v, actual %v", what, expected, actual)
}

// compare checks a Go value against the node that describes it, and reports each field that differs.
func (x *expectation) compare(what string, expected yamlform.Node, actual any) error {
	differences, err := x.entities.codec.Diff(what, expected, actual, x.tolerance)
	for _, d := range differences[:min(len(differences), maxErrors)] {
		err = errors.Join(err, x.mismatch(d.Path, d.Expected, d.Actual))
	}
	return err
}

func (x *expectation) readActive() (action, error) {
	slices.Sort(x.want.active)
	return func() error {
		active := x.game.ActiveScenes()
		if slices.EqualFunc(x.want.active, slices.Sorted(slices.Values(active)), func(w sceneName, a string) bool { return string(w) == a }) {
			return nil
		}
		return x.mismatch("active scenes", x.Active, "["+strings.Join(active, ", ")+"]")
	}, nil
}

func (x *expectation) readResource() (action, error) {
	t, err := catalog.LookUp(x.resources, "resource", x.Resource.Node)
	if err != nil {
		return nil, err
	}
	_, err = x.readValue(x.Value, t)
	return func() error {
		w := (*ecs.World)(x.game.World())
		actual := reflect.NewAt(t, w.Resources().Get(w.Dispatcher(), t)).Elem()
		return x.compare("resource "+x.Resource.Text(), x.Value, actual.Interface())
	}, yamlform.Within(x.Resource.Text(), err)
}

// matrix is a world transform as scripts write it: three rows of four.
type matrix [3][4]float32

// readEntityCheck returns the check of an expect step's entity: whether it is alive, its components, its pose and its identity.
func (x *expectation) readEntityCheck() (action, error) {
	if x.Position.Given() && len(x.want.position) != 2 && len(x.want.position) != 3 {
		return nil, x.Position.Errorf("position: want a list of 2 or 3, got %v", x.Position)
	}
	absent, err := x.lookUpComponents(x.want.without)
	if err != nil {
		return nil, err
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

// lookUpComponents finds the types of a list of component names. The results have no values.
func (x *expectation) lookUpComponents(names []yamlform.Name) (components []catalog.Value, err error) {
	for _, name := range names {
		t, err := catalog.LookUp(x.catalog.Components(), "component", name.Node)
		if err != nil {
			return nil, err
		}
		components = append(components, catalog.Value{Name: name.Text(), Node: name.Null(), Type: t})
	}
	return components, nil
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
