package schedule

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/singleton"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Scene is a scene that has been added to a game.
type Scene struct {
	Name  string
	Home  *ecs.Home
	State singleton.Store
	Ticks uint64 // those it has run since it was added or restarted
	// Transient holds what its systems share that is not state.
	Transient singleton.Store

	layoutNodes [layouts]layoutNode

	host    *Host
	seq     uint64
	kept    bool   // by the restore in progress
	status  Status // as its handlers have it
	members []*Member
	byName  map[string]*Member
	order   orderState
	places  int // in the order so far
	// populator is the context of the latest Populate, and nil before the first.
	populator *Member
	blueprint *sceneBlueprint
	saved     bool // some save names it
	// hasSetUpEntities is set if the game's set-up put entities in it, other than through Populate.
	hasSetUpEntities bool
}

// Status returns the state that the scene's handlers are in.
func (s *Scene) Status() Status { return s.status }

// SetStatus attaches the handlers that hear events in a state, and detaches the others.
func (s *Scene) SetStatus(status Status) {
	s.status = status
	s.sync()
}

func (s *Scene) sync() { s.each((*Member).sync) }

// each visits the populator and the systems.
func (s *Scene) each(visit func(*Member)) {
	if s.populator != nil {
		visit(s.populator)
	}
	for _, m := range s.members {
		visit(m)
	}
}

// Member returns the system of that name, or nil.
func (s *Scene) Member(name string) *Member { return s.byName[name] }

// Members returns the systems, in the order added. The caller must not change the slice.
func (s *Scene) Members() []*Member { return s.members }

// Add sets a system up and adds it, or changes nothing. With strict, the order must be valid now.
// Unless fields is nil, the system is its [Host.Holder] for as long as it stays.
func (s *Scene) Add(name string, fields any, options Options, strict bool, setup func(*Member) error) error {
	m := s.newMember(name, options)
	s.host.additions++
	m.systemBlueprint = systemBlueprint{fields, options, setup, s.host.additions, s.saved || s.Ticks > 0}
	m.open()
	if s.byName == nil {
		s.byName = map[string]*Member{}
	}
	s.members, s.byName[name] = append(s.members, m), m
	m.place, s.places = s.places, s.places+1 // right, unless Before or After names it or is among its options
	return s.start(m, strict, recordingEffects(setup), func() {
		s.members = slices.DeleteFunc(s.members, func(o *Member) bool { return o == m })
		delete(s.byName, name)
	})
}

// Populate runs the scene's Populate, unless it has run since the last Reset. If the scene is activating, the order must be valid afterwards.
func (s *Scene) Populate(activating bool) error {
	if s.populator != nil {
		return nil
	}
	s.host.copyFirstValues()
	s.recordSetUpEntities()
	return s.populateAs(s.newPopulator(), activating)
}

func (s *Scene) populateAs(m *Member, activating bool) error {
	if s.populator = m; s.blueprint.populate == nil {
		return nil
	}
	m.origin = &origin{s.host.Builtin.Ticks, s.host.dice.pcg}
	return s.start(m, activating, s.blueprint.populate, func() { s.populator = nil })
}

func (s *Scene) newPopulator() *Member {
	m := s.newMember("", Options{})
	m.place = -1
	return m
}

// start runs a member's first code, and undoes it if that fails.
func (s *Scene) start(m *Member, strict bool, setup func(*Member) error, forget func()) error {
	return s.attempt(&m.owner, func() error {
		m.starting = true
		if err := cmp.Or(setup(m), m.refusal); err != nil {
			return err
		}
		m.starting = false
		return s.admit(m, strict)
	}, func(kept bool) {
		if m.starting = false; kept {
			m.record(&m.fixed)
			m.sync()
			return
		}
		m.close()
		forget()
		s.order = unchecked
	})
}

// attempt runs f as a handler of the owner's, and undoes it if it returns an error. Then, or after a
// panic, end is told that nothing is kept. All that comes before the world settles, which runs hooks and scene changes.
func (s *Scene) attempt(owner *dispatch.Owner, f func() error, end func(kept bool)) (err error) {
	undo := s.checkpoint()
	failure := s.host.Hub().Try(owner, func() {
		kept := false
		defer func() { end(kept) }()
		s.host.World.SpawnAtomically(func() bool {
			err = f()
			if kept = err == nil; !kept {
				undo()
			}
			return kept
		})
	})
	return cmp.Or(err, failure)
}

// checkpoint returns a function that takes back later random draws, requests for scene changes and writes to the scene's state.
func (s *Scene) checkpoint() (undo func()) {
	pcg, forgetRequests := s.host.dice.pcg, s.host.CheckpointChanges()
	var state singleton.Store
	copyable := s.State.Copyable() == nil
	if copyable {
		state.CopyFrom(&s.State)
	}
	return func() {
		s.host.dice.pcg = pcg
		forgetRequests()
		if copyable {
			s.State.CopyFrom(&state)
		}
	}
}

// Reset returns the scene to how it was before its first activation, entities aside.
func (s *Scene) Reset() {
	if s.populator != nil {
		s.populator.close()
		s.populator = nil
	}
	for _, m := range s.members {
		m.rewire(&m.fixed)
	}
	s.State.Zero()
	s.Ticks = 0
}

func (s *Scene) close() {
	s.each((*Member).close)
	s.Home.Remove()
}
