package schedule

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
)

// Manifest describes, for a save file, all that a [Snapshot] holds apart from subscriptions.
// The values of components, resources, scene states and events go to the encoder. A [LoadPlan] reads it back.
func (r *Runtime) Manifest(e *binary.Encoder) (*manifest.Game, error) {
	if err := r.checkCopyable(); err != nil {
		return nil, binary.Unsavable("the game", err)
	}
	out := &manifest.Game{Tick: r.Global.Ticks, TickRate: r.TickRate}
	var worldErr, scenesErr, postedErr error
	out.World, worldErr = r.World.Export(e)
	out.Stage, scenesErr = r.exportScenes(e)
	out.Posted, postedErr = r.Bus.Posted().Export(e)
	return out, cmp.Or(worldErr, scenesErr, postedErr)
}

func (r *Runtime) exportScenes(e *binary.Encoder) (out manifest.Stage, err error) {
	out = manifest.Stage{Random: pcgToWords(r.randSource.pcg), Removed: r.Definitions.removedScenes(), Installed: namesOf(r.Global.systems)}
	for _, s := range r.Scenes.list {
		saved := manifest.Scene{Name: s.Name, Ticks: s.Ticks}
		if r.Stack.Status(s) != Inactive {
			saved.Active, saved.Level, saved.Pushed = true, r.Stack.Level(s), r.Stack.node(s).pushed
		}
		if s.populator != nil {
			saved.Populated, saved.Origin = true, s.populator.origin
		}
		for _, sys := range s.systems {
			saved.Systems = append(saved.Systems, manifest.System{Name: sys.Name(), Disabled: sys.disabled})
		}
		if saved.State, saved.ZeroState, err = s.State.Export(e); err != nil {
			return out, fmt.Errorf("scene %q: state %w", s.Name, err)
		}
		out.Scenes = append(out.Scenes, saved)
	}
	return out, nil
}

var (
	errAfterSetup = errors.New("it was made after Setup, so no load would make it again; " +
		"make it in Setup under a condition in State, or save with save.SkipLate")
	errInPopulate = errors.New("a load does not run Populate again; make it in the Setup of one of the scene's systems, " +
		"which can find entities through a cache, by name, or by an ID that Populate puts in system.State")
)

// CheckSubscriptions returns an error if a subscription, cache or hook was made outside a Setup. A file cannot
// hold functions, so a load would lose it. With skipLate, only those that a Populate made are an error.
func (r *Runtime) CheckSubscriptions(skipLate bool) (err error) {
	r.eachSystem(func(sys *System) {
		if s := sys.scene; sys == s.populator {
			if what := sys.firstAddedSince(&subscriptionRecord{}); what != "" {
				err = cmp.Or(err, binary.Unsavable(fmt.Sprintf("scene %q: %s in its Populate", s.Name, what), errInPopulate))
			}
		} else if what := sys.firstAddedSince(&sys.afterSetup); what != "" && !skipLate {
			err = cmp.Or(err, binary.Unsavable(fmt.Sprintf("scene %q: system %q: %s", s.Name, sys.Name(), what), errAfterSetup))
		}
	})
	return err
}

// firstAddedSince describes a subscription, cache or hook that the system has and an earlier record lacks, or returns "".
func (sys *System) firstAddedSince(record *subscriptionRecord) string {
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
