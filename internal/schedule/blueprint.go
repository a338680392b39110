package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/codec/schema"
)

// Scenes and systems come and go as a game runs, and a load must undo both, as a restore does.
// A snapshot holds the scenes themselves. A file has only names, so the host keeps the code that those stand for.

// lifecycle is how far a game has come.
type lifecycle uint8

const (
	duringSetUp lifecycle = iota // before the first tick, save or load
	duringPlay
	afterSave // after a save, or a load that succeeded
)

// sceneBlueprint is what it takes to add a scene again. It holds none of the memory that the scene's systems use.
type sceneBlueprint struct {
	populate func(*Member) error
	order    uint64    // among all the scenes and systems that the game has added
	addedIn  lifecycle // of the game
	// systems has all that the scene has had at a save, or at the end of the game's set-up.
	systems map[string]systemBlueprint
}

// systemBlueprint is what it takes to add a system again.
type systemBlueprint struct {
	fields  any // the system's struct pointer, which only one scene may use; else nil
	options Options
	setup   func(*Member) error
	order   uint64
	// addedInPlay is set if its scene had run or been saved before. Loading a save that lacks the system then removes it.
	addedInPlay bool
}

func (b systemBlueprint) compare(o systemBlueprint) int { return cmp.Compare(b.order, o.order) }

// undoneByLoad reports whether loading a save that lacks the scene removes it, as one that play added later.
// Otherwise it is taken as part of a newer version's set-up, which may well run after the first tick.
func (b *sceneBlueprint) undoneByLoad(updated bool) bool {
	return b.addedIn == afterSave || b.addedIn == duringPlay && !updated
}

// Blueprints holds the code of some scenes, by name.
type Blueprints map[string]*sceneBlueprint

// SaveID tells a game's saves apart, as far as it matters for their scenes.
type SaveID uint64

// IDOf derives a save's ID from its manifest.
func IDOf(file *manifest.Game) SaveID {
	var h schema.Hasher
	for _, n := range []uint64{file.Tick, file.World.Seed, file.Stage.Random[0], file.Stage.Random[1]} {
		h.Uint64(n)
	}
	for _, s := range file.Stage.Scenes {
		h.String(s.Name)
		h.Uint64(s.Ticks)
		h.Uint64(uint64(len(s.Systems)))
		for _, system := range s.Systems {
			h.String(system.Name)
		}
	}
	return SaveID(h.Sum())
}

// knownSave is a save that the game has written or loaded, with the scenes that it had then.
type knownSave struct {
	id     SaveID
	scenes Blueprints
}

// maxKnownSaves bounds the memory of a game that keeps saving new scenes. Saves with the same scenes share one map.
const maxKnownSaves = 256

// recordSystems adds the scene's present systems to its blueprint.
func (s *Scene) recordSystems() {
	if s.blueprint.systems == nil {
		s.blueprint.systems = map[string]systemBlueprint{}
	}
	for _, m := range s.members {
		s.blueprint.systems[m.Name()] = m.systemBlueprint
	}
}

// keepFromSetUp lets any save bring back a scene of the set-up, whichever process wrote that save.
func (h *Host) keepFromSetUp(s *Scene) {
	s.recordSystems()
	h.setUpScenes[s.Name] = s.blueprint
}

// EndSetUp records that the game has been built. Only the first call does anything.
func (h *Host) EndSetUp() {
	if h.lifecycle != duringSetUp {
		return
	}
	h.copyFirstValues()
	for _, s := range h.scenes {
		s.recordSetUpEntities()
		h.keepFromSetUp(s)
	}
	h.lifecycle = duringPlay
}

// NoteSave records that a save names the present scenes and systems.
func (h *Host) NoteSave(id SaveID) {
	h.EndSetUp()
	h.lifecycle = afterSave
	scenes := make(Blueprints, len(h.scenes))
	for _, s := range h.scenes {
		s.recordSystems()
		s.saved, scenes[s.Name] = true, s.blueprint
	}
	if n := len(h.knownSaves); n > 0 && maps.Equal(h.knownSaves[n-1].scenes, scenes) {
		scenes = h.knownSaves[n-1].scenes
	}
	h.knownSaves = slices.DeleteFunc(h.knownSaves, func(known knownSave) bool { return known.id == id })
	if h.knownSaves = append(h.knownSaves, knownSave{id, scenes}); len(h.knownSaves) > maxKnownSaves {
		h.knownSaves = slices.Delete(h.knownSaves, 0, 1)
	}
}

// BlueprintsFor returns the code that a save's scene names stand for. For a save that the game knows, that is the scenes
// that it had then. Otherwise it is the present scene of each name, or failing that, the one that the set-up added.
func (h *Host) BlueprintsFor(id SaveID) Blueprints {
	all := maps.Clone(h.setUpScenes)
	for _, s := range h.scenes {
		s.recordSystems()
		all[s.Name] = s.blueprint
	}
	for _, known := range h.knownSaves {
		if known.id == id {
			maps.Copy(all, known.scenes)
		}
	}
	return all
}

func (all Blueprints) hasScene(name string) bool { return all[name] != nil }

func (all Blueprints) hasSystem(scene, name string) bool {
	return all.hasScene(scene) && all[scene].systems[name].setup != nil
}

// CanRebuild reports whether Rebuild has work to do.
func (h *Host) CanRebuild(in *manifest.Stage, all Blueprints) bool {
	return slices.ContainsFunc(in.Scenes, func(want manifest.Scene) bool {
		s := h.Scene(want.Name)
		if s == nil || s.blueprint != all[want.Name] {
			return all.hasScene(want.Name)
		}
		return slices.ContainsFunc(want.Systems, func(system manifest.System) bool {
			return s.Member(system.Name) == nil && all.hasSystem(s.Name, system.Name)
		})
	})
}

// Rebuild adds again those of a save's scenes and systems that the host once had, in place of any later scene of the
// same name. It runs their Setups and stops all scenes, so the game must be muted meanwhile, and restored afterwards.
func (h *Host) Rebuild(in *manifest.Stage, all Blueprints) error {
	h.Layout.Set(nil)
	h.Planned.Set(nil)
	for _, want := range in.Scenes {
		if b := all[want.Name]; b != nil {
			if err := h.rebuild(&want, b); err != nil {
				return fmt.Errorf("adding scene %q again: %w", want.Name, err)
			}
		}
	}
	return nil
}

func (h *Host) rebuild(want *manifest.Scene, b *sceneBlueprint) error {
	s := h.Scene(want.Name)
	if s != nil && s.blueprint != b {
		s.close()
		h.drop(s)
		h.World.Flush()
	}
	if s = h.Scene(want.Name); s == nil {
		if err := h.addScene(want.Name, b, func() error { return nil }); err != nil {
			return err
		}
		s = h.Scene(want.Name)
	}
	inSave := map[string]bool{}
	for _, system := range want.Systems {
		inSave[system.Name] = true
	}
	for _, name := range slices.SortedFunc(maps.Keys(b.systems), func(x, y string) int { return b.systems[x].compare(b.systems[y]) }) {
		system := b.systems[name]
		if system.addedInPlay && !inSave[name] {
			continue
		}
		if s.Member(name) == nil { // an earlier system's Setup may have added it
			if err := s.Add(name, system.fields, system.options, false, system.setup); err != nil {
				return fmt.Errorf("system %q: %w", name, err)
			}
		}
		s.Member(name).systemBlueprint = system
	}
	return nil
}
