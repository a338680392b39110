package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/base/pool"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/entityindex"
	"github.com/diorama/diorama/internal/ecs/hierarchy"
	"github.com/diorama/diorama/internal/ecs/names"
	"github.com/diorama/diorama/internal/ecs/singleton"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// The errors that packages system and scene export and document.
var (
	ErrRendering  = errors.New("the simulation cannot change during Render")
	ErrLocal      = errors.New("local state cannot change the simulation; send it a command with input.Send")
	ErrRegistered = errors.New("already registered")
	ErrNotMember  = errors.New("not registered")
	ErrNoScene    = errors.New("unknown scene")
	ErrUnfit      = errors.New("fits none of the system's caches")
)

// ID names an entity.
type ID = entity.ID

// World holds the entities of one game. It owns the parts that the package comment lists, and its
// own methods are the operations that involve several of them. The parts point to one another,
// so a World must not be copied.
//
// While an event handler runs, structural changes are deferred. A flush applies them when
// the outermost handler returns, and then runs the hooks: the queries' OnEnter and OnLeave functions.
type World struct {
	dispatcher *dispatch.Dispatcher
	frozen     error // why structural changes are refused, or nil
	locked     error // what frozen goes back to; see Lock
	flushing   bool  // flush is running
	onFlushed  func()

	entityData
	registry   Registry
	archetypes archetypeGraph
	storage    Storage
	commands   CommandBuffer
	changes    ChangeTracker
	scenes     Scenes
	matcher    queryMatcher
	hooks      hookQueue
	planner    spawnPlanner
	remover    remover
	auditor    Auditor
	resources  singleton.Store
	transients singleton.Store
	pool       pool.Pool
	local      localState
}

// entityData is the state that is kept by entity and not in archetypes, and so needs no component types.
// A world, a [Snapshot] and [SavedEntities] each have one.
type entityData struct {
	entities   entityindex.Index
	hierarchy  hierarchy.Links
	names      names.Table
	spawnOrder spawnOrder
}

func (d *entityData) init(seed uint64) {
	*d = entityData{entities: entityindex.New(), hierarchy: hierarchy.New(&d.entities), names: names.New(&d.entities, seed)}
}

// New returns an empty world that flushes whenever the dispatcher's outermost handler returns.
func New(dispatcher *dispatch.Dispatcher, seed uint64) *World {
	w := &World{dispatcher: dispatcher}
	w.init(seed)
	w.registry.init(dispatcher)
	w.archetypes = archetypeGraph{dispatcher: dispatcher, byHash: map[uint64][]*Archetype{}}
	w.matcher = queryMatcher{archetypes: &w.archetypes}
	w.hooks = hookQueue{dispatcher: dispatcher, entities: &w.entities, storage: &w.storage, matcher: &w.matcher}
	w.planner = spawnPlanner{registry: &w.registry, archetypes: &w.archetypes}
	w.changes = ChangeTracker{dispatcher: dispatcher, storage: &w.storage, commands: &w.commands}
	w.storage = Storage{
		dispatcher: dispatcher, entities: &w.entities, spawnOrder: &w.spawnOrder, matcher: &w.matcher,
		changes: &w.changes, hooks: &w.hooks, auditor: &w.auditor, pages: []*Page{nil},
	}
	w.commands = CommandBuffer{dispatcher: dispatcher, entities: &w.entities, storage: &w.storage, spawnRound: 1}
	w.auditor = Auditor{dispatcher: dispatcher, registry: &w.registry, archetypes: &w.archetypes, names: &w.names, read: w.Read}
	removed := dispatch.TopicOf[entity.Removed](dispatcher)
	w.remover = remover{world: w, topic: removed, subscribers: removed.Subscribers()}
	w.scenes = Scenes{world: w, game: &Scene{world: w}, byName: map[string]*Scene{}}
	dispatcher.Epoch, dispatcher.OnFlush, dispatcher.Entities = EpochStep|sharedStamp, w.flush, &w.entities
	w.scenes.resetSpawnPlans()
	return w
}

// Dispatcher returns the dispatcher whose handlers the world waits for.
func (w *World) Dispatcher() *dispatch.Dispatcher { return w.dispatcher }

// Pool returns the workers that all the game's parallel work shares.
func (w *World) Pool() *pool.Pool { return &w.pool }

// Entities returns the index that maps each ID to the location of its row: a page number and a row in that page.
// For an entity whose change of archetype is deferred, the index holds no such location; see deferredBit.
func (w *World) Entities() *entityindex.Index { return &w.entities }

// Hierarchy returns the parent and child links, for reading. [World.SetParent] changes them.
func (w *World) Hierarchy() *hierarchy.Links { return &w.hierarchy }

