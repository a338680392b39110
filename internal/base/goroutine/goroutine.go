// Package goroutine tells goroutines apart. The bus needs that to know whether an event
// is posted by a running handler, or by another goroutine at the same moment.
package goroutine

// ID identifies a goroutine for as long as it runs. A later goroutine may get the same one.
type ID uintptr

// Values that no goroutine has.
const (
	Unset  ID = 0
	Nobody ID = ^ID(0)
)
