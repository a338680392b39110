package script

import (
	"maps"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

const (
	failsKey   = "fails"
	expectStep = "expect"
)

// A stepReader checks a step's value while the script loads, and returns the action that plays the step.
// Its error means that the step is malformed. builtin.go lists the readers by name.
type stepReader func(*loader, yamlform.Node) (action, error)

// An action plays a step. Its error means that the game refused the step, or that an expectation was not met.
type action func() error

// step is one checked item under the key "steps".
type step struct {
	name     yamlform.Node // such as "tick"
	run      action
	mustFail bool
}

func (s step) isExpectation() bool { return s.name.Text() == expectStep }

// readStep reads a mapping of one step's name to its value, which may also have the key "fails".
func (l *loader) readStep(n yamlform.Node) error {
	entries, err := n.Entries()
	if _, notName := n.Name(); notName == nil { // a bare word, as in "- pop"
		entries, err = []yamlform.Entry{{Key: n, Value: n.Null()}}, nil
	}
	if err != nil {
		return yamlform.Within("step", err)
	}
	var s step
	var value yamlform.Node
	for _, e := range entries {
		switch {
		case e.Key.Text() == failsKey:
			if err := l.decoder.Decode(e.Value, &s.mustFail); err != nil {
				return yamlform.Within(failsKey, err)
			}
		case l.stepReaders[e.Key.Text()] == nil:
			return e.Key.Unknown("step", append(slices.Collect(maps.Keys(l.stepReaders)), failsKey))
		case s.name.Given():
			return e.Key.Errorf("%q and %q are in one step; start each with its own dash", s.name.Text(), e.Key.Text())
		default:
			s.name, value = e.Key, e.Value
		}
	}
	if !s.name.Given() {
		return n.Errorf("want a step such as {tick: 1}, got %v", n)
	}
	l.mustFail = s.mustFail
	s.run, err = l.stepReaders[s.name.Text()](l, value)
	l.steps = append(l.steps, s)
	return yamlform.Within(s.name.Text(), err)
}

// withArgs returns a stepReader that decodes the step's value as an A, and passes that to read.
func withArgs[A any](read func(*loader, A) (action, error)) stepReader {
	return func(l *loader, n yamlform.Node) (action, error) {
		var args A
		if err := l.decoder.Decode(n, &args); err != nil {
			return nil, err
		}
		return read(l, args)
	}
}

// withValue checks a node as a value of a type, and returns an action that calls f with that value.
func (l *loader) withValue(n yamlform.Node, t reflect.Type, f func(any) error) (action, error) {
	value, err := l.readValue(n, t)
	return func() error {
		resolved, err := l.entities.resolve(value)
		if err != nil {
			return err
		}
		return f(resolved)
	}, err
}

// withEntity returns an action that calls f with the living entity of a name.
func (p *player) withEntity(name entityName, f func(entity.ID) error) action {
	return func() error {
		id, err := p.entities.living(name)
		if err != nil {
			return err
		}
		return f(id)
	}
}
