package catalog

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// maxSentences is how many missing systems are reported with a failure.
const maxSentences = 5

// MissingSystems finds the built-in components whose built-in system does not have their entity, and says so in sentences.
// They state only that fact, and never that a component is unused: a game's own system may read it. It changes no game state.
type MissingSystems struct {
	scenes   *schedule.SceneSet
	needs    []need
	caches   map[string][]string // memoises cachesOf, by the name of a built-in system
	reported map[string]bool     // the sentences that ForFailure has returned
}

// MissingSystemsOf returns a game's one MissingSystems.
func MissingSystemsOf(stage *scene.Stage) *MissingSystems {
	scenes := (*schedule.SceneSet)(stage)
	m := entity.Transient[MissingSystems]((*entity.World)(scenes.Runtime().World))
	if m.scenes == nil {
		*m = MissingSystems{scenes, needs(), map[string][]string{}, map[string]bool{}}
	}
	return m
}

// gap is a system that an entity lacks.
type gap struct {
	component reflect.Type // the first that needs the system
	system    string
	why       string // with what to do about it
}

// Of returns a sentence for each system that a living entity lacks.
func (m *MissingSystems) Of(id entity.ID) (sentences []string) {
	for _, g := range m.gaps(id) {
		sentences = append(sentences, m.sentence(id, g))
	}
	return sentences
}

// ForFailure returns lines to append to the message of a failed check, each starting with a line break. They cover the
// entities whose names the message quotes, and then one entity for each other cause. No sentence is returned twice for a game.
func (m *MissingSystems) ForFailure(message string) string {
	w := m.scenes.Runtime().World
	var quoted, withName, nameless []entity.ID
	ids, _ := m.scenes.Members() // only a scene's name can be wrong
	for _, id := range ids {
		switch name := w.Names().Name(id); {
		case name == "":
			nameless = append(nameless, id)
		case strings.Contains(message, strconv.Quote(name)):
			quoted = append(quoted, id)
		default:
			withName = append(withName, id)
		}
	}
	var sentences []string
	causes, visited := map[[2]string]bool{}, map[*ecs.Archetype]bool{}
	for _, id := range slices.Concat(quoted, withName, nameless) {
		if a := w.ArchetypeOf(id); !visited[a] { // the entities of an archetype have the same components, scenes and systems
			visited[a] = true
			for _, g := range m.gaps(id) {
				if cause := [2]string{g.system, g.why}; !causes[cause] {
					causes[cause], sentences = true, append(sentences, m.sentence(id, g))
				}
			}
		}
	}
	var lines strings.Builder
	for _, sentence := range sentences[:min(len(sentences), maxSentences)] {
		if !m.reported[sentence] {
			m.reported[sentence] = true
			lines.WriteString("\n" + sentence)
		}
	}
	return lines.String()
}

// HasReported reports whether [MissingSystems.ForFailure] has returned any line.
func (m *MissingSystems) HasReported() bool { return len(m.reported) > 0 }

func (m *MissingSystems) sentence(id entity.ID, g gap) string {
	who, article := "entity "+id.String(), "a"
	if name := m.scenes.Runtime().World.Names().Name(id); name != "" {
		who = fmt.Sprintf("entity %q", name)
	}
	if strings.ContainsAny(g.component.String()[:1], "aeiou") {
		article = "an"
	}
	return fmt.Sprintf("%s has %s %v, but %s", who, article, g.component, g.why)
}

func (m *MissingSystems) gaps(id entity.ID) (gaps []gap) {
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
		if name := n.systems[0].Name(); !slices.ContainsFunc(gaps, func(g gap) bool { return g.system == name }) {
			gaps = append(gaps, gap{reflect.TypeOf(n.components[i]), name, m.whyNotIn(n.systems[0], n.worksDisabled, id, scenes)})
		}
	}
	return gaps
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
			case !m.is(sys, builtIn):
			case !sys.Membership().Includes(id):
				unregistered = fmt.Sprintf("is not registered with system %q of scene %q: call RegisterEntity", sys.Name(), s.Name)
			case !sys.Enabled() && !worksDisabled:
				disabled = fmt.Sprintf("system %q of scene %q is disabled: call EnableSystem", sys.Name(), s.Name)
			default:
				return ""
			}
		}
	}
	return cmp.Or(disabled, unregistered, fmt.Sprintf("scene %q has no %s system: add %[2]s.System()", scenes[0].Name, builtIn.Name()))
}

// is reports whether a scene's system is a built-in one, or stands in for it. It is if it has the
// built-in system's name, or all its caches, as when a game wraps that system's Setup under another name.
func (m *MissingSystems) is(sys *schedule.System, builtIn system.System) bool {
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
