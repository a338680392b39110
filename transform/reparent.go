package transform

import (
	"slices"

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
	return setPosesAndParent(w, poses, child, parent)
}

// Detach makes entities roots and leaves them where they are. Unlike [Reparent] it
// accepts any pose: shear is dropped, and so is what a 2D entity has out of the XY plane.
func Detach(w *entity.World, ids ...entity.ID) error {
	// Find every pose before changing any, since one of the entities may be above another.
	poses := make([][]newPose, len(ids))
	for i, id := range ids {
		if err := (*ecs.World)(w).CheckSetParent(id, 0); err != nil {
			return err
		}
		if w.Parent(id) != 0 {
			poses[i], _ = posesUnder(w, id, 0) // an error only says that a pose is approximate
		}
	}
	for i, id := range ids {
		if err := setPosesAndParent(w, poses[i], id, 0); err != nil {
			return err
		}
	}
	return nil
}

// newPose is the local pose that keeps an entity in place in the world after a change of parent.
type newPose struct {
	id   entity.ID
	pose any // a Transform2d or a Transform3d
}

// posesUnder returns the poses to set if child moves under parent: the child's own or, if it has no
// transform, those of its nearest descendants that have one. The error is about the first pose that cannot
// be expressed. Such a pose is still in the list, as the approximation that keepingPose gives.
func posesUnder(w *entity.World, child, parent entity.ID) (poses []newPose, firstErr error) {
	p := propagate.Of((*ecs.World)(w))
	oldParent, newParent := p.Global(w.Parent(child)), p.Global(parent)
	for queue := []entity.ID{child}; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		world, frame := p.GlobalUnder(id, &oldParent), p.FrameUnder(id, newParent.Matrix())
		pose, err := keepingPose(w, id, &frame, &world)
		if pose == nil {
			queue = slices.AppendSeq(queue, w.Children(id))
			continue
		}
		if err != nil && firstErr == nil {
			firstErr = (*ecs.World)(w).Names().Errorf(id, "%w", err)
		}
		poses = append(poses, newPose{id, pose})
	}
	return poses, firstErr
}

// keepingPose returns the local pose, relative to frame, that gives an entity the transform world.
// It returns nil if the entity has no transform. If no pose will do, it returns an error together with
// the closest pose that the entity can have as a root.
func keepingPose(w *entity.World, id entity.ID, frame *kernel.Affine, world *kernel.Global) (any, error) {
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

func setPosesAndParent(w *entity.World, poses []newPose, child, parent entity.ID) error {
	for _, p := range poses {
		if err := w.Insert(p.id, p.pose); err != nil {
			return err
		}
	}
	return w.SetParent(child, parent)
}
