package ability

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/diorama/diorama/scene"
)

// The schedule stores the names of scenes and of event types. This file corrects them after a save of an earlier version is loaded.

func (s *schedule) renameScene(e scene.Renamed) {
	for _, k := range s.Clocks {
		if i := slices.Index(k.Scenes, e.From); i >= 0 {
			k.Scenes[i] = e.To
			slices.Sort(k.Scenes)
			s.Layout++
		}
	}
}

// followRenamedEvents deals with the timers whose event type this game does not have under the saved name.
// If the load has read their events as another type, they go on as timers of that type. Otherwise the events were dropped, and the timers end.
func (r *runner) followRenamedEvents() {
	var orphans []int
	for i, c := range r.Cargoes {
		if carrier := (*r.carriers)[c.Type]; carrier != nil {
			carrier.setType(c.Type)
		} else if c.Type != "" {
			orphans = append(orphans, i)
		}
	}
	for _, i := range orphans {
		cargo := &r.Cargoes[i]
		name, surely := r.typeHolding(cargo)
		switch {
		case name == "":
			r.endAll(carrying + job(i))
		case surely || len(orphans) == 1 || unqualified(name) == unqualified(cargo.Type):
			(*r.carriers)[name].setType(name)
		default:
			r.c.Fail(fmt.Errorf("%w: a save of format 1 has timers of %s, and several event types have changed; give this one its old name back", ErrInvalid, cargo.Type))
			return
		}
		cargo.Type = name
	}
}

// typeHolding returns the event type that a cargo's events were loaded as, or "". Among guesses it prefers one that has only moved to another package.
func (r *runner) typeHolding(c *cargo) (name string, surely bool) {
	for _, candidate := range slices.Sorted(maps.Keys(*r.carriers)) {
		switch holds, surely := (*r.carriers)[candidate].holds(c); {
		case holds && surely:
			return candidate, true
		case holds && (name == "" || unqualified(candidate) == unqualified(c.Type)):
			name = candidate
		}
	}
	return name, false
}

func unqualified(typeName string) string { return typeName[strings.LastIndexByte(typeName, '.')+1:] }

func (r *runner) endAll(j job) {
	for slot := range r.Slots {
		if d := &r.Slots[slot]; d.Serial != 0 && d.Job == j {
			r.end(int32(slot))
		}
	}
}
