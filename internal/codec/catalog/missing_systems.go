package catalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/scene"
)

// maxSentences is how many missing systems are reported with a failure.
const maxSentences = 5

// MissingSystems explains a common mistake: an entity has a built-in component, such as a Velocity, but is not in the built-in system that
// acts on it. Its sentences state only that fact, and never that the component is unused, since a game's own system may read it.
// It changes no game state.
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

// Of returns a sentence for each system that a living entity lacks.
func (m *MissingSystems) Of(id entity.ID) (sentences []string) {
	for _, g := range m.missing(id) {
		sentences = append(sentences, m.sentence(id, g))
	}
	return sentences
}

// ForFailure returns lines to append to the message of a failed check, each starting with a line break. There is one for
// each cause, such as a scene with no motion system. It names an entity with that problem, by preference one
// whose name the message quotes. No sentence is returned twice for a game. It covers the local game too.
func (m *MissingSystems) ForFailure(message string) string {
	w := m.scenes.Runtime().World
	var quoted, withName, nameless []entity.ID
	ids, _ := m.scenes.Members() // it fails only for an unknown scene, and none is named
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
			for _, g := range m.missing(id) {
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
	if local := m.local(); local != nil {
		lines.WriteString(local.ForFailure(message))
	}
	return lines.String()
}

// local returns the MissingSystems of a simulation's local game, or nil.
func (m *MissingSystems) local() *MissingSystems {
	if r := m.scenes.Runtime(); r.Link != nil && !r.IsLocal() {
		return MissingSystemsOf((*scene.Stage)(&r.Link.Local.Scenes))
	}
	return nil
}

// HasReported reports whether [MissingSystems.ForFailure] has returned any line.
func (m *MissingSystems) HasReported() bool {
	return len(m.reported) > 0 || m.local() != nil && m.local().HasReported()
}

func (m *MissingSystems) sentence(id entity.ID, g missingSystem) string {
	who, article := "entity "+id.String(), "a"
	if name := m.scenes.Runtime().World.Names().Name(id); name != "" {
		who = fmt.Sprintf("entity %q", name)
	}
	if strings.ContainsAny(g.component.String()[:1], "aeio") { // not u, for "a ui.Widget"
		article = "an"
	}
	return fmt.Sprintf("%s has %s %v, but %s", who, article, g.component, g.why)
}
