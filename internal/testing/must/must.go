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

// Get returns the result of a call, and panics if that failed.
func Get[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
