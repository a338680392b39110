package scene

import (
	"fmt"

	"github.com/diorama/diorama/internal/schedule"
)

type verb uint8

const (
	activate verb = iota
	deactivate
	switchTo
	push
	pop
	restart
	remove
	transfer
)

// ActivateScene starts an inactive scene beside those that run.
func (s *Stage) ActivateScene(id string) error { return s.change(wish{verb: activate, to: id}) }

// DeactivateScene stops a running or paused scene, which keeps its entities.
// If it was pushed, the scenes that it paused resume.
func (s *Stage) DeactivateScene(id string) error { return s.change(wish{verb: deactivate, from: id}) }

// SwitchScene puts an inactive scene in the place of an active one: paused if that was, and pushed if that was.
func (s *Stage) SwitchScene(from, to string) error {
	return s.change(wish{verb: switchTo, from: from, to: to})
}

// PushScene pauses the scenes that run, and starts an inactive one.
func (s *Stage) PushScene(id string) error { return s.change(wish{verb: push, to: id}) }

// PopScene stops the scene that was pushed last, and resumes those that it paused.
func (s *Stage) PopScene() error { return s.change(wish{verb: pop}) }

// RestartScene removes the entities that a scene owns, zeroes its state and
// populates it again. It stays running, paused or inactive. Descendants that it
// does not own are detached where they stand. If Populate fails, so does the game.
//
// The scene is stopped meanwhile, so its own systems do not hear entity.Removed
// for those entities, and drop no loot. Their caches' OnLeave does run.
func (s *Stage) RestartScene(id string) error { return s.change(wish{verb: restart, from: id}) }

// RemoveScene stops a scene if it is active, and removes it, its systems and
// the entities that it owns. Descendants that it does not own are detached where they stand.
func (s *Stage) RemoveScene(id string) error { return s.change(wish{verb: remove, from: id}) }

// change checks a scene change against the plan, and adds it.
func (s *Stage) change(w wish) error {
	if err := s.ready(); err != nil {
		return fmt.Errorf("changing scenes: %w", err)
	}
	if s.queue.repeats(w) || s.host.Hub().Muted() { // a load is repeating a Populate, whose changes were made long ago
		return nil
	}
	r, err := s.resolve(w)
	if err != nil {
		return err
	}
	plan := &s.host.Planned
	if w.verb == pop {
		if r.out = plan.Pushed(); r.out == nil {
			return fmt.Errorf("%w: no scene is pushed, so none can be popped", ErrState)
		}
	}
	if (w.verb == deactivate || w.verb == switchTo) && plan.Status(r.out) == schedule.Inactive {
		return inScene(w.from, fmt.Errorf("%w: it is not active", ErrState))
	}
	if r.in != nil {
		if plan.Status(r.in) != schedule.Inactive {
			return inScene(w.to, fmt.Errorf("%w: it is active already", ErrState))
		}
		if err := r.in.Order(); err != nil {
			return inScene(w.to, err)
		}
	}
	r.rearrange(plan)
	return s.submit(r)
}

// resolve finds the scenes that a wish names.
func (s *Stage) resolve(w wish) (r request, err error) {
	r.wish = w
	if w.verb != activate && w.verb != push && w.verb != pop {
		if r.out, err = s.surviving(w.from); err != nil {
			return r, err
		}
	}
	if w.verb == activate || w.verb == push || w.verb == switchTo || w.verb == transfer {
		r.in, err = s.surviving(w.to)
	}
	return r, err
}

// surviving finds a scene that no waiting request removes.
func (s *Stage) surviving(id string) (*schedule.Scene, error) {
	scene, err := s.scene(id)
	if err == nil && s.queue.emptied.get(scene.Home).removed {
		return nil, fmt.Errorf("%w %q: it is about to be removed", ErrUnknownScene, id)
	}
	return scene, err
}

// rearrange does to a layout what the request does.
func (r *request) rearrange(l *schedule.Layout) {
	if r.verb != restart && r.verb != transfer && (r.in != nil || l.Status(r.out) != schedule.Inactive) {
		l.Change(r.out, r.in, r.verb == push)
	}
}
