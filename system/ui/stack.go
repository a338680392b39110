package ui

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/entity"
)

// sceneState is what a scene's interface remembers. Its fields are exported so that saved games include them.
type sceneState struct {
	// Stack has the roots in the order in which they appeared. A later one covers an earlier one, and dialogs cover the rest.
	Stack []stackEntry
	// Focus is the focused widget outside dialogs.
	Focus entity.ID
	// Reveal is the widget that [Focus] was given, until a tick has scrolled it into view.
	Reveal entity.ID
}

type stackEntry struct {
	Root  entity.ID
	Focus entity.ID // the focused widget, if the root is a dialog
}

// modal reports whether the root is a dialog that is open.
func (r *root) modal() bool { return r.widget.Kind == KindDialog && !r.widget.Hidden }

// sortRoots puts the roots in the order of the stack. Those that are not on it yet go on top, in the order of their IDs.
func (t *tree) sortRoots() {
	t.restack = false
	for _, r := range t.roots {
		r.rank = len(t.state.Stack)
	}
	for i, entry := range t.state.Stack {
		if r := t.rootByID(entry.Root); r != nil {
			r.rank = i
		}
	}
	layer := func(r *root) int { return int(boolValue(r.widget.Kind == KindDialog)) }
	slices.SortFunc(t.roots, func(a, b *root) int {
		return cmp.Or(layer(a)-layer(b), a.rank-b.rank, a.id.Index()-b.id.Index())
	})
}

func (t *tree) rootByID(id entity.ID) *root {
	if n := t.nodes[id]; n != nil && n.parent == nil {
		return n.root
	}
	return nil
}

// justSpawned reports whether a widget was spawned in the handler that is still running, and so has no node yet.
func (t *tree) justSpawned(id entity.ID) bool { return t.nodes[id] == nil && t.cache.Has(id) }

// stacked reports whether a root belongs on the stack. A hidden dialog does not, so that it opens on top, with its first focus.
func (r *root) stacked() bool { return r.widget.Kind != KindDialog || r.modal() }

// storeStack brings the stack up to date with the roots. It changes game state, so only a tick may call it.
func (t *tree) storeStack() {
	stack := slices.DeleteFunc(t.state.Stack, func(e stackEntry) bool {
		r := t.rootByID(e.Root)
		return !t.justSpawned(e.Root) && (r == nil || !r.stacked())
	})
	t.restack = len(stack) != len(t.state.Stack)
	for _, r := range t.roots {
		if r.stacked() && r.rank >= len(t.state.Stack) {
			stack, t.restack = append(stack, stackEntry{Root: r.id}), true
		}
	}
	if t.restack {
		t.state.Stack = stack
		t.sortRoots()
	}
}
