package render

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
)

// localFollower lets the cameras of a local scene follow simulated entities. It replaces each such
// Camera2d.Follow by the entity's anchor, whose ID no rollback gives to another entity.
type localFollower struct {
	*follower
	targets map[entity.ID]simulatedTarget // by camera
}

// simulatedTarget remembers what a camera was told to follow. The anchor goes when the entity
// is removed, and the camera must find the entity again if a rollback or a load brings it back.
type simulatedTarget struct {
	id, anchor entity.ID
	serial     uint64 // the entity's spawn order
	since      uint64 // the simulation's tick when the camera began to follow
}

func setUpLocalFollower(of *follower) {
	f, c := &localFollower{of, map[entity.ID]simulatedTarget{}}, of.c
	f.cameras.All.OnLeave(func(camera entity.ID) { delete(f.targets, camera) })
	system.On(c, func(system.Began) { f.followAnchors() }, system.In(system.Input)) // before the simulation's tick, which may be a rollback
	system.On(c, func(system.Computation) { f.followAnchors() }, system.In(system.React))
	system.On(c.Simulation(), func(e system.Restored) {
		if f.findTargetsAgain(); !e.Rollback {
			f.addJumps(0)
		}
	})
}

func (f *localFollower) followAnchors() {
	simulation := f.c.World().Simulation()
	for b := range f.cameras.All.Batches() {
		for i, camera := range b.ID {
			if id := b.Camera[i].Follow; simulation.Alive(id) {
				f.follow(camera, simulatedTarget{id: id, serial: intrinsic.SpawnOrder(simulation, id), since: intrinsic.SimulatedTicks(f.c)})
			}
		}
	}
}

func (f *localFollower) follow(camera entity.ID, target simulatedTarget) {
	var err error
	target.anchor, err = f.c.World().Anchor(target.id)
	f.c.Fail(err)
	entity.Get[Camera2d](f.c.World(), camera).Follow, f.targets[camera] = target.anchor, target
}

// findTargetsAgain runs after each restore. It gives a camera back a target that the restored state has,
// and forgets one whose spawn the restore may have undone.
func (f *localFollower) findTargetsAgain() {
	simulation := f.c.World().Simulation()
	for b := range f.cameras.All.Batches() {
		for i, camera := range b.ID {
			switch target, known := f.targets[camera]; {
			case !known || b.Camera[i].Follow != target.anchor: // the game has given it another
			case simulation.Alive(target.id) && intrinsic.SpawnOrder(simulation, target.id) == target.serial:
				f.follow(camera, target)
			case intrinsic.SimulatedTicks(f.c) < target.since:
				delete(f.targets, camera)
			}
		}
	}
}
