package binary

import (
	"encoding/binary"
	"iter"
)

// SeriesRef locates a series in a file's data: Count integers, in Size bytes at the offset At.
// A series is a delta-encoded list: each integer is stored as a zigzag varint of its difference from the one before.
// The entity IDs of an archetype are mostly consecutive, so they take about a byte each.
type SeriesRef struct {
	_        struct{} `cbor:",toarray"`
	Count    int
	At, Size int
}

// WriteSeries appends integers to the encoder's data as a series. It counts the memory that [ReadSeries]
// will need against [MaxBytes], so that a game too large to load is refused when it is saved.
func WriteSeries[T ~uint64](e *Encoder, values iter.Seq[T]) (SeriesRef, error) {
	data, last, count := e.Data, T(0), 0
	for v := range values {
		// If v is less than last, the unsigned difference wraps around, and as an int64 it is the
		// negative delta. The addition in ReadSeries wraps back, so every pair of values works.
		delta := int64(v - last)
		data = binary.AppendUvarint(data, uint64(delta<<1^delta>>63)) // zigzag by hand: the compiler does not inline AppendVarint here
		last = v
		count++
	}
	s := SeriesRef{Count: count, At: len(e.Data), Size: len(data) - len(e.Data)}
	e.Data = data
	return s, e.Charge(count, seriesCost)
}

// ReadSeries returns the integers that [WriteSeries] wrote.
func ReadSeries[T ~uint64](d *Decoder, s SeriesRef) ([]T, error) {
	data, err := d.section(s.At, s.Size)
	if err != nil {
		return nil, err
	}
	if s.Count < 0 || s.Count > len(data) { // each varint takes at least a byte
		return nil, Corrupt("%d bytes cannot hold %d integers", len(data), s.Count)
	}
	if err := d.Charge(s.Count, seriesCost); err != nil {
		return nil, err
	}
	values, last := make([]T, s.Count), T(0)
	for i := range values {
		delta, n := binary.Varint(data)
		if n <= 0 {
			return nil, Corrupt("a series of integers ends before its last value")
		}
		last, data = last+T(delta), data[n:]
		values[i] = last
	}
	if len(data) > 0 {
		return nil, Corrupt("a series of integers has %d bytes after its last value", len(data))
	}
	return values, nil
}
