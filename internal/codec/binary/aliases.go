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

// aliasChecker makes sure that the pointers in a column (the values of one [Encoder.Encode] call) form a tree.
// Only a type with a Clone method can hold pointers. A file stores a copy of each pointer's target, so memory that is
// reachable in two ways would be loaded as two separate copies, and a cycle would never end. The Encoder refuses both.
type aliasChecker struct {
	written []strided               // all the memory of the column: its values, and what they refer to
	targets map[unsafe.Pointer]bool // the addresses that pointers have led to
}

// addPointer records the target of a pointer to a t. It fails if another pointer has led there, as in a cycle.
func (a *aliasChecker) addPointer(t reflect.Type, at unsafe.Pointer) error {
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

// check runs once the column is written. If there were pointers, it fails where any two
// recorded ranges overlap, as when a pointer leads to an element of a slice.
func (a *aliasChecker) check() error {
	if a.targets == nil {
		return nil
	}
	type extent struct{ from, to uintptr }
	var all []extent
	for _, v := range a.written {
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
