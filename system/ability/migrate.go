package ability

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/diorama/diorama/scene"
)

// The timer state refers to scenes and event types by name. This file corrects
// those names when a save is loaded by a version of the game that has changed them.

func (s *timerState) renameScene(e scene.Renamed) {
	for _, c := range s.Clocks {
		if i := slices.Index(c.Scenes, e.From); i >= 0 {
			c.Scenes[i] = e.To
			slices.Sort(c.Scenes)
			s.ClocksVersion++
		}
	}
}

// migratePools runs after each restore or load, and deals with the event pools whose type name is not registered.
// If the load has read a pool's events as another type, its timers go on as timers of that type.
// Otherwise the load has dropped the events, and the timers are cancelled.
func (r *eventRegistry) migratePools(store *timerStore) error {
	var unknown []int // indexes into EventPools
	for i, pool := range store.EventPools {
		if events := r.byName[pool.Type]; events != nil {
			events.setType(pool.Type)
		} else if pool.Type != "" { // a pool with no name was dropped by an earlier load
			unknown = append(unknown, i)
		}
	}
	for _, i := range unknown {
		pool := &store.EventPools[i]
		name, certain := r.newTypeName(pool)
		switch {
		case name == "":
			store.freeAll(forEvent + purpose(i))
		case certain || len(unknown) == 1 || unqualified(name) == unqualified(pool.Type):
			r.byName[name].setType(name)
		default:
			return fmt.Errorf("%w: a save of format 1 has timers of %s, and several event types have changed; give this one its old name back", ErrInvalid, pool.Type)
		}
		pool.Type = name
	}
	return nil
}

// newTypeName returns the name of the type that a pool's events were loaded as, or "" if they were dropped.
// A save of format 1 has no type name beside its events, so they can only be matched by their number, which is not certain.
// Among such matches it prefers a type that has only moved to another package.
func (r *eventRegistry) newTypeName(pool *eventPool) (name string, certain bool) {
	for _, candidate := range slices.Sorted(maps.Keys(r.byName)) {
		switch savedName, count := r.byName[candidate].loadedAs(); {
		case savedName == pool.Type:
			return candidate, true
		case savedName == "" && count == int(pool.Len) && (name == "" || unqualified(candidate) == unqualified(pool.Type)):
			name = candidate
		}
	}
	return name, false
}

// unqualified returns a type's name without its package.
func unqualified(typeName string) string { return typeName[strings.LastIndexByte(typeName, '.')+1:] }

// freeAll ends every countdown whose Purpose is p.
func (s *timerStore) freeAll(p purpose) {
	for slot := range s.Slots {
		if d := &s.Slots[slot]; d.Serial != 0 && d.Purpose == p {
			s.free(int32(slot))
		}
	}
}
