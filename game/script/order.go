package script

import (
	"maps"
	"slices"
	"strings"

	"github.com/diorama/diorama/internal/codec/yamlform"
)

// orderListed puts parents before their children, and otherwise keeps the order of the file.
func (p *player) orderListed() error {
	for _, e := range p.listed {
		if e.Parent == "" {
			continue
		}
		if e.parent = p.entities[string(e.Parent)].listed; e.parent == nil {
			return e.node.Errorf("the parent %q is spawned later, so it cannot have a listed child", e.Parent)
		}
	}
	ordered := make([]*entitySpec, 0, len(p.listed))
	var path []*entitySpec
	for _, e := range p.listed {
		for path = path[:0]; e != nil && !e.placed; e = e.parent {
			if e.onPath {
				return cycleError(path[slices.Index(path, e):])
			}
			e.onPath, path = true, append(path, e)
		}
		for _, e := range slices.Backward(path) {
			e.placed, ordered = true, append(ordered, e)
			e.inheritEntries()
			if e.Scene != "" {
				owner := p.scenes[string(e.Scene)]
				owner.listed = append(owner.listed, e)
			}
		}
	}
	p.listed = ordered
	return nil
}

func (e *entitySpec) inheritEntries() {
	if e.parent != nil {
		e.entered = e.parent.entered
	}
	if len(e.Enter) > 0 {
		inherited := e.entered
		e.entered = map[sceneName]bool{}
		maps.Copy(e.entered, inherited)
	}
	for _, id := range e.Enter {
		e.entered[id] = true
	}
}

func cycleError(cycle []*entitySpec) error {
	names := []string{cycle[0].Name.Text()}
	for _, e := range cycle {
		names = append(names, string(e.Parent))
	}
	return cycle[0].node.Errorf("parent cycle: %s", yamlform.Clip(strings.Join(names, " → ")))
}
