package ecs

// Anchors keeps the local entities that stand for simulated ones. Package schedule implements it, since anchors have transforms.
type Anchors interface {
	// For returns the anchor of a living simulated entity, which it spawns if need be.
	For(simulated ID) (ID, error)
	// Target returns the simulated entity that a local one stands for, or zero if it is not an anchor.
	Target(local ID) ID
}

// localState is what a local world knows of its simulation. It is zero in any other world.
type localState struct {
	simulation *World
	anchors    Anchors
	adoptions  []adoption
}

// adoption is a new local entity that waits for the next flush to become the child of a simulated entity's anchor.
// The anchor cannot be spawned sooner, since a spawn must not start in the middle of another.
type adoption struct{ child, simulatedParent ID }

// MakeLocal makes a new, empty world the local world of a simulation.
func (w *World) MakeLocal(simulation *World, anchors Anchors) {
	w.local = localState{simulation: simulation, anchors: anchors}
	w.entities.IssueLocalIDs()
}

// Simulation returns the simulation that a local world belongs to, and otherwise w.
func (w *World) Simulation() *World {
	if w.local.simulation != nil {
		return w.local.simulation
	}
	return w
}

// isSimulated reports whether w is local, and id is alive in its simulation.
func (w *World) isSimulated(id ID) bool {
	return w.local.simulation != nil && w.local.simulation.entities.Alive(id)
}

// Anchor returns the anchor of a simulated entity if w is local, and id itself if it is alive in w.
func (w *World) Anchor(id ID) (ID, error) {
	switch {
	case w.isSimulated(id):
		return w.local.anchors.For(id)
	case w.entities.Alive(id):
		return id, nil
	}
	return 0, w.Editable(id)
}

// Anchored returns the simulated entity whose anchor is the root of a local entity's tree, or zero.
func (w *World) Anchored(id ID) ID {
	if w.local.anchors == nil || !w.entities.Alive(id) {
		return 0
	}
	for parent := w.hierarchy.Parent(id); parent != 0; parent = w.hierarchy.Parent(id) {
		id = parent
	}
	for _, a := range w.local.adoptions {
		if a.child == id {
			return a.simulatedParent
		}
	}
	return w.local.anchors.Target(id)
}

func (w *World) queueAdoption(child, simulatedParent ID) {
	w.local.adoptions = append(w.local.adoptions, adoption{child, simulatedParent})
	w.dispatcher.RequestFlush()
}

// adopt gives the waiting children their parents, during a flush. A child whose parent has been removed meanwhile is removed too.
func (w *World) adopt() {
	for i := 0; i < len(w.local.adoptions); i++ { // the handlers of a removal may add more
		a := w.local.adoptions[i]
		if w.entities.Alive(a.child) && w.hierarchy.Parent(a.child) == 0 && w.SetParent(a.child, a.simulatedParent) != nil {
			_ = w.RemoveEntity(a.child) // it is alive, and a world that flushes is not frozen
		}
	}
	w.local.adoptions = w.local.adoptions[:0]
}
