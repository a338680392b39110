package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/diorama/diorama/internal/codec/manifest"
)

// NeedsRebuild reports whether a save names a scene or a system that the game does not have now, but that defs can add again.
func (r *Runtime) NeedsRebuild(saved []manifest.Scene, defs SceneDefs) bool {
	return slices.ContainsFunc(saved, func(want manifest.Scene) bool {
		s := r.Scenes.Get(want.Name)
		if s == nil || s.def != defs[want.Name] {
			return defs.HasScene(want.Name)
		}
		return slices.ContainsFunc(want.Systems, func(system manifest.System) bool {
			return s.System(system.Name) == nil && defs.HasSystem(s.Name, system.Name)
		})
	})
}

// Rebuild adds a save's missing scenes and systems again from their [Definitions], so that a [LoadPlan] finds them.
// It empties the scene stack and runs Setups, so the caller must mute the dispatcher meanwhile, and restore a snapshot afterwards.
func (r *Runtime) Rebuild(saved []manifest.Scene, defs SceneDefs) error {
	r.Stack.set(nil)
	r.Changes.planned.set(nil)
	for _, want := range saved {
		if def := defs[want.Name]; def != nil {
			if err := r.Scenes.rebuild(&want, def); err != nil {
				return fmt.Errorf("adding scene %q again: %w", want.Name, err)
			}
		}
	}
	return nil
}

func (set *SceneSet) rebuild(want *manifest.Scene, def *sceneDef) error {
	if s := set.Get(want.Name); s != nil && s.def != def { // a later scene has taken the name
		set.remove(s)
	}
	if set.Get(want.Name) == nil {
		if err := set.add(want.Name, def, func() error { return nil }); err != nil {
			return err
		}
	}
	s, inSave := set.Get(want.Name), map[string]bool{}
	for _, system := range want.Systems {
		inSave[system.Name] = true
	}
	asAdded := func(a, b string) int { return cmp.Compare(def.systems[a].serial, def.systems[b].serial) }
	for _, name := range slices.SortedFunc(maps.Keys(def.systems), asAdded) {
		system := def.systems[name]
		if system.addedInPlay && !inSave[name] {
			continue
		}
		if s.System(name) == nil { // an earlier system's Setup may have added it
			if err := s.AddSystem(name, system.instance, system.options, false, system.setup); err != nil {
				return fmt.Errorf("system %q: %w", name, err)
			}
		}
		s.System(name).systemDef = system // with its original serial and addedInPlay
	}
	return nil
}
