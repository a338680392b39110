package schedule

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/singleton"
	"github.com/diorama/diorama/internal/event/named"
)

// ExportState writes the runtime's state for a save file: all that a [Snapshot] holds, apart from subscriptions.
// It encodes the values of components, resources, scene states and events with e, and returns the
// manifest, which is the file's table of contents. To load, a [LoadPlan] decodes both into a Snapshot.
func ExportState(r *Runtime, e *binary.Encoder) (*manifest.Game, error) {
	if err := r.checkTypesAreCopyable(); err != nil {
		return nil, binary.Unsavable("the game", err)
	}
	out := &manifest.Game{Tick: r.Global.Ticks, TickRate: r.TickRate}
	var worldErr, scenesErr, postedErr error
	out.World, worldErr = ecs.Export(r.World, e)
	out.Stage, scenesErr = r.exportScenes(e)
	out.Posted, postedErr = named.Export(r.Bus.Posted(), e)
	return out, cmp.Or(worldErr, scenesErr, postedErr)
}

// exportScenes fills in the scheduler's section of the manifest, which is named Stage after the public scene.Stage.
// It has the scenes, the random generator, and the names of the systems that were added to the game rather than to a scene.
func (r *Runtime) exportScenes(e *binary.Encoder) (out manifest.Stage, err error) {
	out = manifest.Stage{Random: pcgToWords(r.randSource.pcg), Removed: r.Definitions.removedScenes(), Installed: namesOf(r.Global.systems)}
	for _, s := range r.Scenes.list {
		// Level is the scene's stack level: the number of pushes at or below it. Pushed says that the scene
		// was itself pushed, pausing those below, and not activated beside another. Both are zero if it is inactive.
		saved := manifest.Scene{Name: s.Name, Ticks: s.Ticks, Active: r.Stack.Status(s) != Inactive, Level: r.Stack.Level(s), Pushed: r.Stack.node(s).pushed}
		if s.populateSystem != nil {
			// Populate is the function that spawns the scene's entities. Origin is
			// the tick and the random state with which it started, for a load that must rerun it.
			saved.Populated, saved.Origin = true, s.populateSystem.populateStart
		}
		for _, sys := range s.systems {
			saved.Systems = append(saved.Systems, manifest.System{Name: sys.Name(), Disabled: sys.disabled})
		}
		// ZeroState has the system.State values that are zero, and State the others.
		// A load can thus tell a value that play has zeroed from one that the saved game never had.
		if saved.State, saved.ZeroState, err = singleton.Export(&s.State, e); err != nil {
			return out, fmt.Errorf("scene %q: state %w", s.Name, err)
		}
		out.Scenes = append(out.Scenes, saved)
	}
	return out, nil
}

// The reasons that CheckSubscriptions gives. The first advises subscribing in a system's Setup, which every
// load has run, and having the handler test a flag in system.State, which the save holds.
var (
	errMadeAfterSetup = errors.New("it was made after Setup, so no load would make it again; " +
		"make it in Setup under a condition in State, or save with save.SkipLate")
	errInPopulate = errors.New("a load does not run Populate again; make it in the Setup of one of the scene's systems, " +
		"which can find entities through a cache, by name, or by an ID that Populate puts in system.State")
)

// CheckSubscriptions returns an error if a subscription, a system.Cache or a cache's hook was made outside a
// system's Setup. A file cannot hold functions and a load keeps only what Setups made, so it would be lost.
// With skipLate the caller accepts losing those that handlers made, and only those of a scene's Populate are an error.
func (r *Runtime) CheckSubscriptions(skipLate bool) (err error) {
	r.eachSystem(func(sys *System) {
		if s := sys.scene; sys == s.populateSystem {
			if what := sys.describeAddedSince(&subscriptionRecord{}); what != "" {
				err = cmp.Or(err, binary.Unsavable(fmt.Sprintf("scene %q: %s in its Populate", s.Name, what), errInPopulate))
			}
		} else if what := sys.describeAddedSince(&sys.madeInSetup); what != "" && !skipLate {
			err = cmp.Or(err, binary.Unsavable(fmt.Sprintf("scene %q: system %q: %s", s.Name, sys.Name(), what), errMadeAfterSetup))
		}
	})
	return err
}

// describeAddedSince names, for an error message, the first subscription, cache or hook that the system has
// made since an earlier record, or returns "". Each cache is one of sys.queries.
// A system only appends to these lists, so whatever lies beyond the record's lengths is new.
func (sys *System) describeAddedSince(record *subscriptionRecord) string {
	if subs := sys.subs[len(record.subs):]; len(subs) > 0 {
		return "the subscription to " + subs[0].handler.Event()
	}
	if len(sys.queries) > len(record.queries) {
		return "a cache"
	}
	for i, q := range sys.queries {
		if hooks := q.Hooks(); hooks.Len() > record.hooks[i].Len() {
			return "an OnEnter or OnLeave"
		}
	}
	return ""
}
