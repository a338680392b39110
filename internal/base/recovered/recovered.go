// Package recovered carries a recovered panic, with its stack trace, from the goroutine on which it happened to the one that reports it.
package recovered

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrPanic is wrapped by the error that a [Panic] becomes.
var ErrPanic = errors.New("panic")

// Panic is a panic's value, and the stack of the goroutine on which it began.
type Panic struct {
	Value any
	Stack []byte
}

// From wraps what recover returned, or returns nil if that is nil. Call it in the deferred function, while the stack
// still shows where the panic began. A *Panic that was raised again on another goroutine is returned as it is.
func From(value any) *Panic {
	if p, ok := value.(*Panic); ok || value == nil {
		return p
	}
	return &Panic{value, debug.Stack()}
}

// Err returns the panic's value as an error that wraps [ErrPanic].
func (p *Panic) Err() error {
	if err, ok := p.Value.(error); ok {
		return fmt.Errorf("%w: %w", ErrPanic, err)
	}
	return fmt.Errorf("%w: %v", ErrPanic, p.Value)
}
