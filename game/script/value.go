package script

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/internal/yamlform"
)

// value is a checked component, event or other Go value in a script.
type value struct {
	name  string // of a component
	node  yamlform.Node
	typ   reflect.Type
	ready any // nil if it names entities, which have IDs only during play
}

func (p *player) readValue(n yamlform.Node, t reflect.Type) (value, error) {
	before := p.named
	ready, err := p.checker.New(n, t)
	if p.named > before {
		ready = nil
	}
	return value{node: n, typ: t, ready: ready}, err
}

// resolve returns the Go value. The game copies what it keeps of it.
func (p *player) resolve(v value) (any, error) {
	if v.ready != nil {
		return v.ready, nil
	}
	return p.codec.New(v.node, v.typ)
}

func (p *player) resolveAll(values []value) ([]any, error) {
	resolved := make([]any, len(values))
	for i, v := range values {
		var err error
		if resolved[i], err = p.resolve(v); err != nil {
			return nil, err
		}
	}
	return resolved, nil
}

// readComponents reads a mapping from the names of components to their values.
func (p *player) readComponents(n yamlform.Node) ([]value, error) {
	entries, err := n.Entries()
	if err != nil {
		return nil, yamlform.Within("components", err)
	}
	values := make([]value, len(entries))
	for i, e := range entries {
		t, err := lookUp(p.components, "component", e.Key)
		if err != nil {
			return nil, err
		}
		if values[i], err = p.readValue(e.Value, asWritten(t, e.Value)); err != nil {
			if fault, ok := errors.AsType[*yamlform.Error](err); ok {
				fault.Err = fmt.Errorf("%w%s", fault.Err, p.otherDimension(e))
			}
			return nil, yamlform.Within(e.Key.Text(), err)
		}
		values[i].name = e.Key.Text()
		if otherVelocity(t) != nil && slices.ContainsFunc(values[:i], func(v value) bool { return otherVelocity(v.typ) != nil }) {
			return nil, e.Key.Errorf("an entity has Velocity or Velocity3d, not both")
		}
	}
	return values, nil
}

// otherDimension offers a component's 2D or 3D sibling, if the value would do for that.
func (p *player) otherDimension(e yamlform.Entry) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(e.Key.Text(), "2d"), "3d")
	for _, name := range []string{stem, stem + "2d", stem + "3d"} {
		if t := p.components[name]; t != nil {
			if _, err := p.readValue(e.Value, t); err == nil {
				return fmt.Sprintf(" (did you mean %q?)", name)
			}
		}
	}
	return ""
}
