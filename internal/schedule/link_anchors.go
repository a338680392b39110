package schedule

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/transform"
)

// anchorTable holds the anchors: the local entities that stand for simulated ones, so that other local entities
// can be their children. An anchor belongs to no scene, and has only a transform. The table is the local world's ecs.Anchors.
type anchorTable struct {
	simulation, local *ecs.World
	list              []anchor
	byTarget          map[ecs.ID]ecs.ID // the anchor of each simulated entity whose spawn has not been undone
	targets           map[ecs.ID]ecs.ID // the reverse
}

type anchor struct {
	id     ecs.ID
	target entityRef
}

func (t *anchorTable) init(simulation, local *ecs.World) {
	*t = anchorTable{simulation: simulation, local: local, byTarget: map[ecs.ID]ecs.ID{}, targets: map[ecs.ID]ecs.ID{}}
}

// For implements ecs.Anchors.
func (t *anchorTable) For(simulated ecs.ID) (ecs.ID, error) {
	if id := t.byTarget[simulated]; t.local.Entities().Alive(id) {
		return id, nil
	}
	id, err := t.local.Scenes().Game().Spawn(&ecs.SpawnRequest{})
	if err != nil {
		return 0, err
	}
	a := anchor{id, refTo(t.simulation, simulated)}
	t.list, t.byTarget[simulated], t.targets[id] = append(t.list, a), id, simulated
	return id, t.copyPose(a)
}

// Target implements ecs.Anchors.
func (t *anchorTable) Target(local ecs.ID) ecs.ID { return t.targets[local] }

// EachAnchor calls visit with each living anchor and its simulated entity.
func (l *Link) EachAnchor(visit func(anchor, simulated ecs.ID)) {
	for _, a := range l.anchors.list {
		if l.Local.World.Entities().Alive(a.id) {
			visit(a.id, a.target.id)
		}
	}
}

// FindAnchor returns the anchor of a simulated entity, or zero if it has none.
func (l *Link) FindAnchor(simulated ecs.ID) ecs.ID { return l.anchors.byTarget[simulated] }

func (t *anchorTable) simulationRestored() {
	for i := range t.list {
		a := &t.list[i]
		if a.target.checkAfterRestore(t.simulation); a.target.undone {
			t.forget(*a)
		}
	}
}

func (t *anchorTable) forget(a anchor) {
	delete(t.targets, a.id)
	if t.byTarget[a.target.id] == a.id { // the ID may have a newer anchor
		delete(t.byTarget, a.target.id)
	}
}

// sync gives each anchor its entity's pose, and removes those whose entities are gone.
func (t *anchorTable) sync() error {
	alive := t.local.Entities().Alive
	for i := 0; i < len(t.list); i++ { // the handlers of a removal may add more
		var err error
		switch a := t.list[i]; {
		case !alive(a.id):
		case a.target.undone || !t.simulation.Entities().Alive(a.target.id):
			err = t.local.RemoveEntity(a.id)
		default:
			err = t.copyPose(a)
		}
		if err != nil {
			return err
		}
	}
	t.list = slices.DeleteFunc(t.list, func(a anchor) bool {
		if !alive(a.id) {
			t.forget(a)
		}
		return !alive(a.id)
	})
	return nil
}

func (t *anchorTable) copyPose(a anchor) error {
	simulation, local := (*entity.World)(t.simulation), (*entity.World)(t.local)
	pose, _ := transform.Global(simulation, a.target.id)
	if entity.Has[transform.Transform3d](simulation, a.target.id) {
		return setPose[transform.Transform3d, transform.Transform2d](local, a.id, pose.Pose())
	}
	return setPose[transform.Transform2d, transform.Transform3d](local, a.id, pose.Pose2d())
}

// setPose gives an entity a transform of type T, in place of any of type Other. It leaves one that is equal unwritten, and so not dirty.
func setPose[T comparable, Other any](w *entity.World, id entity.ID, pose T) error {
	old, has := entity.Value[T](w, id)
	if has && old == pose {
		return nil
	}
	if !has && entity.Has[Other](w, id) {
		if err := entity.Remove[Other](w, id); err != nil {
			return err
		}
	}
	return entity.Set(w, id, pose)
}
