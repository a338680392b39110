package script

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/ecs"
)

// expectKeys is an expectation as it is written.
type expectKeys struct {
	Active   yamlform.Node
	Event    yamlform.Name
	Count    yamlform.Node
	Resource yamlform.Name
	Value    yamlform.Node
	Entity   yamlform.Name
	Pixel    yamlform.Node
	Color    yamlform.Node
	Within   yamlform.Node

	Alive, Position, Matrix, Layer, Components, Without, Parent, UUID yamlform.Node
}

// expectation is one expect step.
type expectation struct {
	*player
	expectKeys
	within float64
}

// subject is something to have expectations of: its key, and those that go with it.
type subject struct {
	key   string
	node  yamlform.Node
	parts []part
	read  func() (action, error)
}

type part struct {
	key  string
	node yamlform.Node
}

func (x *expectation) subjects() []subject {
	return []subject{
		{"active", x.Active, nil, x.readActive},
		{"event", x.Event.Node, []part{{"count", x.Count}}, x.readCount},
		{"resource", x.Resource.Node, []part{{"value", x.Value}}, x.readResource},
		{"pixel", x.Pixel, []part{{"color", x.Color}}, x.readPixel},
		{"entity", x.Entity.Node, []part{
			{"alive", x.Alive}, {"position", x.Position}, {"matrix", x.Matrix}, {"layer", x.Layer},
			{"components", x.Components}, {"without", x.Without}, {"parent", x.Parent}, {"uuid", x.UUID},
		}, x.readEntity},
	}
}

// check refuses a subject with nothing expected of it, and the reverse.
func (s subject) check() error {
	given := slices.IndexFunc(s.parts, func(p part) bool { return p.node.Given() })
	switch {
	case !s.node.Given() && given >= 0:
		return s.parts[given].node.Errorf("%q needs the key %q beside it", s.parts[given].key, s.key)
	case s.node.Given() && given < 0 && s.parts != nil:
		var keys []string
		for _, p := range s.parts {
			keys = append(keys, p.key)
		}
		return s.node.Errorf("nothing is expected of the %s: add %s", s.key, strings.Join(keys, " or "))
	}
	return nil
}

func readExpect(p *player, n yamlform.Node) (action, error) {
	x := &expectation{player: p, within: yamlform.DefaultWithin}
	if err := p.checker.Decode(n, &x.expectKeys); err != nil {
		return nil, err
	}
	if w := x.Within; w.Given() && (p.checker.Decode(w, &x.within) != nil || x.within < 0) {
		return nil, w.Errorf("within: want a finite number that is not negative, got %v", w)
	}
	var checks []action
	for _, s := range x.subjects() {
		if err := s.check(); err != nil {
			return nil, err
		}
		if s.node.Given() {
			check, err := s.read()
			if err != nil {
				return nil, err
			}
			checks = append(checks, check)
		}
	}
	if checks == nil {
		return nil, n.Errorf("nothing is expected: add active, event, resource, pixel or entity")
	}
	return func() (err error) {
		for _, check := range checks {
			err = errors.Join(err, check())
		}
		return err
	}, nil
}

// unmet is the error of an expectation that does not hold.
type unmet string

func (u unmet) Error() string { return string(u) }
func (unmet) Unwrap() error   { return ErrUnmet }

func (x *expectation) unmet(what string, expected yamlform.Node, actual string) error {
	return x.at(expected, unmet(fmt.Sprintf("%s: expected %v, actual %s", what, expected, actual)))
}

// compare checks a Go value against the node that describes it.
func (x *expectation) compare(what string, expected yamlform.Node, actual any) error {
	differences, err := x.codec.Diff(what, expected, actual, x.within)
	for _, d := range differences[:min(len(differences), maxFaults)] {
		err = errors.Join(err, x.unmet(d.Path, d.Expected, d.Actual))
	}
	return err
}

func (x *expectation) readActive() (action, error) {
	var want []sceneName
	err := x.checker.Decode(x.Active, &want)
	slices.Sort(want)
	return func() error {
		active := x.game.ActiveScenes()
		if slices.EqualFunc(want, slices.Sorted(slices.Values(active)), func(w sceneName, a string) bool { return string(w) == a }) {
			return nil
		}
		return x.unmet("active scenes", x.Active, "["+strings.Join(active, ", ")+"]")
	}, yamlform.Within("active", err)
}

func (x *expectation) readCount() (action, error) {
	var want int64
	if err := x.checker.Decode(x.Count, &want); err != nil {
		return nil, yamlform.Within("count", err)
	}
	if want < 0 {
		return nil, x.Count.Errorf("count: want a whole number that is not negative, got %v", x.Count)
	}
	if t, refusal, err := x.readEvent(x.Event); t == nil {
		return refusal, err
	}
	count := x.counts.watch(x.Event.Text())
	return func() error {
		if got := count(); got != want {
			return x.unmet(fmt.Sprintf("event %q: count", x.Event.Text()), x.Count, fmt.Sprint(got))
		}
		return nil
	}, nil
}

func (x *expectation) readResource() (action, error) {
	t, err := catalog.LookUp(x.resources, "resource", x.Resource.Node)
	if err != nil {
		return nil, err
	}
	_, err = x.readValue(x.Value, t)
	return func() error {
		actual := reflect.NewAt(t, (*ecs.World)(x.game.World()).Resource(t)).Elem()
		return x.compare("resource "+x.Resource.Text(), x.Value, actual.Interface())
	}, yamlform.Within(x.Resource.Text(), err)
}
