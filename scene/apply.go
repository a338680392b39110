package scene

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/transform"
)

func publish[E any](s *Stage, e E) { dispatch.TopicOf[E](s.host.Hub()).Publish(e, nil) }

// apply carries out a request. No handler is running.
func (s *Stage) apply(r request) error {
	switch r.verb {
	case transfer:
		r.out.Home.Transfer(r.tree, r.in.Home)
		if s.world.Entities().Alive(r.entity) {
			publish(s, Transferred{r.entity, r.from, r.to})
		}
		return nil
	case restart:
		s.queue.arranged = s.queue.next // it leaves the layout as it is
		s.restart(r.out)
		return nil
	}
	if r.in != nil {
		if err := prepare(r.in, true); err != nil { // first, since nothing may have changed if it fails
			return err
		}
	}
	layout := &s.host.Layout
	var resumed []*schedule.Scene
	if r.in == nil && r.out == layout.Pushed() {
		resumed = s.covered()
	}
	r.rearrange(layout)
	s.queue.arranged = s.queue.next
	if r.out != nil {
		s.stop(r.out)
	}
	if r.verb == push {
		s.shift(s.covered(), schedule.Paused)
	}
	if r.in != nil {
		s.start(r.in)
	}
	if r.verb == remove {
		s.empty(r.out)
		r.out.Home.LeaveAll()
		s.empty(r.out) // of what the hooks made
		s.host.RemoveScene(r.out)
		s.world.Flush()
	}
	s.shift(resumed, schedule.Running)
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

// covered lists the scenes that the last push paused. The slice is valid until the next call.
func (s *Stage) covered() []*schedule.Scene {
	s.shifted = s.host.Layout.AppendCovered(s.shifted[:0])
	return s.shifted
}

// shift pauses or resumes some scenes, and then clears the slice.
func (s *Stage) shift(scenes []*schedule.Scene, to schedule.Status) {
	defer clear(scenes)
	for _, scene := range scenes {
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
		s.detach(s.world.Hierarchy().ChildrenOutside(owned, scene.Home.Owns))
		s.world.RemoveAll(owned)
	}
}

// detach makes roots of entities where they stand.
func (s *Stage) detach(strays []entity.ID) {
	if len(strays) == 0 {
		return
	}
	s.host.Propagate() // so that finding each pose needs no climb
	if err := transform.Detach((*entity.World)(s.world), strays...); err != nil {
		s.host.Hub().Fail(err)
	}
}
