package ability

import (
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
	for i := range r.Cargoes {
		cargo := &r.Cargoes[i]
		if (*r.carriers)[cargo.Type] != nil || cargo.Type == "" {
			continue
		}
		switch heirs := r.typesHolding(cargo); len(heirs) {
		case 0:
			r.endAll(carrying + job(i))
			cargo.Type = ""
		case 1:
			cargo.Type = heirs[0]
		}
	}
}

// typesHolding lists the event types that have no timers by their own name, and yet hold as many events as a cargo does.
// If there are several, it prefers those that differ from the cargo's type only in their package.
func (r *runner) typesHolding(c *cargo) []string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(*r.carriers)), func(name string) bool {
		return (*r.carriers)[name].len() != int(c.Items) || slices.ContainsFunc(r.Cargoes, func(o cargo) bool { return o.Type == name })
	})
	unqualified := c.Type[strings.LastIndexByte(c.Type, '.')+1:]
	if moved := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasSuffix(name, "."+unqualified) }); len(moved) > 0 {
		return moved
	}
	return names
}

func (r *runner) endAll(j job) {
	for slot := range r.Slots {
		if d := &r.Slots[slot]; d.Serial != 0 && d.Job == j {
			r.end(int32(slot))
		}
	}
}
