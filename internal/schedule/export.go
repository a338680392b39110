package schedule

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
)

var (
	errLate = errors.New("it was made after Setup, so no load would make it again; " +
		"make it in Setup under a condition in State, or save with save.SkipLate")
	errInPopulate = errors.New("a load does not run Populate again; make it in the Setup of one of the scene's systems, " +
		"which can find entities through a cache, by name, or by an ID that Populate puts in system.State")
)

// CheckSubscriptions returns an error if there is a subscription, cache or hook that no Setup made, and so no load would.
// With skipLate, only those of a Populate count.
func (h *Host) CheckSubscriptions(skipLate bool) error {
	for _, s := range append([]*Scene{h.Builtin}, h.scenes...) {
		if s.populator != nil {
			if what := s.populator.beyond(&wiring{}); what != "" {
				return binary.Unsavable(fmt.Sprintf("scene %q: %s in its Populate", s.Name, what), errInPopulate)
			}
		}
		for _, m := range s.members {
			if what := m.beyond(&m.fixed); what != "" && !skipLate {
				return binary.Unsavable(fmt.Sprintf("scene %q: system %q: %s", s.Name, m.Name(), what), errLate)
			}
		}
	}
	return nil
}

// beyond describes the first thing that a member has made since a record was taken, or returns "".
func (m *Member) beyond(record *wiring) string {
	if subs := m.subs[len(record.subs):]; len(subs) > 0 {
		return "the subscription to " + subs[0].handler.Event()
	}
	if len(m.queries) > len(record.queries) {
		return "a cache"
	}
	for i, q := range m.queries {
		if hooks := q.Hooks(); hooks.Len() > record.hooks[i].Len() {
			return "an OnEnter or OnLeave"
		}
	}
	return ""
}

// Export writes all that Save copies, subscriptions aside, in the terms of a file. The host must be Copyable.
func (h *Host) Export(e *binary.Encoder) (manifest.Stage, error) {
	out := manifest.Stage{Random: words(h.dice.pcg)}
	out.Removed = slices.DeleteFunc(slices.Sorted(maps.Keys(h.removed)), func(name string) bool { return !h.removed[name] || h.Scene(name) != nil })
	for _, m := range h.Builtin.members {
		out.Installed = append(out.Installed, m.Name())
	}
	for _, s := range h.scenes {
		scene, err := s.export(e)
		if err != nil {
			return out, fmt.Errorf("scene %q: state %w", s.Name, err)
		}
		out.Scenes = append(out.Scenes, scene)
	}
	return out, nil
}

func (s *Scene) export(e *binary.Encoder) (out manifest.Scene, err error) {
	out = manifest.Scene{Name: s.Name, Ticks: s.Ticks, Populated: s.populator != nil}
	if layout := &s.host.Layout; layout.Status(s) != Inactive {
		out.Active, out.Level, out.Pushed = true, layout.Level(s), layout.node(s).pushed
	}
	for _, m := range s.members {
		out.Systems = append(out.Systems, manifest.System{Name: m.Name(), Disabled: m.disabled})
	}
	if out.Populated && s.populator.origin != nil {
		o := s.populator.origin
		out.Origin = &manifest.Origin{Tick: o.tick, Random: words(o.pcg)}
	}
	out.State, out.ZeroState, err = s.State.Export(e)
	return out, err
}
