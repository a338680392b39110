package ecs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/layout"
)

// spawnPlan says how to spawn an entity from a list of arguments of certain types: which archetype it
// goes to, and where in the arguments each column's value lies. The plans of a [Scene] form a trie whose
// root is the plan for no arguments, so finding a plan costs one lookup for each argument.
type spawnPlan struct {
	// firstType and firstNext repeat the oldest entry of next. Most plans lead to only one other, and so need no hashing.
	firstType ptrmap.Key
	firstNext *spawnPlan
	next      ptrmap.Map[spawnPlan] // by the type of one more argument

	plain     bool // it has no error and no options, so there is nothing to check at each spawn
	archetype *Archetype
	columns   []valueSource // one for each column of the archetype's pages, in order, except the derived component's
	// These repeat columns in the form in which a row is copied. They line up with a page's strips and slowColumns.
	pieces16, pieces4 []pieceSource
	slowColumns       []valueSource
	options           []valueSource // the names, parents, UUIDs and recursive components, which spawnOptions checks at each spawn
	arguments         int           // how many arguments the plan is for
	err               error         // why these arguments cannot be spawned
	// derived is set if the arguments include a component that the engine computes (GlobalTransform), as a list
	// from CopyComponents does. Its value is ignored. The plan has an error until the component
	// that it is computed from is given too, which may be by a later argument.
	derived *ComponentInfo
}

// valueSource is the place of one component or option among the arguments.
type valueSource struct {
	layout.Type
	info        *ComponentInfo
	argument    int
	offset      uintptr // within the argument, if that is a bundle (a struct of components)
	directIface bool    // see ComponentInfo.directIface; this is the flag of the argument's type, which may be a bundle
}

// typeWord returns the first word of an interface, which is the ptrmap.TypeKey of its value's type, or nil.
func typeWord(v *any) ptrmap.Key { return *(*ptrmap.Key)(unsafe.Pointer(v)) }

// dataWord returns the address of an interface's second word, relying on the runtime's layout of interfaces.
func dataWord(v *any) *unsafe.Pointer { return &(*[2]unsafe.Pointer)(unsafe.Pointer(v))[1] }

// addressIn returns the address of the value within its argument.
func (s *valueSource) addressIn(argument *any) unsafe.Pointer {
	if s.directIface {
		return unsafe.Pointer(dataWord(argument))
	}
	return unsafe.Add(*dataWord(argument), s.offset)
}

// noPlan stands for a plan that has not been built. It leads to no other, is not plain, and is never written.
var noPlan spawnPlan

// cached returns the plan for this plan's arguments followed by one of type t, or &noPlan if that has not been built.
// It is written to be inlined.
func (plan *spawnPlan) cached(t ptrmap.Key) *spawnPlan {
	if t == plan.firstType {
		plan = plan.firstNext
	} else {
		plan = plan.next.Get(t)
	}
	if plan == nil {
		return &noPlan
	}
	return plan
}

// finish fills in the fields of a new plan that follow from the others.
func (plan *spawnPlan) finish() {
	plan.plain = plan.err == nil && len(plan.options) == 0
	for _, c := range plan.columns {
		if c.Small {
			cutStrips(&plan.pieces16, &plan.pieces4, c.Size, func(offset uintptr) pieceSource { return pieceSource{c.argument, c.offset + offset} })
		} else {
			plan.slowColumns = append(plan.slowColumns, c)
		}
	}
}

// pieceSource says where the piece of one strip lies among the arguments of a spawn.
type pieceSource struct {
	argument int
	offset   uintptr // within the argument
}

// copyFromValue fills a new row from the only argument of a spawn, which is at src.
func copyFromValue[Piece any](dst []strip, row uint32, sources []pieceSource, src unsafe.Pointer) {
	dst = dst[:len(sources)]
	for i := range sources {
		*(*Piece)(dst[i].at(row)) = *(*Piece)(unsafe.Add(src, sources[i].offset))
	}
}

// copyFromArguments fills a new row from the arguments of a spawn.
// An argument that has a Small component is not a lone pointer, so its interface holds its address.
func copyFromArguments[Piece any](dst []strip, row uint32, sources []pieceSource, r *SpawnRequest) {
	for i, s := range sources {
		*(*Piece)(dst[i].at(row)) = *(*Piece)(unsafe.Add((*[2]unsafe.Pointer)(unsafe.Pointer(r.argument(s.argument)))[1], s.offset))
	}
}

// spawnPlanner builds spawn plans as they are first needed.
type spawnPlanner struct {
	registry   *Registry
	archetypes *archetypeGraph
}

// extendAll returns the plan for a plan's arguments followed by some more.
func (p *spawnPlanner) extendAll(plan *spawnPlan, arguments []any) *spawnPlan {
	for _, argument := range arguments {
		plan = p.extend(plan, reflect.TypeOf(argument))
	}
	return plan
}

// extend returns the plan for a plan's arguments followed by one of type t.
// A plan with an error is returned unchanged, unless a further argument could fix the error; see spawnPlan.derived.
func (p *spawnPlanner) extend(plan *spawnPlan, t reflect.Type) *spawnPlan {
	if t == nil {
		return &spawnPlan{err: fmt.Errorf("%w: nil", entity.ErrComponent)}
	}
	if next := plan.next.Get(ptrmap.TypeKey(t)); next != nil || plan.err != nil && plan.derived == nil {
		return cmp.Or(next, plan)
	}
	next := &spawnPlan{
		archetype: plan.archetype, columns: slices.Clone(plan.columns), options: slices.Clone(plan.options),
		arguments: plan.arguments + 1, derived: plan.derived,
	}
	argument := p.registry.InfoOf(t)
	for _, f := range argument.contents() {
		source := valueSource{Type: f.info.Type, info: f.info, argument: plan.arguments, offset: f.offset, directIface: argument.directIface}
		if next.err = p.include(next, source); next.err != nil {
			if argument.class == classBundle {
				next.err = fmt.Errorf("field %s of %s: %w", f.name, argument, next.err)
			}
			next.derived = nil // no later argument can fix this error
			break
		}
	}
	if d := next.derived; d != nil && !next.archetype.Has(d) {
		next.err = d.err
	}
	next.finish()
	if plan.firstNext == nil {
		plan.firstType, plan.firstNext = ptrmap.TypeKey(t), next
	}
	plan.next.Put(ptrmap.TypeKey(t), next)
	return next
}

// include adds one value to a plan that is being built. It replaces an earlier component of the same type.
func (p *spawnPlanner) include(plan *spawnPlan, source valueSource) error {
	c := source.info
	switch {
	case c.class != classComponent:
		plan.options = append(plan.options, source)
		return nil
	case c.derived:
		plan.derived = c
		return nil
	case c.err != nil:
		return c.err
	}
	if plan.archetype = p.archetypes.with(plan.archetype, c); plan.archetype == nil {
		return c.conflictError()
	}
	if c.Schema.Recursive {
		plan.options = append(plan.options, source)
	}
	if c.Size > 0 {
		plan.columns = slices.DeleteFunc(plan.columns, func(s valueSource) bool { return s.info == c })
		i, _ := slices.BinarySearchFunc(plan.columns, c, func(s valueSource, c *ComponentInfo) int { return compareComponents(s.info, c) })
		plan.columns = slices.Insert(plan.columns, i, source)
	}
	return nil
}
