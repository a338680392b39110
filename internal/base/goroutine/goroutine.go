// Package goroutine tells goroutines apart. The event bus needs that to know whether an event
// is posted by a running handler, or by another goroutine at the same moment.
//
// [Current] is assembly where the platform allows. It is sound because it only
// reads the address of the runtime's goroutine record, and that is only ever compared.
package goroutine

// ID identifies a goroutine for as long as it runs. A later goroutine may get the same one.
type ID uintptr

// Values that no goroutine has.
const (
	Unset  ID = 0
	Nobody ID = ^ID(0)
)
