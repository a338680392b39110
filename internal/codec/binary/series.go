package binary

import (
	"encoding/binary"
	"iter"
)

// SeriesRef locates a delta-encoded list of integers in a file's data: Count of them, in Size bytes at the offset At.
// Each is stored as a zigzag varint of its difference from the one before. The entity IDs of an archetype
// are mostly consecutive, so they take about a byte each.
type SeriesRef struct {
	_        struct{} `cbor:",toarray"`
	Count    int
	At, Size int
}

// WriteSeries appends integers to the encoder's data as a [SeriesRef].
func WriteSeries[T ~uint64](e *Encoder, values iter.Seq[T]) (SeriesRef, error) {
	data, last, count := e.Data, T(0), 0
	for v := range values {
		data, last, count = binary.AppendVarint(data, int64(v-last)), v, count+1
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
	if s.Count < 0 || s.Count > len(data) {
		return nil, Corrupt("%d bytes cannot hold %d integers", len(data), s.Count)
	}
	if err := d.Charge(s.Count, seriesCost); err != nil {
		return nil, err
	}
	values, last := make([]T, s.Count), T(0)
	for i := range values {
		delta, n := binary.Varint(data)
		if n <= 0 {
			return nil, Corrupt("a series of integers is cut short")
		}
		last, data = last+T(delta), data[n:]
		values[i] = last
	}
	if len(data) > 0 {
		return nil, Corrupt("a series of integers has %d bytes to spare", len(data))
	}
	return values, nil
}
