package column

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"unsafe"
)

var errAliased = errors.New("two of its pointers lead to the same memory, which would come back as two copies; " +
	"give the type that has Clone the methods MarshalBinary and UnmarshalBinary")

// reached finds pointers that do not form a tree.
type reached struct {
	views   []view // all the memory that is being written
	targets map[unsafe.Pointer]bool
}

func (r *reached) note(t reflect.Type, v view) {
	if t.Size() > 0 {
		r.views = append(r.views, v)
	}
}

// follow notes a pointer's target, and fails if it was met before. That ends a cycle.
func (r *reached) follow(t reflect.Type, at unsafe.Pointer) error {
	if t.Size() == 0 {
		return nil
	}
	if r.targets[at] {
		return errAliased
	}
	if r.targets == nil {
		r.targets = map[unsafe.Pointer]bool{}
	}
	r.targets[at] = true
	return nil
}

// apart fails if there are pointers, and one leads into another value.
func (r *reached) apart() error {
	if r.targets == nil {
		return nil
	}
	type extent struct{ from, to uintptr }
	var all []extent
	for _, v := range r.views {
		for _, run := range v.runs {
			all = append(all, extent{uintptr(run.At), uintptr(run.At) + uintptr(run.N)*v.stride})
		}
	}
	slices.SortFunc(all, func(a, b extent) int { return cmp.Compare(a.from, b.from) })
	for i := 1; i < len(all); i++ {
		if all[i].from < all[i-1].to {
			return errAliased
		}
	}
	return nil
}
