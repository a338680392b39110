package catalog

import (
	"reflect"
	"slices"
)

// IndexOf returns the index of the first component of a type, or -1.
func IndexOf(components []any, t reflect.Type) int {
	return slices.IndexFunc(components, func(c any) bool { return reflect.TypeOf(c) == t })
}

// Validate calls the Validate method of a component, if it has one. The method may have a pointer receiver.
func Validate(component any) error {
	type validator interface{ Validate() error }
	t := reflect.TypeOf(component)
	if _, has := reflect.TypeAssert[validator](reflect.Zero(reflect.PointerTo(t))); !has {
		return nil
	}
	pointer := reflect.New(t)
	pointer.Elem().Set(reflect.ValueOf(component))
	return pointer.Interface().(validator).Validate()
}
