package model_test

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// stage is the model of a game's scenes.
type stage struct {
	scenes   [len(sceneNames)]*simScene
	added    []int // the scenes, in order
	stack    stack
	requests []request
	meddled  bool // an entity changed its standing while requests waited

	populated       []entity.ID // made by Populate, and not yet in the model
	heard, expected []string    // lifecycle events
	turns           []*simSystem
}

type simScene struct {
	systems          []*simSystem
	populated, awake bool // an awake scene hears lifecycle events
}

var populatedValues = values{flatKind: 1, textKind: 1}

// changing reports whether the game may be applying requests that the model has yet to.
func (s *sim) changing() bool { return len(s.requests) > 0 && !s.ticking && s.depth == 0 }

// mayRequest reports whether the model can tell when a request would be applied.
func (s *sim) mayRequest() bool { return s.ticking || s.reacting == 0 }

func (s *sim) addScene() {
	in := 1 + s.IntN(len(sceneNames)-1)
	var v verdict
	v.failsIf(s.scenes[in] != nil, scene.ErrDuplicate)
	populate := scene.Populate(func(c *system.Context) error {
		id, err := c.Spawn(populatedValues.components()...)
		s.populated = append(s.populated, id)
		return err
	})
	s.logf("add scene %s", sceneNames[in])
	s.try(v, func() error { return s.g.AddScene(scene.New(sceneNames[in], populate)) }, func() {
		s.scenes[in], s.added = &simScene{}, append(s.added, in)
	})
}

// surviving chooses a scene for a request.
func (s *sim) surviving(v *verdict) int {
	in := s.anyScene(v)
	v.failsIf(s.removing(in), scene.ErrUnknownScene)
	return in
}

func (s *sim) removing(in int) bool {
	return slices.ContainsFunc(s.requests, func(r request) bool { return r.verb == "remove" && r.out == in })
}

func (s *sim) changeScene() {
	if !s.mayRequest() {
		return
	}
	planned, last := s.stack, request{}
	for _, r := range s.requests {
		if planned = planned.after(r); r.verb != "transfer" {
			last = r
		}
	}
	var v verdict
	r := request{verb: pick(s.dice, "activate", "activate", "activate", "deactivate", "switch", "push", "push", "pop", "restart", "remove")}
	if r.verb == "activate" || r.verb == "push" || r.verb == "switch" {
		r.in = s.surviving(&v)
		v.failsIf(planned.active(r.in), scene.ErrState)
	}
	if r.verb == "pop" {
		if v.failsIf(len(planned) == 1, scene.ErrState); len(planned) > 1 {
			r.out = planned[len(planned)-1][0]
		}
	} else if r.in == 0 || r.verb == "switch" {
		r.out = s.surviving(&v)
		v.failsIf(r.verb != "restart" && r.verb != "remove" && !planned.active(r.out), scene.ErrState)
	}
	out, in := sceneNames[r.out], sceneNames[r.in]
	s.logf("%s %s %s", r.verb, out, in)
	call := map[string]func() error{
		"activate":   func() error { return s.g.ActivateScene(in) },
		"deactivate": func() error { return s.g.DeactivateScene(out) },
		"switch":     func() error { return s.g.SwitchScene(out, in) },
		"push":       func() error { return s.g.PushScene(in) },
		"pop":        s.g.PopScene,
		"restart":    func() error { return s.g.RestartScene(out) },
		"remove":     func() error { return s.g.RemoveScene(out) },
	}[r.verb]
	if r.verb == last.verb && (r.verb == "pop" || r.in == last.in && r.out == last.out) {
		s.must(call()) // a repeat is dropped
		return
	}
	s.try(v, call, func() { s.requests = append(s.requests, r) })
}

// applyRequests does to the model what the game has done with the requests.
func (s *sim) applyRequests() {
	for _, r := range s.requests {
		s.apply(r)
	}
	if !slices.Equal(s.heard, s.expected) {
		s.failf("heard %q, want %q", s.heard, s.expected)
	}
	if len(s.populated) > 0 {
		s.failf("Populate ran %d times too often", len(s.populated))
	}
	s.requests, s.heard, s.expected, s.meddled = nil, nil, nil, false
}

func (s *sim) apply(r request) {
	if r.verb == "transfer" {
		for _, b := range r.tree {
			b.transfer(r.out, r.in)
		}
		if root := r.tree[0]; !root.dead {
			s.expect(scene.Transferred{Entity: root.id, From: sceneNames[r.out], To: sceneNames[r.in]})
		}
		return
	}
	before, after := s.stack, s.stack.after(r)
	s.stack = after
	if r.in != 0 && !s.scenes[r.in].populated {
		s.populate(r.in)
	}
	if before.active(r.out) {
		s.expect(scene.Deactivated{Scene: sceneNames[r.out]})
		s.scenes[r.out].awake = false
	}
	for _, in := range s.added {
		if before.running(in) && after.active(in) && !after.running(in) {
			s.expect(scene.Paused{Scene: sceneNames[in]})
		}
	}
	switch r.verb {
	case "restart":
		s.empty(r.out)
		s.populate(r.out)
		r.in = r.out
	case "remove":
		s.empty(r.out)
		for _, b := range s.beings {
			b.in[r.out] = standing{}
		}
		s.scenes[r.out], s.added = nil, slices.DeleteFunc(s.added, func(in int) bool { return in == r.out })
	}
	if after.active(r.in) {
		s.scenes[r.in].awake = true
		if s.expect(scene.Activated{Scene: sceneNames[r.in]}); !after.running(r.in) {
			s.expect(scene.Paused{Scene: sceneNames[r.in]})
		}
	}
	for _, in := range s.added {
		if before.active(in) && !before.running(in) && after.running(in) {
			s.expect(scene.Resumed{Scene: sceneNames[in]})
		}
	}
}

func (s *sim) populate(in int) {
	if len(s.populated) == 0 {
		s.failf("%s was not populated", sceneNames[in])
		return
	}
	b := s.born(s.populated[0], being{owner: in, values: populatedValues})
	s.announced[b] = !s.w.Alive(b.id) // if a later request has removed it, that went unseen
	s.scenes[in].populated, s.populated = true, s.populated[1:]
}

func (s *sim) empty(in int) {
	for _, b := range s.beings {
		if !b.dead && b.owner == in {
			s.kill(b)
		}
	}
}

func hearing(listener string, event any) string {
	return fmt.Sprintf("%s: %T%v", listener, event, event)
}

func (s *sim) expect(event any) {
	for _, sys := range s.systemsInOrder() {
		if sys.enabled && s.scenes[sys.scene].awake {
			s.expected = append(s.expected, hearing(sys.label, event))
		}
	}
	s.expected = append(s.expected, hearing("bus", event))
}

// hearLifecycle subscribes a system, or with no context the bus.
func (s *sim) hearLifecycle(c *system.Context, listener string) {
	hear[scene.Activated](s, c, listener)
	hear[scene.Deactivated](s, c, listener)
	hear[scene.Paused](s, c, listener)
	hear[scene.Resumed](s, c, listener)
	hear[scene.Transferred](s, c, listener)
}

func hear[E any](s *sim, c *system.Context, listener string) {
	note := func(e E) { s.heard = append(s.heard, hearing(listener, e)) }
	if c == nil {
		eventbus.Subscribe(s.g.EventBus(), note)
	} else {
		system.On(c, note)
	}
}
