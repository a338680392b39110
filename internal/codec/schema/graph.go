package schema

import (
	"reflect"
	"unsafe"
)

// target is what a slice, map, pointer or interface refers to.
type target struct {
	at      unsafe.Pointer
	n       int
	elem    *Type // of the n values there; nil for a map
	entries *step // for a map
}

// graph walks what one value can reach, breadth first, so that a long list
// needs no stack. A target is fed once, and stands for its number thereafter.
type graph struct {
	queue   []target
	numbers map[identity]int
}

type identity struct {
	at   unsafe.Pointer
	n    int
	elem *Type
}

func (g *graph) number(t target) int {
	id := identity{t.at, t.n, t.elem}
	number, seen := g.numbers[id]
	if !seen {
		if g.numbers == nil {
			g.numbers = map[identity]int{}
		}
		number = len(g.queue)
		g.numbers[id] = number
		g.queue = append(g.queue, t)
	}
	return number
}

// follow feeds t, at once unless it may be part of a cycle.
// A plain value that nests past MaxDepth may contain itself, so the rest of it is walked as a graph too.
func (h *Hasher) follow(t target, inGraph bool) {
	switch h.tangled = h.tangled || h.depth == MaxDepth; {
	case t.n == 0, h.shallow && h.depth == glanceDepth:
	case (inGraph || h.tangled) && !h.shallow && (t.elem == nil || !t.elem.graph.flat):
		h.Uint64(uint64(h.graph.number(t)))
	default:
		h.depth++
		h.target(t, inGraph)
		h.depth--
	}
}

func (h *Hasher) walkGraph() {
	for i := 0; i < len(h.graph.queue); i++ {
		h.target(h.graph.queue[i], true)
	}
	if h.tangled = false; len(h.graph.queue) > 0 {
		h.graph = graph{}
	}
}

func (h *Hasher) target(t target, inGraph bool) {
	if t.elem != nil {
		h.values(t.elem.plan(inGraph), t.at, uintptr(t.n))
		return
	}
	m := t.at // a map is one pointer
	h.entries(t.entries, reflect.NewAt(t.entries.typ, unsafe.Pointer(&m)).Elem())
}
