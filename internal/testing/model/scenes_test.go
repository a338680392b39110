package model_test

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// sceneModel is the model of a game's scenes.
type sceneModel struct {
	scenes            [len(sceneNames)]*modelScene
	added             []int // the indexes of the scenes, in the order in which they were added
	stack             stack
	requests          []request
	membershipChanged bool // an entity's membership changed while requests waited

	populated          []entity.ID // made by Populate, and not yet in the model
	received, expected []string    // lifecycle events
	systemsDue         []*modelSystem
}

type modelScene struct {
	systems                        []*modelSystem
	populated, getsLifecycleEvents bool
}

var populatedValues = values{flatIndex: 1, textIndex: 1}

// applyingRequests reports whether the game may be applying scene requests that the model has not applied yet.
func (s *modelledGame) applyingRequests() bool {
	return len(s.requests) > 0 && !s.ticking && s.depth == 0
}

// mayRequest reports whether the model can tell when a request would be applied.
func (s *modelledGame) mayRequest() bool { return s.ticking || s.reacting == 0 }

func (s *modelledGame) addScene() {
	sceneIndex := 1 + s.IntN(len(sceneNames)-1)
	var v expectation
	v.failsIf(s.scenes[sceneIndex] != nil, scene.ErrDuplicate)
	populate := scene.Populate(func(c *system.Context) error {
		id, err := c.Spawn(populatedValues.components()...)
		s.populated = append(s.populated, id)
		return err
	})
	s.logf("add scene %s", sceneNames[sceneIndex])
	s.try(v, func() error { return s.g.AddScene(scene.New(sceneNames[sceneIndex], populate)) }, func() {
		s.scenes[sceneIndex], s.added = &modelScene{}, append(s.added, sceneIndex)
	})
}

// anySceneNotBeingRemoved is anyScene that also expects an error if a waiting request removes the scene.
func (s *modelledGame) anySceneNotBeingRemoved(v *expectation) int {
	sceneIndex := s.anyScene(v)
	v.failsIf(s.removing(sceneIndex), scene.ErrUnknownScene)
	return sceneIndex
}

func (s *modelledGame) removing(sceneIndex int) bool {
	return slices.ContainsFunc(s.requests, func(r request) bool { return r.verb == "remove" && r.out == sceneIndex })
}

// changeScene requests a random scene change. The game checks it against the state that the waiting requests
// will leave.
func (s *modelledGame) changeScene() {
	if !s.mayRequest() {
		return
	}
	planned, last := s.stack, request{}
	for _, r := range s.requests {
		if planned = planned.after(r); r.verb != "transfer" {
			last = r
		}
	}
	var v expectation
	r := request{verb: pick(s.rng, "activate", "activate", "activate", "deactivate", "switch", "push", "push", "pop", "restart", "remove")}
	if r.verb == "activate" || r.verb == "push" || r.verb == "switch" {
		r.in = s.anySceneNotBeingRemoved(&v)
		v.failsIf(planned.active(r.in), scene.ErrState)
	}
	if r.verb == "pop" {
		if v.failsIf(len(planned) == 1, scene.ErrState); len(planned) > 1 {
			r.out = planned[len(planned)-1][0]
		}
	} else if r.in == 0 || r.verb == "switch" {
		r.out = s.anySceneNotBeingRemoved(&v)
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
		s.must(call()) // the game drops a request that repeats the last one
		return
	}
	s.try(v, call, func() { s.requests = append(s.requests, r) })
}

// applyRequests does to the model what the game has done with the requests.
func (s *modelledGame) applyRequests() {
	for _, r := range s.requests {
		s.apply(r)
	}
	if !slices.Equal(s.received, s.expected) {
		s.failf("received %q, want %q", s.received, s.expected)
	}
	if len(s.populated) > 0 {
		s.failf("Populate ran %d times too often", len(s.populated))
	}
	s.requests, s.received, s.expected, s.membershipChanged = nil, nil, nil, false
}

func (s *modelledGame) apply(r request) {
	if r.verb == "transfer" {
		for _, m := range r.tree {
			m.transfer(r.out, r.in)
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
		s.scenes[r.out].getsLifecycleEvents = false
	}
	for _, sceneIndex := range s.added {
		if before.running(sceneIndex) && after.active(sceneIndex) && !after.running(sceneIndex) {
			s.expect(scene.Paused{Scene: sceneNames[sceneIndex]})
		}
	}
	switch r.verb {
	case "restart":
		s.empty(r.out)
		s.populate(r.out)
		r.in = r.out
	case "remove":
		s.empty(r.out)
		for _, m := range s.entities {
			m.scenes[r.out] = membership{}
		}
		s.scenes[r.out], s.added = nil, slices.DeleteFunc(s.added, func(sceneIndex int) bool { return sceneIndex == r.out })
	}
	if after.active(r.in) {
		s.scenes[r.in].getsLifecycleEvents = true
		if s.expect(scene.Activated{Scene: sceneNames[r.in]}); !after.running(r.in) {
			s.expect(scene.Paused{Scene: sceneNames[r.in]})
		}
	}
	for _, sceneIndex := range s.added {
		if before.active(sceneIndex) && !before.running(sceneIndex) && after.running(sceneIndex) {
			s.expect(scene.Resumed{Scene: sceneNames[sceneIndex]})
		}
	}
}

func (s *modelledGame) populate(sceneIndex int) {
	if len(s.populated) == 0 {
		s.failf("%s was not populated", sceneNames[sceneIndex])
		return
	}
	m := s.addToModel(s.populated[0], modelEntity{owner: sceneIndex, values: populatedValues})
	s.announced[m] = !s.w.Alive(m.id) // if a later request has removed it, that went unseen
	s.scenes[sceneIndex].populated, s.populated = true, s.populated[1:]
}

// empty removes from the model the entities that a scene owns.
func (s *modelledGame) empty(sceneIndex int) {
	for _, m := range s.entities {
		if !m.dead && m.owner == sceneIndex {
			s.kill(m)
		}
	}
}

func describeEvent(listener string, event any) string {
	return fmt.Sprintf("%s: %T%v", listener, event, event)
}

// expect notes that each system which gets lifecycle events, and then the bus, should receive an event.
func (s *modelledGame) expect(event any) {
	for _, sys := range s.systemsInOrder() {
		if sys.enabled && s.scenes[sys.scene].getsLifecycleEvents {
			s.expected = append(s.expected, describeEvent(sys.label, event))
		}
	}
	s.expected = append(s.expected, describeEvent("bus", event))
}

// subscribeToLifecycle logs the scene events that a system receives or, if c is nil, that a subscriber on the
// bus does.
func (s *modelledGame) subscribeToLifecycle(c *system.Context, listener string) {
	subscribeTo[scene.Activated](s, c, listener)
	subscribeTo[scene.Deactivated](s, c, listener)
	subscribeTo[scene.Paused](s, c, listener)
	subscribeTo[scene.Resumed](s, c, listener)
	subscribeTo[scene.Transferred](s, c, listener)
}

func subscribeTo[E any](s *modelledGame, c *system.Context, listener string) {
	note := func(e E) { s.received = append(s.received, describeEvent(listener, e)) }
	if c == nil {
		eventbus.Subscribe(s.g.EventBus(), note)
	} else {
		system.On(c, note)
	}
}
