package gamestate

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/scene"
)

// Migration says how a game's scenes and systems differ from those in its older saves.
// The options Updated, RenameScene, DropScene, RenameSystem and DropSystem of package save fill it in.
type Migration struct {
	// Updated allows new scenes, and systems that are added, gone or in another order.
	Updated bool
	// Scenes and Systems map old names to new ones. An empty new name means that the scene or system is dropped.
	Scenes, Systems map[string]string
}

// apply rewrites a save's manifest, or table of contents, to use the game's current names, and returns the saved scenes
// that it renamed or dropped. A save that has the current names already is left alone. defs has the scenes and
// systems that the game has or can add again, and global holds the systems that were added to the game rather than to a scene.
//
// A dropped scene stays in the manifest with its entities, but without its systems and state. The loader removes it last.
func (m *Migration) apply(file *manifest.Game, defs schedule.SceneDefs, global *schedule.Scene) (renamed []scene.Renamed, dropped []string) {
	if len(m.Scenes)+len(m.Systems) == 0 {
		return nil, nil
	}
	stage := &file.Stage
	newNames := m.newSceneNames(stage, defs)
	for i := range stage.Scenes {
		s := &stage.Scenes[i]
		if to, changes := newNames[s.Name]; to != "" {
			renamed = append(renamed, scene.Renamed{From: s.Name, To: to})
			s.Name = to
		} else if changes {
			dropped = append(dropped, s.Name)
			s.Systems, s.State, s.ZeroState, s.Origin = nil, nil, nil, nil
		}
	}
	for i, name := range stage.Removed {
		stage.Removed[i] = cmp.Or(newNames[name], name)
	}
	for i := range file.World.Groups {
		file.World.Groups[i].RenameScenes(newNames)
	}
	for i, name := range stage.Installed {
		stage.Installed[i] = followRenames(m.Systems, name, func(name string) bool { return global.System(name) != nil })
	}
	stage.Installed = slices.DeleteFunc(stage.Installed, func(name string) bool { return name == "" })
	m.renameSceneSystems(file, defs)
	return renamed, dropped
}

// newSceneNames maps each saved scene that is renamed to its new name, and each that is dropped to "".
// A scene is renamed even if the game has reused its old name for another, provided that the save lacks the new name.
func (m *Migration) newSceneNames(stage *manifest.Stage, defs schedule.SceneDefs) map[string]string {
	savedNames := slices.Clone(stage.Removed)
	for _, s := range stage.Scenes {
		savedNames = append(savedNames, s.Name)
	}
	newNames, taken := map[string]string{}, map[string]bool{}
	for _, name := range savedNames {
		taken[name] = true
	}
	for range m.Scenes { // several passes, since one rename may free the name that another needs
		for _, name := range savedNames {
			next, listed := m.Scenes[name]
			if _, done := newNames[name]; done || !listed {
				continue
			}
			to := followRenames(m.Scenes, next, defs.HasScene)
			if !taken[to] && (defs.HasScene(to) || !defs.HasScene(name)) {
				// The old name becomes free, and the new one is taken unless the scene is dropped.
				newNames[name], taken[name], taken[to] = to, false, to != ""
			}
		}
	}
	return newNames
}

// renameSceneSystems renames and drops systems, both in the saved scenes and in
// each archetype's lists of the systems that its entities are registered with or excluded from.
func (m *Migration) renameSceneSystems(file *manifest.Game, defs schedule.SceneDefs) {
	inSave := map[manifest.SceneSystem]bool{}
	for _, s := range file.Stage.Scenes {
		for _, system := range s.Systems {
			inSave[manifest.SceneSystem{Scene: s.Name, System: system.Name}] = true
		}
	}
	newName := func(scene, system string) string {
		to := followRenames(m.Systems, system, func(name string) bool { return defs.HasSystem(scene, name) })
		if inSave[manifest.SceneSystem{Scene: scene, System: to}] { // the saved scene had both names, so they are two systems
			return system
		}
		return to
	}
	for i := range file.Stage.Scenes {
		s := &file.Stage.Scenes[i]
		for j := range s.Systems {
			s.Systems[j].Name = newName(s.Name, s.Systems[j].Name)
		}
		s.Systems = slices.DeleteFunc(s.Systems, func(system manifest.System) bool { return system.Name == "" })
	}
	for i := range file.World.Groups {
		file.World.Groups[i].RenameSystems(newName)
	}
}

// followRenames follows a chain of renames from a name, and returns the first name that exists, or else the last.
func followRenames(renames map[string]string, name string, exists func(string) bool) string {
	for range renames { // bounded, in case the renames form a cycle
		next, renamed := renames[name]
		if !renamed || exists(name) {
			break
		}
		name = next
	}
	return name
}
