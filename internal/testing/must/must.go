// Package must holds the checks that the tests of many packages share.
package must

import (
	"errors"
	"testing"
)

// OK fails the test if any of the errors is not nil.
func OK(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// Get returns v, and panics if err is not nil. Use it as Get(f()).
func Get[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
