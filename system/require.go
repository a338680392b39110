package system

import (
	"errors"
	"fmt"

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

// requirement is one rule. Its functions are the methods of a cache of the entities that break it.
type requirement struct {
	message string
	count   func() int
	has     func(entity.ID) bool
	list    func(yield func(entity.ID) bool)
}

// suspect is an entity that was incomplete as the tick began.
type suspect struct {
	id   entity.ID
	rule int // an index in Requirements.rules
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
	cache := NewCache[Incomplete](r.c)
	cache.query.Diagnostic = true
	r.rules = append(r.rules, requirement{message, cache.Len, cache.Has, cache.IDs()})
}

func (r *Requirements) findSuspects(Began) {
	r.suspects = r.suspects[:0]
	for i := range r.rules {
		if r.rules[i].count() > 0 { // checked first, because the loop allocates
			for id := range r.rules[i].list {
				r.suspects = append(r.suspects, suspect{id, i})
			}
		}
	}
}

func (r *Requirements) check(Computation) {
	suspects := r.suspects
	r.suspects = r.suspects[:0]
	for _, s := range suspects {
		if rule := &r.rules[s.rule]; rule.has(s.id) {
			r.c.Fail(fmt.Errorf("%s: %w: %s", r.c.World().Describe(s.id), ErrIncomplete, rule.message))
			return
		}
	}
}
