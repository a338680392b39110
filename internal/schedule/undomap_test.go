package schedule

import (
	"maps"
	"testing"
)

func TestRollingBackRestoresOverwrittenValuesAndDeletesNewKeys(t *testing.T) {
	var m undoMap[string, int]
	m.set("old", 1)
	mark := m.checkpoint()
	m.set("old", 2)
	m.set("old", 3)
	m.set("new", 4)
	if m.rollBackTo(mark); !maps.Equal(m.values, map[string]int{"old": 1}) || m.checkpoint() != mark {
		t.Errorf("got %v after %d writes", m.values, m.checkpoint())
	}
}
