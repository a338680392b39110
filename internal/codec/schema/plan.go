package schema

import "reflect"

// plan says how to hash a value: its parts in memory order.
type plan struct {
	steps []step
	size  uintptr
	flat  bool // it holds nothing but numbers and gaps
}

type stepKind uint8

const (
	stepBytes stepKind = iota
	stepGap            // padding, and whatever else does not count
	stepFloat32
	stepFloat64
	stepArray
	stepString
	stepTime
	stepSlice
	stepMap
	stepPointer
	stepInterface
)

// width is the size of one unit of a step that is a run of them, or else zero.
func (k stepKind) width() uintptr {
	switch k {
	case stepBytes, stepGap:
		return 1
	case stepFloat32:
		return 4
	case stepFloat64:
		return 8
	}
	return 0
}

type step struct {
	kind      stepKind
	inGraph   bool // it lies within a type that has a Clone or an Err
	offset    uintptr
	count     uintptr // of a run's units, or an array's elements
	typ       reflect.Type
	key, elem func() *Type
}

func (t *Type) plan(inGraph bool) *plan {
	if inGraph {
		return &t.graph
	}
	return &t.tree
}

// run returns the plan's only step if that is a run, or else nil.
func (pl *plan) run() *step {
	if len(pl.steps) == 1 && pl.steps[0].kind.width() > 0 {
		return &pl.steps[0]
	}
	return nil
}

// add appends s, joining it to the run before it where it can.
func (pl *plan) add(s step) {
	last, isRun := len(pl.steps)-1, s.kind.width() > 0
	switch {
	case isRun && s.count == 0:
	case isRun && last >= 0 && pl.steps[last].kind == s.kind:
		pl.steps[last].count += s.count
	default:
		pl.steps = append(pl.steps, s)
	}
}

// unrolled is the length up to which an array is planned element by element.
const unrolled = 8

func planHash(t reflect.Type, inGraph bool) plan {
	inGraph = inGraph || cloneOf(t) != nil
	pl := plan{size: t.Size(), flat: true}
	switch {
	case pl.size == 0:
	case t.Kind() == reflect.Struct && !IsTime(t):
		pl.addFields(t, inGraph)
	case t.Kind() == reflect.Array && t.Len() <= unrolled:
		for i := range uintptr(t.Len()) {
			pl.addPart(t.Elem(), i*t.Elem().Size(), inGraph)
		}
	default:
		pl.add(planStep(t, inGraph))
	}
	for _, s := range pl.steps {
		pl.flat = pl.flat && (s.kind.width() > 0 || s.kind == stepArray && s.elem().plan(s.inGraph).flat)
	}
	return pl
}

func (pl *plan) addPart(t reflect.Type, offset uintptr, inGraph bool) {
	for _, s := range Of(t).plan(inGraph).steps {
		s.offset += offset
		pl.add(s)
	}
}

func (pl *plan) addFields(t reflect.Type, inGraph bool) {
	var end uintptr
	for f := range t.Fields() {
		if IsShared(f) || f.Tag.Get("entity") == "unhashed" || f.Name == "_" {
			continue
		}
		pl.add(step{kind: stepGap, offset: end, count: f.Offset - end})
		pl.addPart(f.Type, f.Offset, inGraph)
		end = f.Offset + f.Type.Size()
	}
	pl.add(step{kind: stepGap, offset: end, count: pl.size - end})
}

func planStep(t reflect.Type, inGraph bool) step {
	s := step{typ: t, inGraph: inGraph}
	switch t.Kind() {
	case reflect.Float32, reflect.Complex64:
		s.kind = stepFloat32
	case reflect.Float64, reflect.Complex128:
		s.kind = stepFloat64
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		s.kind = stepGap
	case reflect.String:
		s.kind = stepString
	case reflect.Struct:
		s.kind = stepTime
	case reflect.Interface:
		s.kind = stepInterface
	case reflect.Pointer:
		s.kind, s.elem = stepPointer, later(t.Elem())
	case reflect.Slice:
		s.kind, s.elem = stepSlice, later(t.Elem())
	case reflect.Map:
		s.kind, s.key, s.elem = stepMap, later(t.Key()), later(t.Elem())
	case reflect.Array:
		if run := Of(t.Elem()).plan(inGraph).run(); run != nil {
			s.kind = run.kind
		} else {
			s.kind, s.count, s.elem = stepArray, uintptr(t.Len()), later(t.Elem())
		}
	}
	if w := s.kind.width(); w > 0 {
		s.count = t.Size() / w
	}
	return s
}
