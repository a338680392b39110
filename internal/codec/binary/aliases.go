package binary

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"unsafe"
)

var errAliased = errors.New("two of its pointers lead to the same memory, which would come back as two copies; " +
	"give the type that has Clone the methods MarshalBinary and UnmarshalBinary")

// aliases finds pointers that do not form a tree.
type aliases struct {
	views   []view // all the memory that is being written
	targets map[unsafe.Pointer]bool
}

// note adds values to the memory that is being written.
func (a *aliases) note(t reflect.Type, v view) {
	if t.Size() > 0 {
		a.views = append(a.views, v)
	}
}

// follow notes a pointer's target, and fails if it was met before. That ends a cycle.
func (a *aliases) follow(t reflect.Type, at unsafe.Pointer) error {
	if t.Size() == 0 {
		return nil
	}
	if a.targets[at] {
		return errAliased
	}
	if a.targets == nil {
		a.targets = map[unsafe.Pointer]bool{}
	}
	a.targets[at] = true
	return nil
}

// check fails if there are pointers, and one leads into another value.
func (a *aliases) check() error {
	if a.targets == nil {
		return nil
	}
	type extent struct{ from, to uintptr }
	var all []extent
	for _, v := range a.views {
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
