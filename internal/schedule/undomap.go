package schedule

import "slices"

// undoMap is a map whose writes can be rolled back, in time proportional to their number.
// It makes no difference between a missing key and a zero value.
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

// writes returns the number of writes so far, to pass to rollBack later.
func (m *undoMap[K, V]) writes() int { return len(m.log) }

// rollBack undoes the latest writes, until only the given number remain.
func (m *undoMap[K, V]) rollBack(writes int) {
	var zero V
	for _, old := range slices.Backward(m.log[writes:]) {
		if old.value == zero {
			delete(m.values, old.key)
		} else {
			m.values[old.key] = old.value
		}
	}
	m.log = slices.Delete(m.log, writes, len(m.log))
}
