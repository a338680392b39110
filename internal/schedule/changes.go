package schedule

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/internal/codec/manifest"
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
// The changes do nothing to a newer save.
// A scene that is gone keeps its entities and loses its systems and state: the loader removes it last.
func (c *Changes) Apply(h *Host, known Blueprints, file *manifest.Game) (changed []SceneChange) {
	if len(c.Scenes)+len(c.Systems) == 0 {
		return nil
	}
	stage := &file.Stage
	names := c.sceneNames(known, stage)
	for i := range stage.Scenes {
		s := &stage.Scenes[i]
		to, changes := names[s.Name]
		if !changes {
			continue
		}
		if changed = append(changed, SceneChange{s.Name, to}); to == "" {
			s.Systems, s.State, s.ZeroState, s.Origin = nil, nil, nil, nil
		} else {
			s.Name = to
		}
	}
	for i, name := range stage.Removed {
		stage.Removed[i] = cmp.Or(names[name], name)
	}
	for i := range file.World.Groups {
		file.World.Groups[i].RenameScenes(names)
	}
	c.applyToSystems(h, known, file)
	return changed
}

// sceneNames returns the new name of each of a save's scenes that has one, or "" if it is gone.
// A scene whose old name the game has given to a new scene is renamed too, provided that the save lacks its new name.
func (c *Changes) sceneNames(known Blueprints, stage *manifest.Stage) map[string]string {
	savedNames := slices.Clone(stage.Removed)
	for _, s := range stage.Scenes {
		savedNames = append(savedNames, s.Name)
	}
	names, taken := map[string]string{}, map[string]bool{}
	for _, name := range savedNames {
		taken[name] = true
	}
	for range c.Scenes { // one rename may free the name that another needs
		for _, name := range savedNames {
			next, listed := c.Scenes[name]
			if _, done := names[name]; done || !listed {
				continue
			}
			to := follow(c.Scenes, next, known.hasScene)
			if !taken[to] && (known.hasScene(to) || !known.hasScene(name)) {
				names[name], taken[name], taken[to] = to, false, to != ""
			}
		}
	}
	return names
}

func (c *Changes) applyToSystems(h *Host, known Blueprints, file *manifest.Game) {
	stage := &file.Stage
	for i, name := range stage.Installed {
		stage.Installed[i] = follow(c.Systems, name, func(name string) bool { return h.Builtin.Member(name) != nil })
	}
	stage.Installed = slices.DeleteFunc(stage.Installed, func(name string) bool { return name == "" })

	savedSystems := map[manifest.SceneSystem]bool{}
	for _, s := range stage.Scenes {
		for _, system := range s.Systems {
			savedSystems[manifest.SceneSystem{Scene: s.Name, System: system.Name}] = true
		}
	}
	rename := func(scene, system string) string {
		to := follow(c.Systems, system, func(name string) bool { return known.hasSystem(scene, name) })
		if savedSystems[manifest.SceneSystem{Scene: scene, System: to}] { // the saved scene had both, so this is no rename
			return system
		}
		return to
	}
	for i := range stage.Scenes {
		s := &stage.Scenes[i]
		for j := range s.Systems {
			s.Systems[j].Name = rename(s.Name, s.Systems[j].Name)
		}
		s.Systems = slices.DeleteFunc(s.Systems, func(system manifest.System) bool { return system.Name == "" })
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
