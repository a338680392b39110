package schedule

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// ErrInvalid means that a scene, a system or a function of theirs is nil or has no name.
var ErrInvalid = errors.New("nil or unnamed")

// Member is a system in a scene, or the context of a scene's Populate.
type Member struct {
	systemBlueprint
	scene    *Scene
	owner    dispatch.Owner
	role     *ecs.SystemMembership
	place    int // in the scene's order
	disabled bool
	closed   bool
	starting bool  // Setup or Populate is running
	refusal  error // what Fail was given meanwhile

	subs    []*subscription
	queries []*ecs.Query
	fixed   wiring  // what Setup made, which outlasts a restart
	origin  *origin // of a Populate
	effects setupEffects

	constraints
}

// wiring is a record of what a member has subscribed to. It shares arrays that are only appended to.
type wiring struct {
	subs    []*subscription
	queries []*ecs.Query
	hooks   []ecs.Hooks // of each query
}

func (m *Member) record(into *wiring) {
	into.subs, into.queries, into.hooks = slices.Clip(m.subs), slices.Clip(m.queries), into.hooks[:0]
	for _, q := range m.queries {
		into.hooks = append(into.hooks, q.Hooks())
	}
}

// rewire returns the member to a record. Its handlers need a sync afterwards.
func (m *Member) rewire(to *wiring) {
	if subs := shared(m.subs, to.subs); subs < len(m.subs) || subs < len(to.subs) {
		m.scene.order = unchecked
	}
	m.stop(shared(m.subs, to.subs), shared(m.queries, to.queries))
	m.subs, m.queries = to.subs, to.queries
	for i, q := range m.queries {
		q.Open()
		q.SetHooks(to.hooks[i])
	}
}

// shared is the length of the prefix that two lists have in common.
func shared[T comparable](a, b []T) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

type subscription struct {
	handler       *dispatch.Handler
	reach         Reach
	phase         int
	before, after []string // its own, beside its system's
	place         int      // in the scene's order
}

func (sub *subscription) constrains() bool { return len(sub.before)+len(sub.after) > 0 }

func (s *Scene) newMember(name string, options Options) *Member {
	m := &Member{scene: s, owner: dispatch.Owner{Scene: s.Name, System: name, SceneRank: &s.seq}}
	m.options = options
	if s != s.host.Builtin {
		m.role = s.Home.Membership(name)
	}
	return m
}

// Name returns the system's name.
func (m *Member) Name() string { return m.owner.System }

// Is reports whether the member is now the system of that name in that scene.
func (m *Member) Is(scene, system string) bool {
	return m.owner.System == system && m.owner.Scene == scene && !m.closed
}

// Scene returns the system's scene.
func (m *Member) Scene() *Scene { return m.scene }

// Host returns what the game's systems share.
func (m *Member) Host() *Host { return m.scene.host }

// Owner identifies the system's handlers.
func (m *Member) Owner() *dispatch.Owner { return &m.owner }

// Role returns the system's registrations.
func (m *Member) Role() *ecs.SystemMembership { return m.role }

// Options returns those that the system was added with.
func (m *Member) Options() *Options { return &m.options }

// Fail fails the game, or during Setup just the call that is adding the system.
func (m *Member) Fail(err error) {
	switch hub := m.Host().Hub(); {
	case !m.starting || hub.Parallel():
		hub.FailAs(&m.owner, err)
	case m.refusal == nil:
		m.refusal = err
	}
}

// Enable turns the system's handlers on or off.
func (m *Member) Enable(on bool) {
	m.disabled = !on
	m.sync()
}

// Subscribe adds a handler, which hears events from now on if its scene does.
func (m *Member) Subscribe(h *dispatch.Handler, reach Reach, options *Options) {
	sub := &subscription{handler: h, reach: reach, phase: m.options.Phase, before: options.Before, after: options.After}
	if options.HasPhase {
		sub.phase = options.Phase
	}
	s := m.scene
	sub.place, m.subs = m.place, append(m.subs, sub)
	if !m.starting && (m.named || m.options.constrains() || sub.constrains()) { // start sees to the order otherwise
		if s.order = unchecked; s.status != Inactive {
			if err := s.Order(); err != nil {
				m.Fail(err)
			}
		}
	}
	m.attach(sub)
}

// NewQuery adds a cache's query.
func (m *Member) NewQuery(name string, fields []ecs.Field, without []*ecs.ComponentInfo) *ecs.Query {
	q := m.role.NewQuery(&m.owner, name, fields, without)
	if m.queries = append(m.queries, q); m.closed {
		q.Close()
	}
	return q
}

func (m *Member) hears(reach Reach) bool {
	switch status := m.scene.status; {
	case m.closed || m.starting:
		return false
	case reach == Always:
		return true
	case m.disabled:
		return false
	default:
		return status == Running || status == Paused && reach == WhileActive
	}
}

func (m *Member) sync() {
	for _, sub := range m.subs {
		m.attach(sub)
	}
}

// attach attaches or detaches a handler, as the state of its system and scene asks.
func (m *Member) attach(sub *subscription) {
	if m.hears(sub.reach) {
		sub.handler.Measure(m.Host().meter)
		sub.handler.Attach(dispatch.Rank{Phase: sub.phase, Scene: m.scene.seq, System: sub.place})
	} else {
		sub.handler.Detach()
	}
}

// stop ends all but the first so many subscriptions and queries.
func (m *Member) stop(subs, queries int) {
	for _, sub := range m.subs[subs:] {
		sub.handler.Detach()
	}
	for _, q := range m.queries[queries:] {
		q.Close()
	}
}

func (m *Member) open() {
	if m.closed = false; m.fields != nil {
		m.Host().holders[m.fields] = m
	}
}

func (m *Member) close() {
	if m.closed = true; m.Host().holders[m.fields] == m {
		delete(m.Host().holders, m.fields)
	}
	m.stop(0, 0)
}
