package schedule

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/internal/saved"
)

// Changes say how a game's scenes and systems differ from those of an old save.
type Changes struct {
	// Updated allows new scenes, and systems that are added, gone or in another order.
	Updated bool
	// Scenes and Systems map old names to new ones. An empty new name means that it is gone.
	Scenes, Systems map[string]string
}

// SceneChange is a scene of a save that the game has under another name or, if To is empty, not at all.
type SceneChange struct{ From, To string }

// Apply rewrites a save's manifest in the names that the host has, and returns the scenes that this concerns.
// A name that the host still has is left alone, so the changes do nothing to a newer save.
// A scene that is gone keeps its entities and loses its systems and state: the loader removes it last.
func (c *Changes) Apply(h *Host, known Blueprints, file *saved.Game) (changed []SceneChange) {
	if len(c.Scenes)+len(c.Systems) == 0 {
		return nil
	}
	stage := &file.Stage
	names := map[string]string{}
	for i := range stage.Scenes {
		s := &stage.Scenes[i]
		switch to := follow(c.Scenes, s.Name, known.hasScene); {
		case to == "":
			changed, s.Systems, s.State, s.ZeroState, s.Origin = append(changed, SceneChange{s.Name, ""}), nil, nil, nil, nil
		case to != s.Name && !slices.ContainsFunc(stage.Scenes, func(o saved.Scene) bool { return o.Name == to }):
			changed, names[s.Name], s.Name = append(changed, SceneChange{s.Name, to}), to, to
		}
	}
	for i, name := range stage.Removed {
		stage.Removed[i] = cmp.Or(follow(c.Scenes, name, known.hasScene), name)
	}
	for i := range file.World.Groups {
		file.World.Groups[i].RenameScenes(names)
	}
	c.applyToSystems(h, known, file)
	return changed
}

func (c *Changes) applyToSystems(h *Host, known Blueprints, file *saved.Game) {
	stage := &file.Stage
	for i, name := range stage.Installed {
		stage.Installed[i] = follow(c.Systems, name, func(name string) bool { return h.Builtin.Member(name) != nil })
	}
	stage.Installed = slices.DeleteFunc(stage.Installed, func(name string) bool { return name == "" })

	savedSystems := map[saved.Role]bool{}
	for _, s := range stage.Scenes {
		for _, system := range s.Systems {
			savedSystems[saved.Role{Scene: s.Name, System: system.Name}] = true
		}
	}
	rename := func(scene, system string) string {
		to := follow(c.Systems, system, func(name string) bool { return known.hasSystem(scene, name) })
		if savedSystems[saved.Role{Scene: scene, System: to}] { // the saved scene had both, so this is no rename
			return system
		}
		return to
	}
	for i := range stage.Scenes {
		s := &stage.Scenes[i]
		for j := range s.Systems {
			s.Systems[j].Name = rename(s.Name, s.Systems[j].Name)
		}
		s.Systems = slices.DeleteFunc(s.Systems, func(system saved.System) bool { return system.Name == "" })
	}
	for i := range file.World.Groups {
		file.World.Groups[i].RenameSystems(rename)
	}
}

// follow goes from a saved name through its renames until it reaches one that exists, or the last.
func follow(renames map[string]string, name string, exists func(string) bool) string {
	for range renames { // bounded, in case they form a cycle
		next, renamed := renames[name]
		if !renamed || exists(name) {
			break
		}
		name = next
	}
	return name
}
