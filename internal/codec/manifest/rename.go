package manifest

import (
	"cmp"
	"slices"
)

// Mentions reports whether any entity is registered with a system, or excluded from it.
func (w *World) Mentions(r Role) bool {
	return slices.ContainsFunc(w.Groups, func(g Group) bool { return slices.Contains(g.Registered, r) || slices.Contains(g.Excluded, r) })
}

// RenameScenes replaces the names of scenes that are keys of a map.
func (m *Membership) RenameScenes(names map[string]string) {
	rename := func(name *string) { *name = cmp.Or(names[*name], *name) }
	rename(&m.Owner)
	for i := range m.Entered {
		rename(&m.Entered[i])
	}
	for _, roles := range [][]Role{m.Registered, m.Excluded} {
		for i := range roles {
			rename(&roles[i].Scene)
		}
	}
}

// RenameSystems gives each system the name that rename returns, or forgets it if that is empty.
// If the entity has a role under the new name already, that one stands.
func (m *Membership) RenameSystems(rename func(scene, system string) string) {
	for _, roles := range []*[]Role{&m.Registered, &m.Excluded} {
		for i, old := range *roles {
			now := Role{Scene: old.Scene, System: rename(old.Scene, old.System)}
			if now != old && (slices.Contains(m.Registered, now) || slices.Contains(m.Excluded, now)) {
				now.System = ""
			}
			(*roles)[i] = now
		}
		*roles = slices.DeleteFunc(*roles, func(r Role) bool { return r.System == "" })
	}
}
