package schema

import "reflect"

// hashPlan says how [Type.Hash] hashes a value of one type: a list of steps in memory order. It is built once for
// each type. The steps of nested structs and short arrays are inlined, and adjacent numbers of one kind share a step.
type hashPlan struct {
	steps     []hashStep
	stretches []hashStretch // the steps, compiled; see hash_words.go
	size      uintptr       // of the value
	flat      bool          // the value holds nothing but numbers, bools and bytes that do not count, and those bytes are hashed as zeros
}

// hashOp is what a step hashes. The first four are runs: any number of consecutive units, which are bytes or floats.
type hashOp uint8

const (
	opBytes hashOp = iota // integers and bools
	opGap                 // padding, and fields that do not count
	opFloat32
	opFloat64
	opArray // an array that is too long to inline, and is not one run
	opString
	opTime
	opSlice
	opMap
	opPointer
	opInterface
)

var unitSizes = [opInterface + 1]uintptr{opBytes: 1, opGap: 1, opFloat32: 4, opFloat64: 8}

// unitSize is the size in bytes of one unit of a run, or zero if the op is not a run.
func (op hashOp) unitSize() uintptr { return unitSizes[op] }

// hashStep hashes the data at one offset inside a value.
type hashStep struct {
	op        hashOp
	inGraph   bool // the data lies inside a type that may hold pointers (see [Type.Hash]), which can form cycles
	offset    uintptr
	count     uintptr // of a run's units, or an array's elements
	typ       reflect.Type
	key, elem func() *Type // of a map, slice, array or pointer
}

// hashPlan returns the plan for a value of t. inGraph says that the value lies inside a type that may hold pointers.
func (t *Type) hashPlan(inGraph bool) *hashPlan {
	if inGraph {
		return &t.graphPlan
	}
	return &t.treePlan
}

// singleRun returns the plan's only step if that is a run, or else nil.
func (plan *hashPlan) singleRun() *hashStep {
	if len(plan.steps) == 1 && plan.steps[0].op.unitSize() > 0 {
		return &plan.steps[0]
	}
	return nil
}

// add appends s, or merges it into the last step if both are runs of the same op.
func (plan *hashPlan) add(s hashStep) {
	last, isRun := len(plan.steps)-1, s.op.unitSize() > 0
	switch {
	case isRun && s.count == 0:
	case isRun && last >= 0 && plan.steps[last].op == s.op:
		plan.steps[last].count += s.count
	default:
		plan.steps = append(plan.steps, s)
	}
}

// maxUnrolledArray is the length up to which an array is inlined element by element.
const maxUnrolledArray = 8

// planHash builds the plan for t. inGraph says that the value lies inside a type that may hold pointers.
func planHash(t reflect.Type, inGraph bool) hashPlan {
	inGraph = inGraph || cloneOf(t) != nil
	plan := hashPlan{size: t.Size(), flat: true}
	switch {
	case plan.size == 0:
	case t.Kind() == reflect.Struct && !IsTime(t):
		plan.addFields(t, inGraph)
	case t.Kind() == reflect.Array && t.Len() <= maxUnrolledArray:
		for i := range uintptr(t.Len()) {
			plan.addInline(t.Elem(), i*t.Elem().Size(), inGraph)
		}
	default:
		plan.add(planStep(t, inGraph))
	}
	for _, s := range plan.steps {
		plan.flat = plan.flat && (s.op.unitSize() > 0 || s.op == opArray && s.elem().hashPlan(s.inGraph).flat)
	}
	plan.compileWords()
	return plan
}

// addInline appends the steps of a field or element of type t, which lies at an offset in the value.
func (plan *hashPlan) addInline(t reflect.Type, offset uintptr, inGraph bool) {
	for _, s := range Of(t).hashPlan(inGraph).steps {
		s.offset += offset
		plan.add(s)
	}
}

// addFields appends the steps of a struct's hashed fields, with gaps for everything between them.
func (plan *hashPlan) addFields(t reflect.Type, inGraph bool) {
	var end uintptr
	for _, f := range Fields(t) {
		if !f.Hashed() {
			continue
		}
		plan.add(hashStep{op: opGap, offset: end, count: f.Offset - end})
		plan.addInline(f.Type, f.Offset, inGraph)
		end = f.Offset + f.Type.Size()
	}
	plan.add(hashStep{op: opGap, offset: end, count: plan.size - end})
}

// hashOps has the op for each kind of type that is not inlined. The only such struct is a time.
// Integers and bools are not listed, since opBytes is zero.
var hashOps = map[reflect.Kind]hashOp{
	reflect.Float32: opFloat32, reflect.Complex64: opFloat32, reflect.Float64: opFloat64, reflect.Complex128: opFloat64,
	reflect.Func: opGap, reflect.Chan: opGap, reflect.UnsafePointer: opGap,
	reflect.String: opString, reflect.Struct: opTime, reflect.Interface: opInterface,
	reflect.Pointer: opPointer, reflect.Slice: opSlice, reflect.Map: opMap, reflect.Array: opArray,
}

// planStep returns the one step for a type that is not inlined.
func planStep(t reflect.Type, inGraph bool) hashStep {
	s := hashStep{op: hashOps[t.Kind()], typ: t, inGraph: inGraph}
	switch s.op {
	case opPointer, opSlice:
		s.elem = lazyOf(t.Elem())
	case opMap:
		s.key, s.elem = lazyOf(t.Key()), lazyOf(t.Elem())
	case opArray:
		s.count, s.elem = uintptr(t.Len()), lazyOf(t.Elem())
		if run := Of(t.Elem()).hashPlan(inGraph).singleRun(); run != nil {
			s.op = run.op // an array of runs is one longer run
		}
	}
	if w := s.op.unitSize(); w > 0 {
		s.count = t.Size() / w
	}
	return s
}
