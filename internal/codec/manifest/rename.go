package manifest

import (
	"cmp"
	"slices"
)

// A load uses these methods to edit a save's manifest (its table of contents),
// so that it matches a game that has renamed or dropped scenes and systems since the save.

// Mentions reports whether any entity is registered with a system, or excluded from it.
func (w *World) Mentions(r SceneSystem) bool {
	return slices.ContainsFunc(w.Groups, func(g Group) bool { return slices.Contains(g.Registered, r) || slices.Contains(g.Excluded, r) })
}

// RenameScenes replaces each scene name using names, which maps old names to new. A missing or empty entry keeps the name.
func (m *Membership) RenameScenes(names map[string]string) {
	rename := func(name *string) { *name = cmp.Or(names[*name], *name) }
	rename(&m.Owner)
	for i := range m.Entered {
		rename(&m.Entered[i])
	}
	for _, systems := range [][]SceneSystem{m.Registered, m.Excluded} {
		for i := range systems {
			rename(&systems[i].Scene)
		}
	}
}

// RenameSystems gives each system the name that rename returns, and drops the system if that name is empty.
// If the entities are already registered with, or excluded from, a system of the new name, only that entry is kept.
func (m *Membership) RenameSystems(rename func(scene, system string) string) {
	for _, systems := range []*[]SceneSystem{&m.Registered, &m.Excluded} {
		for i, old := range *systems {
			renamed := SceneSystem{Scene: old.Scene, System: rename(old.Scene, old.System)}
			if renamed != old && (slices.Contains(m.Registered, renamed) || slices.Contains(m.Excluded, renamed)) {
				renamed.System = ""
			}
			(*systems)[i] = renamed
		}
		*systems = slices.DeleteFunc(*systems, func(r SceneSystem) bool { return r.System == "" })
	}
}
