package scene

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/dispatch"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/internal/store"
	"github.com/diorama/diorama/transform"
)

func publish[E any](s *Stage, e E) { dispatch.TopicOf[E](s.host.Hub()).Publish(e, nil) }

// apply carries out a request. No handler is running.
func (s *Stage) apply(r request) error {
	switch r.verb {
	case transfer:
		r.out.Home.Transfer(r.tree, r.in.Home)
		if s.world.Alive(r.entity) {
			publish(s, Transferred{entity.ID(r.entity), r.from, r.to})
		}
		return nil
	case restart:
		s.restart(r.out)
		return nil
	}
	if r.in != nil {
		if err := prepare(r.in, true); err != nil { // first, since nothing may have changed if it fails
			return err
		}
	}
	levels := s.host.Layout.Levels()
	r.rearrange(&s.host.Layout)
	if r.out != nil {
		s.stop(r.out)
	}
	if s.host.Layout.Levels() > levels {
		s.shift(schedule.Running, schedule.Paused)
	}
	if r.in != nil {
		s.start(r.in)
	}
	if r.verb == remove {
		s.empty(r.out)
		r.out.Home.Vacate()
		s.empty(r.out) // of what the hooks made
		s.host.RemoveScene(r.out)
		s.world.Done()
	}
	if s.host.Layout.Levels() < levels {
		s.shift(schedule.Paused, schedule.Running)
	}
	return nil
}

func prepare(scene *schedule.Scene, activating bool) error {
	if err := scene.Populate(activating); err != nil {
		return inScene(scene.Name, fmt.Errorf("populating: %w", err))
	}
	return nil
}

// start brings an inactive scene to the state that the layout gives it, if that is an active one.
func (s *Stage) start(scene *schedule.Scene) {
	status := s.host.Layout.Status(scene)
	if status == schedule.Inactive {
		return
	}
	if err := scene.Order(); err != nil {
		s.host.Hub().Fail(inScene(scene.Name, err))
	}
	scene.SetStatus(status)
	publish(s, Activated{scene.Name})
	if status == schedule.Paused {
		publish(s, Paused{scene.Name})
	}
}

func (s *Stage) stop(scene *schedule.Scene) {
	if scene.Status() != schedule.Inactive {
		publish(s, Deactivated{scene.Name})
		scene.SetStatus(schedule.Inactive)
	}
}

// shift pauses or resumes the scenes whose state in the layout has changed.
func (s *Stage) shift(from, to schedule.Status) {
	layout := &s.host.Layout
	for i := range layout.Len() {
		scene := layout.At(i)
		if scene.Status() != from || layout.Status(scene) != to {
			continue
		}
		if scene.SetStatus(to); to == schedule.Paused {
			publish(s, Paused{scene.Name})
		} else {
			publish(s, Resumed{scene.Name})
		}
	}
}

func (s *Stage) restart(scene *schedule.Scene) {
	s.stop(scene)
	s.empty(scene)
	scene.Reset()
	if err := prepare(scene, s.host.Layout.Status(scene) != schedule.Inactive); err != nil {
		s.host.Hub().Fail(err)
	}
	s.start(scene)
}

// empty removes the entities that a scene owns, and any that handlers give it meanwhile.
func (s *Stage) empty(scene *schedule.Scene) {
	hub := s.host.Hub()
	for round := 0; ; round++ { // a failure stops the handlers, and so ends this
		owned := scene.Home.Owned()
		if len(owned) == 0 {
			return
		}
		if round == dispatch.MaxDepth {
			hub.Fail(inScene(scene.Name, fmt.Errorf("%w: removing its entities keeps making more", dispatch.ErrEndless)))
		}
		s.detach(s.world.Strays(owned, scene.Home.Owns))
		s.world.RemoveAll(owned)
	}
}

// detach makes roots of entities where they stand.
func (s *Stage) detach(strays []store.ID) {
	if len(strays) == 0 {
		return
	}
	ids := make([]entity.ID, len(strays))
	for i, id := range strays {
		ids[i] = entity.ID(id)
	}
	s.host.Propagate() // so that finding each pose needs no climb
	if err := transform.Detach((*entity.World)(s.world), ids...); err != nil {
		s.host.Hub().Fail(err)
	}
}
