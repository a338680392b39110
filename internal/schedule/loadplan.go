package schedule

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs"
)

// LoadPlan pairs the scenes and systems that a save names with the host's own, which have the code.
type LoadPlan struct {
	host    *Host
	file    *manifest.Game
	changes *Changes
	scenes  []*scenePlan // in the order that the scenes will have
	byName  map[string]*scenePlan
	// added are the systems, installed ones too, that the saved game did not have.
	added map[*Member]bool
	// needsUpgrade describes the first state that the set-up made and the save lacks, which only an upgrade step can make.
	needsUpgrade error
}

// scenePlan is a scene, and what the save says of it.
type scenePlan struct {
	*manifest.Scene
	scene     *Scene
	members   []*Member
	disabled  map[string]bool // has a key for each saved system
	populator *Member         // nil if the scene has not been populated
}

// PlanLoad checks that the host has the scenes and systems of a save, and changes nothing.
// Unless the game is updated, its set-up must have added no others, and the systems must be in the same order.
func (h *Host) PlanLoad(file *manifest.Game, changes *Changes) (*LoadPlan, error) {
	in := &file.Stage
	p := &LoadPlan{host: h, file: file, changes: changes, byName: map[string]*scenePlan{}, added: map[*Member]bool{}}
	if err := cmp.Or(p.matchInstalled(), checkLevels(in.Scenes)); err != nil {
		return nil, err
	}
	for i := range in.Scenes {
		if err := p.addSaved(&in.Scenes[i]); err != nil {
			return nil, fmt.Errorf("scene %q: %w", in.Scenes[i].Name, err)
		}
	}
	for _, s := range h.scenes {
		if p.Has(s.Name) || slices.Contains(in.Removed, s.Name) || s.blueprint.undoneByLoad(changes.Updated) {
			continue
		}
		if !changes.Updated {
			return nil, binary.Mismatch("it has no scene %q; if that is new, load with save.Updated", s.Name)
		}
		p.addNew(s)
	}
	if changes.Updated {
		p.orderScenes()
	}
	return p, nil
}

// orderScenes puts the scenes in the order in which this game added them, if an update has added one or changed that order.
func (p *LoadPlan) orderScenes() {
	asAdded := func(a, b *scenePlan) int { return cmp.Compare(a.scene.blueprint.order, b.scene.blueprint.order) }
	ofSetUp := slices.DeleteFunc(slices.Clone(p.scenes), func(s *scenePlan) bool { return s.scene.blueprint.addedIn != duringSetUp })
	if len(p.scenes) > len(p.byName) || !slices.IsSortedFunc(ofSetUp, asAdded) {
		slices.SortFunc(p.scenes, asAdded)
	}
}

func (p *LoadPlan) matchInstalled() error {
	installed := p.file.Stage.Installed
	for _, name := range installed {
		if p.host.Builtin.Member(name) == nil && !p.changes.Updated {
			return binary.Mismatch("it had the system %q installed; install it before loading, "+
				"or if it has changed, load with save.RenameSystem or save.DropSystem", name)
		}
	}
	for _, m := range p.host.Builtin.members {
		if !slices.Contains(installed, m.Name()) {
			p.added[m] = true
		}
	}
	return nil
}

// checkLevels checks that each level of the layout was made by one push.
func checkLevels(scenes []manifest.Scene) error {
	pushes, top := map[int]bool{}, 0
	for _, s := range scenes {
		if s.Level < 0 || s.Level > 0 && !s.Active || s.Pushed && (s.Level == 0 || pushes[s.Level]) {
			return binary.Corrupt("scene %q cannot be on level %d", s.Name, s.Level)
		}
		if top = max(top, s.Level); s.Pushed {
			pushes[s.Level] = true
		}
	}
	if len(pushes) != top {
		return binary.Corrupt("%d pushes cannot make %d levels of scenes", len(pushes), top)
	}
	return nil
}

// addSaved plans a scene that the save has.
func (p *LoadPlan) addSaved(in *manifest.Scene) error {
	s := p.host.Scene(in.Name)
	switch {
	case p.Has(in.Name), in.Origin != nil && !in.Populated:
		return binary.Corrupt("it is listed twice, or has the origin of a Populate that never ran")
	case s == nil:
		return binary.Mismatch("this game has no such scene; add it before loading, " +
			"or if it has changed, load with save.RenameScene or save.DropScene")
	}
	plan := &scenePlan{Scene: in, scene: s, disabled: map[string]bool{}}
	p.scenes, p.byName[in.Name] = append(p.scenes, plan), plan
	if in.Populated {
		plan.populator = s.newPopulator()
		plan.populator.origin = originOf(in.Origin)
	}
	if err := p.matchSystems(plan); err != nil || !in.Active {
		return err
	}
	return s.Order()
}

