package binary

import "fmt"

// MaxBytes limits both the size of a file's encoded values, and the memory that a load allocates to decode them.
const MaxBytes = 1 << 30

// budget counts the bytes that reading a file allocates, up to MaxBytes, so that a small hostile file cannot claim gigabytes.
// An Encoder keeps the same count, and so writes nothing that could not be read back.
type budget struct{ used uint64 }

// Upper bounds on the bytes that a load needs beside the values themselves.
const (
	columnCost = 128 // for a ParsedColumn (the index of one field's values) or a binding (a saved type matched to a Go type)
	lengthCost = 8   // for the parsed length of one string, slice, map or pointer
	seriesCost = 24  // for one entity ID, and the record that a world keeps for it
)

// Charge counts n items of the given size in bytes. It returns [ErrLimit] once the total is past [MaxBytes].
func (b *budget) Charge(n int, size uintptr) error {
	// The first case avoids overflow in the product, and catches a negative n. An item of size zero counts as one byte.
	if uint64(n) > MaxBytes || uint64(size) > MaxBytes {
		b.used = MaxBytes + 1
	} else {
		b.used += uint64(n) * uint64(max(size, 1))
	}
	if b.used > MaxBytes {
		return fmt.Errorf("%w: the state takes more than %d MiB of memory", ErrLimit, MaxBytes>>20)
	}
	return nil
}
