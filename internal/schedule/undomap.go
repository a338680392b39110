package schedule

import "slices"

// undoMap is a map with an undo log. A caller takes a checkpoint, writes, and can then roll back to the
// checkpoint in time proportional to the number of writes. [futureEntities] uses it, so that a
// system's Setup that fails can have its scene changes and transfers withdrawn.
// A missing key and a zero value mean the same. The zero undoMap is empty.
type undoMap[K, V comparable] struct {
	values map[K]V
	log    []overwritten[K, V]
}

// overwritten is the value that a key had before a write.
type overwritten[K, V comparable] struct {
	key   K
	value V
}

// get returns the zero value for a key that has none.
func (m *undoMap[K, V]) get(key K) V { return m.values[key] }

func (m *undoMap[K, V]) set(key K, value V) {
	if m.values == nil {
		m.values = map[K]V{}
	}
	m.log = append(m.log, overwritten[K, V]{key, m.values[key]})
	m.values[key] = value
}

// checkpoint identifies the map's present contents for rollBackTo. It is the length of the log, so 0 is the empty map.
func (m *undoMap[K, V]) checkpoint() int { return len(m.log) }

// rollBackTo undoes the writes made since a checkpoint, newest first.
func (m *undoMap[K, V]) rollBackTo(checkpoint int) {
	var zero V
	for _, old := range slices.Backward(m.log[checkpoint:]) {
		if old.value == zero {
			delete(m.values, old.key)
		} else {
			m.values[old.key] = old.value
		}
	}
	m.log = slices.Delete(m.log, checkpoint, len(m.log))
}
