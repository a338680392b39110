package schedule

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/saved"
)

// Scenes and systems come and go as a game runs, and a load must undo both, as a restore does.
// A snapshot holds the scenes themselves. A file has only names, so the host keeps the code that those stand for.

// lifeStage is how far a game, or one scene, has come.
type lifeStage uint8

const (
	duringSetUp lifeStage = iota // before the first tick, save or load
	duringPlay
	afterSave // after a save, or a load that succeeded
)

// addition records when a scene was first added to its game, or a system to its scene.
type addition struct {
	order uint64
	stage lifeStage
}

func (h *Host) newAddition(stage lifeStage) addition {
	h.additions++
	return addition{h.additions, stage}
}

// stage is the scene's own. One that is added during play has a set-up too.
func (s *Scene) stage() lifeStage {
	switch {
	case s.saved:
		return afterSave
	case s.Ticks > 0:
		return duringPlay
	}
	return duringSetUp
}

func (a addition) compare(b addition) int { return cmp.Compare(a.order, b.order) }

// undoneByLoad reports whether loading a save that lacks the scene or system removes it, as something that play added later.
// Otherwise it is taken as part of a newer version's set-up, which may well run after the first tick.
func (a addition) undoneByLoad(updated bool) bool {
	return a.stage == afterSave || a.stage == duringPlay && !updated
}

// sceneBlueprint is what it takes to add a scene again. It holds none of the memory that the scene's systems use.
type sceneBlueprint struct {
	populate func(*Member) error
	addition addition
	systems  map[string]systemBlueprint
}

// systemBlueprint is what it takes to add a system again.
type systemBlueprint struct {
	fields   any // the pointer that the system is, if no other may be it
	options  Options
	setup    func(*Member) error
	addition addition
}

// maxBlueprints bounds the memory of a game that keeps saving scenes or systems under new names.
// Beside the scenes of its set-up, a host keeps this many, the latest.
const maxBlueprints = 256

// keepBlueprint records the code of a scene and of its present systems.
func (h *Host) keepBlueprint(s *Scene) {
	b := h.blueprints[s.Name]
	if b == nil {
		b = &sceneBlueprint{systems: map[string]systemBlueprint{}}
		if h.blueprints[s.Name] = b; s.addition.stage != duringSetUp {
			h.laterBlueprints = append(h.laterBlueprints, s.Name)
		}
	}
	if len(b.systems) > len(s.members)+maxBlueprints {
		clear(b.systems)
	}
	b.populate, b.addition = s.populate, s.addition
	for _, m := range s.members {
		b.systems[m.Name()] = m.systemBlueprint
	}
	if len(h.laterBlueprints) > maxBlueprints+len(h.scenes) {
		delete(h.blueprints, h.laterBlueprints[0])
		h.laterBlueprints = slices.Delete(h.laterBlueprints, 0, 1)
	}
}

// EndSetUp records that the game has been built. Only the first call does anything.
func (h *Host) EndSetUp() {
	if h.stage != duringSetUp {
		return
	}
	for _, s := range h.scenes {
		s.noteStock()
		h.keepBlueprint(s)
	}
	h.stage = duringPlay
}

// noteStock records whether the set-up has put entities in the scene, other than through its Populate.
func (s *Scene) noteStock() {
	if s.host.stage == duringSetUp && s.populator == nil {
		s.stocked = s.stocked || s.Home.HoldsAny()
	}
}

// NoteSave records that some save names the present scenes and systems.
func (h *Host) NoteSave() {
	h.EndSetUp()
	h.stage = afterSave
	for _, s := range h.scenes {
		s.saved = true
		h.keepBlueprint(s)
	}
}

func (h *Host) canHaveScene(name string) bool {
	return h.Scene(name) != nil || h.blueprints[name] != nil
}

func (h *Host) canHaveSystem(scene, name string) bool {
	if s := h.Scene(scene); s != nil && s.Member(name) != nil {
		return true
	}
	b := h.blueprints[scene]
	return b != nil && b.systems[name].setup != nil
}

// CanRebuild reports whether Rebuild has work to do.
func (h *Host) CanRebuild(in *saved.Stage) bool {
	return slices.ContainsFunc(in.Scenes, func(want saved.Scene) bool {
		s := h.Scene(want.Name)
		return h.blueprints[want.Name] != nil && (s == nil || slices.ContainsFunc(want.Systems, func(system saved.System) bool {
			return s.Member(system.Name) == nil && h.canHaveSystem(s.Name, system.Name)
		}))
	})
}

// Rebuild adds again those of a save's scenes and systems that the host once had. It runs
// their Setups, so the game must be muted meanwhile, and restored or loaded afterwards.
func (h *Host) Rebuild(in *saved.Stage) error {
	for _, want := range in.Scenes {
		if b := h.blueprints[want.Name]; b != nil {
			if err := h.rebuild(&want, b); err != nil {
				return fmt.Errorf("adding scene %q again: %w", want.Name, err)
			}
		}
	}
	return nil
}

func (h *Host) rebuild(want *saved.Scene, b *sceneBlueprint) error {
	s := h.Scene(want.Name)
	var names []string
	for name, system := range b.systems {
		inSave := slices.ContainsFunc(want.Systems, func(o saved.System) bool { return o.Name == name })
		if inSave || s == nil && system.addition.stage == duringSetUp { // an update may have added one that the save lacks
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(x, y string) int { return b.systems[x].addition.compare(b.systems[y].addition) })
	if s == nil {
		if err := h.AddScene(want.Name, b.populate, func() error { return nil }); err != nil {
			return err
		}
		s = h.Scene(want.Name)
		s.addition = b.addition
	}
	for _, name := range names {
		system := b.systems[name]
		if s.Member(name) == nil { // an earlier system's Setup may have added it
			if err := s.Add(name, system.fields, system.options, false, system.setup); err != nil {
				return fmt.Errorf("system %q: %w", name, err)
			}
		}
		s.Member(name).addition = system.addition
	}
	// A system older than its scene belonged to an earlier scene of the same name. Neither one's systems are then an update to the other's.
	if slices.ContainsFunc(s.members, func(m *Member) bool { return m.addition.compare(s.addition) < 0 }) {
		for _, m := range s.members {
			m.addition.stage = afterSave
		}
	}
	return nil
}
