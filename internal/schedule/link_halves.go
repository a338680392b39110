package schedule

import (
	"slices"

	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/schedule/scene"
)

// localHalf pairs a simulated scene with the local scene of the same name that scene.Local describes.
// The local scene is in no stack: it is given the simulated scene's status, so pushing another local scene does not pause it.
type localHalf struct {
	simulated, local *Scene
	// run is the simulated scene's Populate system when the half was last populated, or nil.
	// A restart replaces that system, which is how the half knows to restart too.
	run *System
}

// isOutdated reports whether the simulated scene has started, restarted or gone since the half was last synced. A nil half has not.
func (h *localHalf) isOutdated() bool {
	return h != nil && (h.run != h.simulated.populateSystem || h.simulated.Entities.Removed())
}

// simulationRestored keeps the half from restarting after a load of the same run of its scene, which has a new Populate system.
func (h *localHalf) simulationRestored() {
	origin := func(run *System) *manifest.Origin {
		if run == nil {
			return nil
		}
		return run.populateStart
	}
	if was, now := origin(h.run), origin(h.simulated.populateSystem); was != nil && now != nil && was.Tick == now.Tick && was.Random == now.Random {
		h.run = h.simulated.populateSystem
	}
}

// syncHalves removes, adds, restarts, starts and stops the local halves to match their scenes. No local handler may be running.
func (l *Link) syncHalves() {
	l.halves = slices.DeleteFunc(l.halves, func(h *localHalf) bool {
		gone := l.Simulation.Scenes.Get(h.simulated.Name) != h.simulated
		if gone {
			l.stopHalf(h)
			h.local.remove()
		}
		return gone
	})
	for _, s := range l.Simulation.Scenes.list {
		if s.def.addHalf == nil {
			continue
		}
		if local := l.Local.Scenes.Get(s.Name); local == nil || local.half == nil {
			if err := l.addHalf(s); err != nil {
				l.Local.Dispatcher.Fail(err)
				return
			}
		}
	}
	for _, h := range l.halves { // every stop comes before any start, as in a switch
		if h.run != nil && h.isOutdated() {
			l.stopHalf(h)
			h.local.removeOwnedEntities()
			h.local.reset()
			h.run = nil
		} else if h.simulated.status == Inactive {
			h.local.stop()
		}
	}
	for _, h := range l.halves {
		if err := h.start(); err != nil {
			l.Local.Dispatcher.Fail(err)
			return
		}
	}
}

// addHalf adds a simulated scene's local half.
func (l *Link) addHalf(simulated *Scene) error {
	h := &localHalf{simulated: simulated}
	l.newHalf = h // its systems' Setups need the pairing, before the call below returns
	err := simulated.def.addHalf(&l.Local.Scenes)
	if l.newHalf = nil; err == nil {
		l.halves = append(l.halves, h)
	}
	return err
}

// stopHalf stops a half whose entities are about to be removed. Its watches run OnLeave for all that they have entered.
func (l *Link) stopHalf(h *localHalf) {
	h.local.stop()
	for _, w := range l.watches {
		if w.observer.localOwner.scene == h.local {
			w.leaveAll()
		}
	}
}

// start populates the half once its scene has been populated, and gives it the scene's status unless that is inactive.
func (h *localHalf) start() error {
	s, status := h.local, h.simulated.status
	if h.run == nil && h.simulated.populateSystem != nil {
		h.run = h.simulated.populateSystem
		if err := s.populate(true); err != nil {
			return err
		}
	}
	switch {
	case status == s.status || status == Inactive:
	case s.status == Inactive:
		s.startAs(status)
	case status == Paused:
		s.setStatus(Paused)
		publish(s.runtime, scene.Paused{Scene: s.Name})
	default:
		s.setStatus(Running)
		publish(s.runtime, scene.Resumed{Scene: s.Name})
	}
	return nil
}

// Half returns a simulated scene's local half, or nil.
func (s *Scene) Half() *Scene {
	if link := s.runtime.Link; link != nil && s.def.addHalf != nil {
		return link.Local.Scenes.Get(s.Name)
	}
	return nil
}

// IsHalf reports whether the scene is the local half of a simulated one.
func (s *Scene) IsHalf() bool { return s.half != nil }

// activeHalves lists the local halves that are running or paused. It is empty unless the runtime is local.
func (r *Runtime) activeHalves(yield func(*Scene) bool) {
	if !r.IsLocal() {
		return
	}
	for _, h := range r.Link.halves {
		if h.local.status != Inactive && !yield(h.local) {
			return
		}
	}
}

// ActiveEntries is Stack.Entries with any active local halves, whose other fields are unset.
func (r *Runtime) ActiveEntries() []StackEntry {
	entries := slices.Clip(r.Stack.Entries())
	for s := range r.activeHalves {
		at, _ := slices.BinarySearchFunc(entries, s, func(e StackEntry, s *Scene) int { return compareScenes(e.Scene, s) })
		entries = slices.Insert(entries, at, StackEntry{Scene: s})
	}
	return entries
}

// Level returns a scene's stack level. A local half has that of its simulated scene, and other local scenes are above the simulation's.
func (r *Runtime) Level(s *Scene) int {
	if !r.IsLocal() || s.status == Inactive {
		return r.Stack.Level(s)
	}
	below := &r.Link.Simulation.Stack
	if s.half != nil {
		return below.Level(s.half.simulated)
	}
	below.Entries() // brings the levels up to date
	return below.lastPushed.level + 1 + r.Stack.Level(s)
}
