package catalog

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// missingSystem is a system that an entity lacks.
type missingSystem struct {
	component reflect.Type // the entity's first component that needs the system
	system    string
	why       string // why the entity is not in the system, and what to do about it
}

// missing returns the built-in systems that an entity's components need, and that it is not in.
func (m *MissingSystems) missing(id entity.ID) (missing []missingSystem) {
	types := m.scenes.Runtime().World.ArchetypeOf(id).Types()
	has := func(component any) bool { return slices.Contains(types, reflect.TypeOf(component)) }
	// Only the entity's active scenes count, if it has any. Otherwise the question is whether it would work in one of the others.
	scenes := m.scenes.Of(id)
	if active := slices.DeleteFunc(slices.Clone(scenes), func(s *schedule.Scene) bool { return s.Status() == schedule.Inactive }); len(active) > 0 {
		scenes = active
	}
	for _, n := range m.needs {
		i := slices.IndexFunc(n.components, has)
		served := func(builtIn system.System) bool { return m.whyNotIn(builtIn, n.worksDisabled, id, scenes) == "" }
		if i < 0 || len(n.systems) == 0 || slices.ContainsFunc(n.unless, has) || slices.ContainsFunc(n.systems, served) {
			continue
		}
		if n.fromHalf && slices.ContainsFunc(scenes, func(s *schedule.Scene) bool { return s.Half() != nil && s.Half().System(n.systems[0].Name()) != nil }) {
			continue
		}
		if name := n.systems[0].Name(); !slices.ContainsFunc(missing, func(g missingSystem) bool { return g.system == name }) {
			missing = append(missing, missingSystem{reflect.TypeOf(n.components[i]), name, m.whyNotIn(n.systems[0], n.worksDisabled, id, scenes)})
		}
	}
	return missing
}

// whyNotIn says why an entity is in a built-in system in none of its scenes, or returns "" if it is in one.
func (m *MissingSystems) whyNotIn(builtIn system.System, worksDisabled bool, id entity.ID, scenes []*schedule.Scene) string {
	if len(scenes) == 0 {
		return "is in no scene: put it in one with Enter"
	}
	var disabled, unregistered string
	for _, s := range scenes {
		for _, sys := range s.Systems() {
			switch {
			case !m.actsAs(sys, builtIn):
			case !sys.Membership().Includes(id):
				unregistered = fmt.Sprintf("is not registered with system %q of scene %q: call RegisterEntity", sys.Name(), s.Name)
			case !sys.Enabled() && !worksDisabled:
				disabled = fmt.Sprintf("system %q of scene %q is disabled: call EnableSystem", sys.Name(), s.Name)
			default:
				return ""
			}
		}
	}
	absent := "scene %q has no %s system: add %[2]s.System()"
	if scenes[0].IsHalf() {
		absent = "the local half of " + absent + " inside scene.Local"
	}
	return cmp.Or(disabled, unregistered, fmt.Sprintf(absent, scenes[0].Name, builtIn.Name()))
}

// actsAs reports whether a scene's system is a built-in one or stands in for it: whether it has the built-in
// system's name, or all its caches, as when a game wraps that system's Setup under another name.
func (m *MissingSystems) actsAs(sys *schedule.System, builtIn system.System) bool {
	if sys.Name() == builtIn.Name() {
		return true
	}
	caches, wanted := sys.Membership().CacheSignatures(), m.cachesOf(builtIn)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(cache string) bool { return !slices.Contains(caches, cache) })
}

// cachesOf returns the signatures of a built-in system's caches, which it learns by adding the system to a scratch game.
func (m *MissingSystems) cachesOf(builtIn system.System) []string {
	name := builtIn.Name()
	if _, known := m.caches[name]; !known {
		scratch := &schedule.New((*named.Bus)(eventbus.New()), 0, m.scenes.Runtime().TickRate).Scenes
		if m.caches[name] = nil; (*scene.Stage)(scratch).AddScene(scene.New(name, scene.Systems(builtIn))) == nil {
			m.caches[name] = scratch.Get(name).System(name).Membership().CacheSignatures()
		}
	}
	return m.caches[name]
}