// The compiler passes on the inline body of another package's method only if this package has inlined it.
// Without this call, NextInTree would be a real call in propagation's walks.
var _ = new(hierarchy.Links).NextInTree(0, 0)

// Names returns the entities' names and UUIDs, for reading. Spawning sets them.
func (w *World) Names() *names.Table { return &w.names }

// Registry returns the registry of component types.
func (w *World) Registry() *Registry { return &w.registry }

// Storage returns the pages that hold the components.
func (w *World) Storage() *Storage { return &w.storage }

// Commands returns the structural changes that wait for the running handler to return.
func (w *World) Commands() *CommandBuffer { return &w.commands }

// Changes returns the record of what has been written.
func (w *World) Changes() *ChangeTracker { return &w.changes }

// Scenes returns the scenes, which record who owns each entity and which systems it is in.
func (w *World) Scenes() *Scenes { return &w.scenes }

// Auditor returns the checker for undeclared writes that tests turn on.
func (w *World) Auditor() *Auditor { return &w.auditor }

// Resources returns the singletons that are part of the game's state.
func (w *World) Resources() *singleton.Store { return &w.resources }

// Transients returns the singletons that are never saved, restored or hashed.
func (w *World) Transients() *singleton.Store { return &w.transients }

// Types lists the component and resource types in use.
func (w *World) Types() []reflect.Type {
	settable := slices.DeleteFunc(slices.Clone(w.registry.all), func(c *ComponentInfo) bool { return c.err != nil })
	return append(typesOf(settable), w.resources.Types()...)
}

// Freeze has structural changes refused with an error, such as [ErrRendering], and returns the error that it replaces. Nil allows them again.
func (w *World) Freeze(why error) (previous error) {
	if w.frozen != w.locked { //nolint:errorlint // identity is meant
		previous = w.frozen
	}
	if w.frozen = why; why == nil {
		w.frozen = w.locked
	}
	return previous
}

// Lock sets the error with which structural changes are refused when no [World.Freeze] is in force. Nil allows them again.
func (w *World) Lock(why error) {
	frozen := w.Freeze(nil)
	w.locked, w.frozen = why, why
	_ = w.Freeze(frozen)
}

// Locked returns what was given to [World.Lock].
func (w *World) Locked() error { return w.locked }

// Writable returns an error if structural changes are refused now. In a parallel loop it also fails the tick.
func (w *World) Writable() error {
	if w.dispatcher.RefuseParallel() {
		return dispatch.ErrParallel
	}
	return w.frozen
}

// readOnly reports whether Writable would return an error. Hot paths use it because it is inlined.
func (w *World) readOnly() bool { return w.frozen != nil || w.dispatcher.Parallel() }

// Editable returns an error unless id is alive and the world is [World.Writable].
func (w *World) Editable(id ID) error {
	if w.canEdit(id) {
		return nil
	}
	return w.names.Errorf(id, "%w", cmp.Or(w.Writable(), entity.ErrDead))
}

// canEdit reports whether Editable would return nil. Hot paths use it because it is inlined.
func (w *World) canEdit(id ID) bool { return w.entities.Alive(id) && !w.readOnly() }

// Idle reports whether no handler, loop or flush is in progress.
func (w *World) Idle() bool { return w.dispatcher.Depth() == 0 && !w.flushing }

// OnFlushed sets the function that runs after each flush.
func (w *World) OnFlushed(f func()) { w.onFlushed = f }

// Flush ends a structural change. Outside handlers, the hooks that the change queued run now.
// Inside a handler it does nothing, since the dispatcher asks for the flush when the outermost one returns.
func (w *World) Flush() { w.dispatcher.Flush() }

// flush applies the command buffer and runs the queued hooks. Hooks may make
// further changes, so it repeats both steps until no hook is queued.
func (w *World) flush() {
	if w.flushing {
		return
	}
	w.flushing = true
	for round := 0; ; round++ {
		if w.auditor.enabled {
			w.auditor.beforeFlush(&w.commands)
		}
		w.commands.apply(&w.matcher, &w.hooks)
		w.remover.reset()
		if len(w.local.adoptions) > 0 {
			w.adopt()
		}
		if len(w.hooks.queued) == 0 {
			break
		}
		if round == dispatch.MaxDepth {
			w.dispatcher.FailAs(w.hooks.queued[0].query.owner, fmt.Errorf("%w: OnEnter and OnLeave keep setting each other off", dispatch.ErrEndless))
		}
		w.hooks.run()
	}
	if w.archetypes.needsCollection() {
		w.archetypes.collect(&w.storage, &w.matcher)
		w.scenes.resetSpawnPlans()
	}
	w.flushing = false
	if w.onFlushed != nil {
		w.onFlushed()
	}
}
