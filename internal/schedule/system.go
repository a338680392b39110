package schedule

import (
	"slices"

	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// System is one system as added to one [Scene]: its handlers, its queries and its position among the scene's systems.
// Its Setup runs once, when it is added, and subscribes the handlers. Each query is what the user sees as a system.Cache.
// A scene's Populate, the function that spawns its entities, also runs as a System: the Populate system, which has no name.
// The public system.Context is defined as this type, so it must have no exported field.
type System struct {
	systemDef
	scene      *Scene
	owner      dispatch.Owner
	membership *ecs.SystemMembership // nil for an installed system, which was added to the game rather than to a scene
	position   int                   // in the scene's order
	node       orderNode             // in the graph of the scene's Before and After options

	disabled bool
	closed   bool  // it is not in the game: its scene was removed, or it was rolled back
	inSetup  bool  // its Setup or Populate is running
	setupErr error // the first error given to Fail while inSetup

	subs          []*subscription
	queries       []*ecs.Query
	madeInSetup   subscriptionRecord // a restart or a load keeps these, and drops any made later
	effects       setupEffects
	populateStart *manifest.Origin // for a Populate system: the tick and random generator that its Populate started with

	observer   *System // for a local system that has asked for one; see observer.go
	localOwner *System // for an observer, the local system that it belongs to

	everyRun bool // see InEveryRun
}

// subscription is one handler of a system.
type subscription struct {
	handler       *dispatch.Handler
	delivery      Delivery
	phase         int
	before, after []string // the handler's own, which add to its system's
	position      int      // in the scene's order
}

// hasConstraints reports whether the handler has a Before or After of its own.
func (sub *subscription) hasConstraints() bool { return len(sub.before)+len(sub.after) > 0 }

func (s *Scene) newSystem(name string) *System {
	sys := &System{scene: s, owner: dispatch.Owner{Scene: s.Name, System: name, SceneRank: &s.serial}}
	if s != s.runtime.Global {
		sys.membership = s.Entities.Membership(name)
	}
	return sys
}

func namesOf(systems []*System) (names []string) {
	for _, sys := range systems {
		names = append(names, sys.Name())
	}
	return names
}

// Name returns the system's name, which is empty for a Populate system.
func (sys *System) Name() string { return sys.owner.System }

// Scene returns the system's scene, which is Runtime.Global for an installed system.
func (sys *System) Scene() *Scene { return sys.scene }

// Runtime returns the runtime of the system's game.
func (sys *System) Runtime() *Runtime { return sys.scene.runtime }

// Owner identifies the system's handlers to the dispatcher.
func (sys *System) Owner() *dispatch.Owner { return &sys.owner }

// Membership says which entities are registered with the system.
func (sys *System) Membership() *ecs.SystemMembership { return sys.membership }

// Options returns the options that the system was added with.
func (sys *System) Options() *Options { return &sys.options }

// Enabled reports whether the system's handlers are turned on.
func (sys *System) Enabled() bool { return !sys.disabled }

// Enable turns the system's handlers on or off.
func (sys *System) Enable(on bool) {
	sys.disabled = !on
	sys.syncHandlers()
}

// Fail stops the game with an error. During Setup, it fails only the call that is adding the system.
func (sys *System) Fail(err error) {
	switch d := sys.Runtime().Dispatcher; {
	case sys.localOwner != nil && !d.Parallel():
		sys.localOwner.Fail(err)
	case !sys.inSetup || d.Parallel():
		d.FailAs(&sys.owner, err)
	case sys.setupErr == nil:
		sys.setupErr = err
	}
}

// Subscribe adds a handler with options of its own. It is attached at once if the system is receiving such events.
func (sys *System) Subscribe(h *dispatch.Handler, delivery Delivery, options *Options) {
	sub := &subscription{h, delivery, sys.options.Phase, options.Before, options.After, sys.position}
	if options.HasPhase {
		sub.phase = options.Phase
	}
	sys.subs = append(sys.subs, sub)
	// A new handler can change the order if a Before or After concerns it or its system.
	// The handlers made during Setup are ordered together, when Setup returns.
	if s := sys.scene; !sys.inSetup && sys.localOwner == nil && (sys.node.referenced || sys.hasConstraints() || sub.hasConstraints()) {
		if s.order.state = orderUnchecked; s.status != Inactive {
			if err := s.order.sort(); err != nil {
				sys.Fail(err)
			}
		}
	}
	sys.syncHandler(sub)
}

// hasConstraints reports whether the system was added with Before or After.
func (sys *System) hasConstraints() bool { return len(sys.options.Before)+len(sys.options.After) > 0 }

// NewQuery adds the query behind one of the system's caches.
func (sys *System) NewQuery(name string, fields []ecs.Field, without []*ecs.ComponentInfo) *ecs.Query {
	q := sys.membership.NewQuery(&sys.owner, name, fields, without)
	if sys.queries = append(sys.queries, q); sys.closed {
		q.Close()
	}
	return q
}

// receives reports whether the system should now receive events that have a given delivery.
func (sys *System) receives(delivery Delivery) bool {
	switch status := sys.scene.status; {
	case sys.closed || sys.inSetup:
		return false
	case sys.localOwner != nil:
		return sys.localOwner.receives(delivery)
	case delivery == Always:
		return true
	case sys.disabled:
		return false
	default:
		return status == Running || status == Paused && delivery == WhileActive
	}
}

func (sys *System) syncHandlers() {
	for _, sub := range sys.subs {
		sys.syncHandler(sub)
	}
	if sys.observer != nil {
		sys.observer.syncHandlers()
	}
}

// syncHandler attaches a handler at its current rank, or detaches it, to match the state of its system and scene.
// It also starts or stops timing the handler, to match the runtime's meter.
func (sys *System) syncHandler(sub *subscription) {
	sub.handler.Measure(sys.Runtime().meter)
	if sys.receives(sub.delivery) {
		sub.handler.Attach(dispatch.Rank{Phase: sub.phase, Scene: sys.scene.serial, System: sub.position})
	} else {
		sub.handler.Detach()
	}
}

// open marks a new or a restored system as part of the game.
func (sys *System) open() {
	if sys.closed = false; sys.instance != nil {
		sys.Runtime().Scenes.byInstance[sys.instance] = sys
	}
}

// close detaches the system's handlers and closes its queries. They stay listed, since a snapshot may bring the system back.
func (sys *System) close() {
	sys.closed = true
	if byInstance := sys.Runtime().Scenes.byInstance; byInstance[sys.instance] == sys {
		delete(byInstance, sys.instance)
	}
	sys.detachAllExcept(&subscriptionRecord{})
	if sys.observer != nil {
		sys.observer.close()
	}
}

// detachAllExcept detaches the system's handlers, and closes its queries, that a record does not list.
// Both lists only grow by appending, so an element that is in both has the same index in both.
func (sys *System) detachAllExcept(keep *subscriptionRecord) {
	for i, sub := range sys.subs {
		if i >= len(keep.subs) || sub != keep.subs[i] {
			sub.handler.Detach()
		}
	}
	for i, q := range sys.queries {
		if i >= len(keep.queries) || q != keep.queries[i] {
			q.Close()
		}
	}
}

// subscriptionRecord lists a system's subscriptions, queries and query hooks at one moment.
// It shares its arrays with the system, which is safe because the system only ever appends to them.
type subscriptionRecord struct {
	subs    []*subscription
	queries []*ecs.Query
	hooks   []ecs.Hooks // parallel to queries
}

// recordSubscriptions overwrites a record with what the system has now, and reuses the record's memory.
func (sys *System) recordSubscriptions(into *subscriptionRecord) {
	into.subs, into.queries, into.hooks = slices.Clip(sys.subs), slices.Clip(sys.queries), into.hooks[:0]
	for _, q := range sys.queries {
		into.hooks = append(into.hooks, q.Hooks())
	}
}

// restoreSubscriptions gives the system exactly what a record lists. It attaches no handler, so syncHandlers must follow.
func (sys *System) restoreSubscriptions(to *subscriptionRecord) {
	if !slices.Equal(sys.subs, to.subs) {
		sys.scene.order.state = orderUnchecked
	}
	sys.detachAllExcept(to)
	sys.subs, sys.queries = to.subs, to.queries
	for i, q := range sys.queries {
		q.Open()
		q.SetHooks(to.hooks[i])
	}
}
