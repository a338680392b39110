package system

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
)

// ErrIncomplete means that an entity has a component without another that it needs.
var ErrIncomplete = errors.New("incomplete set of components")

// Requirements fails the game if one of a system's entities has a component without
// another that it needs. Such an entity fits no cache, and would otherwise be silently left alone.
//
// An entity fails only if it is incomplete both as a tick begins and when the system runs in
// that tick, so its components may be added one at a time and by different handlers.
// A tick on which every entity is complete costs nothing for each entity.
type Requirements struct {
	c        *Context
	rules    []requirement
	suspects []suspect
}

// requirement is one rule, with a cache of the entities that break it.
type requirement struct {
	message  string
	breakers *untypedCache
}

// suspect is an entity that broke a rule as the tick began.
type suspect struct {
	id   entity.ID
	rule requirement
}

// NewRequirements gives a system an empty list, to which [Require] adds. Call it in
// Setup, before subscribing to Computation, and with the options of that subscription.
func NewRequirements(c *Context, opts ...Option) *Requirements {
	r := &Requirements{c: c}
	On(c, r.findSuspects, opts...)
	On(c, r.check, opts...)
	return r
}

// Lacking is the cache type of the entities that have a C and no Needed. It is for [Require].
type Lacking[C, Needed any] struct {
	_ []C
	_ []Needed `cache:"without"`
}

// Require adds a rule. Incomplete is a cache type that matches the entities which break
// it, and the message says what they lack. Unlike a cache, it lets no entity be registered with the system.
func Require[Incomplete any](r *Requirements, message string) {
	r.add(reflect.TypeFor[Incomplete](), message)
}

func (r *Requirements) add(incomplete reflect.Type, message string) {
	breakers := &untypedCache{}
	breakers.open(r.c, incomplete)
	breakers.query.Diagnostic = true
	r.rules = append(r.rules, requirement{message, breakers})
}

func (r *Requirements) findSuspects(Began) {
	r.suspects = r.suspects[:0]
	for _, rule := range r.rules {
		if rule.breakers.Len() > 0 { // cheaper than starting a loop
			for id := range rule.breakers.IDs() {
				r.suspects = append(r.suspects, suspect{id, rule})
			}
		}
	}
}

// check fails the game for the first suspect that still breaks its rule.
func (r *Requirements) check(Computation) {
	if i := slices.IndexFunc(r.suspects, func(s suspect) bool { return s.rule.breakers.Has(s.id) }); i >= 0 {
		r.c.Fail(fmt.Errorf("%s: %w: %s", r.c.World().Describe(r.suspects[i].id), ErrIncomplete, r.suspects[i].rule.message))
	}
	r.suspects = r.suspects[:0]
}
