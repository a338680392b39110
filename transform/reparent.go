package transform

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/propagate"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// Reparent makes child the last child of parent, or a root if parent is zero,
// and keeps its world pose. If the child has no transform, the nearest
// descendants that do keep theirs. Where a pose cannot be expressed under the
// new parent it returns [ErrPose] and changes nothing.
func Reparent(w *entity.World, child, parent entity.ID) error {
	if err := (*ecs.World)(w).CheckSetParent(child, parent); err != nil {
		return err
	}
	if w.Parent(child) == parent {
		return nil
	}
	poses, err := posesUnder(w, child, parent)
	if err != nil {
		return err
	}
	return adopt(w, child, parent, poses)
}

// Detach makes entities roots and leaves them where they are. Unlike [Reparent] it
// accepts any pose: shear is dropped, and so is what a 2D entity has out of the XY plane.
func Detach(w *entity.World, ids ...entity.ID) error {
	s, poses := (*ecs.World)(w), make([][]kept, len(ids))
	for i, id := range ids {
		if err := s.CheckSetParent(id, 0); err != nil {
			return err
		}
		if w.Parent(id) != 0 {
			poses[i], _ = posesUnder(w, id, 0) // each holds the nearest pose even so
		}
	}
	for i, id := range ids {
		if err := adopt(w, id, 0, poses[i]); err != nil {
			return err
		}
	}
	return nil
}

// kept is the local pose that leaves an entity where it is.
type kept struct {
	id   entity.ID
	pose any // a Transform2d or a Transform3d
}

// posesUnder returns the poses to set if child moves under parent, and the first that falls short.
func posesUnder(w *entity.World, child, parent entity.ID) (poses []kept, failure error) {
	f := propagate.Of((*ecs.World)(w))
	from, to := f.Global(w.Parent(child)), f.Global(parent)
	for waiting := []entity.ID{child}; len(waiting) > 0; waiting = waiting[1:] {
		id := waiting[0]
		world, frame := f.Under(id, &from), f.Frame(id, to.Matrix())
		pose, err := poseFor(w, id, &frame, &world)
		if pose == nil {
			for below := range w.Children(id) {
				waiting = append(waiting, below)
			}
			continue
		}
		if err != nil && failure == nil {
			failure = (*ecs.World)(w).Names().Errorf(id, "%w", err)
		}
		poses = append(poses, kept{id, pose})
	}
	return poses, failure
}

// poseFor returns an entity's pose that gives world in frame, or nil if it has no
// transform. With an error, it is the nearest pose for an entity with no parent.
func poseFor(w *entity.World, id entity.ID, frame *kernel.Affine, world *kernel.Global) (any, error) {
	if old, ok := entity.Value[Transform2d](w, id); ok {
		pose, err := localPose2d(frame, world.Matrix(), old)
		if err != nil {
			pose = GlobalTransform(*world).Pose2d()
		}
		return pose, err
	}
	if old, ok := entity.Value[Transform3d](w, id); ok {
		pose, err := localPose3d(frame, world.Matrix(), old)
		if err != nil {
			pose = GlobalTransform(*world).Pose()
		}
		return pose, err
	}
	return nil, nil
}

func adopt(w *entity.World, child, parent entity.ID, poses []kept) error {
	for _, k := range poses {
		if err := w.Insert(k.id, k.pose); err != nil {
			return err
		}
	}
	return w.SetParent(child, parent)
}
