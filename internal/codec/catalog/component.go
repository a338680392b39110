package catalog

import (
	"reflect"
	"slices"
)

// IndexOf returns the index of the first component of a type, or -1.
func IndexOf(components []any, t reflect.Type) int {
	return slices.IndexFunc(components, func(c any) bool { return reflect.TypeOf(c) == t })
}

// Validate asks a component that has a Validate method, on itself or on its pointer.
func Validate(component any) error {
	type validator interface{ Validate() error }
	t := reflect.TypeOf(component)
	if _, has := reflect.TypeAssert[validator](reflect.Zero(reflect.PointerTo(t))); !has {
		return nil
	}
	own := reflect.New(t)
	own.Elem().Set(reflect.ValueOf(component))
	return own.Interface().(validator).Validate()
}