// matchSystems chooses the systems that a saved scene will have.
func (p *LoadPlan) matchSystems(plan *scenePlan) error {
	s, updated := plan.scene, p.changes.Updated
	var gone []manifest.System
	for _, system := range plan.Systems {
		if _, twice := plan.disabled[system.Name]; twice {
			return binary.Corrupt("it has the system %q twice", system.Name)
		}
		if plan.disabled[system.Name] = system.Disabled; s.Member(system.Name) == nil {
			gone = append(gone, system)
		}
	}
	if len(gone) > 0 && !updated {
		return binary.Mismatch("%w; add it before loading, or if it has changed, load with save.RenameSystem or save.DropSystem", s.Unknown(gone[0].Name))
	}
	var added []*Member
	for _, m := range slices.SortedStableFunc(slices.Values(s.members), func(a, b *Member) int { return a.compare(b.systemBlueprint) }) {
		_, known := plan.disabled[m.Name()]
		if !known && m.addedInPlay {
			continue
		}
		if i := len(plan.members); !updated && (i >= len(plan.Systems) || plan.Systems[i].Name != m.Name()) {
			return binary.Mismatch("the system %q was not there, or was added in another order; if that is meant, load with save.Updated", m.Name())
		}
		if plan.members = append(plan.members, m); !known {
			p.added[m], added = true, append(added, m)
		}
	}
	return p.checkNotRenamed(s, added, gone)
}

// checkNotRenamed refuses a new system that may be a gone one under another name, wherever the difference would show:
// the old one's registrations or its being disabled would be lost, or OnEnter would run a second time for its entities.
func (p *LoadPlan) checkNotRenamed(s *Scene, added []*Member, gone []manifest.System) error {
	var goneNames, addedNames []string
	matters := false
	for _, old := range gone {
		goneNames = append(goneNames, old.Name)
		matters = matters || old.Disabled || p.file.World.Mentions(manifest.SceneSystem{Scene: s.Name, System: old.Name})
	}
	for _, m := range added {
		addedNames, matters = append(addedNames, m.Name()), matters || m.hasOnEnter()
	}
	if !matters || len(gone) == 0 || len(added) == 0 {
		return nil
	}
	return binary.Mismatch("the systems %q are gone and %q are new; for each that is gone, "+
		"load with save.RenameSystem if it has a new name, and otherwise with save.DropSystem", goneNames, addedNames)
}

// addNew plans a scene that the saved game did not have. It will be inactive and empty.
func (p *LoadPlan) addNew(s *Scene) {
	p.scenes = append(p.scenes, &scenePlan{Scene: &manifest.Scene{Name: s.Name}, scene: s, members: slices.Clone(s.members)})
	for _, m := range s.members {
		p.added[m] = true
	}
	if s.hasSetUpEntities {
		p.needsUpgrade = cmp.Or(p.needsUpgrade, fmt.Errorf("scene %q is new, and the set-up puts entities in it", s.Name))
	}
}

// Has reports whether the save has a scene.
func (p *LoadPlan) Has(scene string) bool { return p.byName[scene] != nil }

// Import fills a zero snapshot, to go with one of the world, which Import may give more resources.
// Each system has the subscriptions and caches that its Setup made.
func (p *LoadPlan) Import(to *Snapshot, d *binary.Decoder, world *ecs.Snapshot) error {
	to.pcg, to.scenes = generator(p.file.Stage.Random), make([]savedScene, len(p.scenes))
	for i, plan := range p.scenes {
		p.host.added++
		s := &to.scenes[i]
		s.scene, s.seq, s.ticks, s.populated = plan.scene, p.host.added, plan.Ticks, plan.Populated
		if err := s.state.Import(plan.State, plan.ZeroState, d); err != nil {
			return fmt.Errorf("scene %q: state: %w", plan.Name, err)
		}
		if s.populated {
			s.members = append(s.members, savedMember{member: plan.populator, wiring: plan.populator.fixed})
		}
		for _, m := range plan.members {
			disabled, known := plan.disabled[m.Name()]
			s.members = append(s.members, savedMember{m, disabled || !known && m.disabled, m.fixed})
		}
		if plan.Active {
			to.layout = append(to.layout, Placement{plan.scene, plan.Level, plan.Pushed})
		}
	}
	p.keepSetupEffects(world.Resources(), to.scenes)
	return nil
}

// Commit records that the load has succeeded.
func (p *LoadPlan) Commit(id SaveID) {
	for _, name := range p.file.Stage.Removed {
		p.host.remember(name, true)
	}
	p.host.NoteSave(id)
}
