package script

import (
	"reflect"

	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

type value = catalog.Value

func (p *player) readValue(n yamlform.Node, t reflect.Type) (value, error) {
	before := p.namesMet
	ready, err := p.checker.New(n, t)
	if p.namesMet > before {
		ready = nil
	}
	return value{Node: n, Type: t, Ready: ready}, err
}

// resolve returns the Go value. The game copies what it keeps of it.
func (p *player) resolve(v value) (any, error) {
	if v.Ready != nil {
		return v.Ready, nil
	}
	return p.codec.New(v.Node, v.Type)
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

func (p *player) readComponents(n yamlform.Node) ([]value, error) {
	return p.catalog.ReadComponents(n, p.readValue)
}
