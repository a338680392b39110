// Package ecs keeps a game's entities and their components.
//
// Entities with the same components and the same registrations share a
// [Archetype]. A table's rows lie in pages that never move, and an entity's record
// holds its location: page<<RowBits | row.
//
// While a handler runs, no row moves. New rows are appended but hidden from
// queries, and other structural changes wait in a pending list that lookups by
// ID consult. The world catches up when the outermost handler returns.
package ecs

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/base/pool"
	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// The sentinels that the public packages export.
var (
	ErrDead       = entity.ErrDead
	ErrComponent  = entity.ErrComponent
	ErrMissing    = entity.ErrMissing
	ErrCycle      = entity.ErrCycle
	ErrUUID       = entity.ErrUUID
	ErrRendering  = errors.New("the simulation cannot change during Render")
	ErrRegistered = errors.New("already registered")
	ErrNotMember  = errors.New("not registered")
	ErrNoScene    = errors.New("unknown scene")
	ErrUnfit      = errors.New("fits none of the system's caches")
)

type ID = entity.ID

func makeID(index, gen uint32) ID { return entity.NewID(index, gen) }

type record struct {
	gen uint32
	loc uint32 // a location; pendingBit and an index in pending; or the next free record
}

// Vocabulary names the public types that the store treats specially.
type Vocabulary struct {
	Bundle, Private, Name, ChildOf, ID reflect.Type
	// Announce publishes a removal to Audience.
	Announce func(ID)
	Audience *dispatch.Subscribers
}

// World holds the entities of one game.
type World struct {
	hub       *dispatch.Dispatcher
	records   []record
	free      uint32 // the head of the list of free records
	count     int
	rendering bool

	kinds              ptrmap.Map[ComponentInfo]
	kindList           []*ComponentInfo
	linked             *ComponentInfo // the tag of entities that are or were in a hierarchy
	pages              []*Page
	freePages          []uint32
	tables             map[uint64][]*Archetype // by a hash of their kinds and tags
	created            uint64                  // kinds and queries made so far
	weight, keptWeight int                     // of all tables: now, and after the last collection
	restores           uint64
	lastAsk            uint64 // the stamp of the latest loop over what changed
	game               *Home
	homes              map[string]*Home

	links      []link   // by record index
	serials    []uint64 // likewise, for entities with a derived component: the order in which they got it
	lastSerial uint64
	identities identities
	resources  Values
	transients Values // never saved or hashed
	vocabulary Vocabulary

	arrivals ComponentInfo // no component: its history is that of the rows that came into pages with marks, or were rearranged

	tableLists
	backlog
	journal
	audit audit
	pool  pool.Pool
}

// New returns an empty world that settles when the hub's handlers end.
func New(hub *dispatch.Dispatcher, seed uint64) *World {
	removed := dispatch.TopicOf[entity.Removed](hub)
	v := Vocabulary{reflect.TypeFor[entity.Bundle](), reflect.TypeFor[entity.Private](), reflect.TypeFor[entity.Name](), reflect.TypeFor[entity.ChildOf](), reflect.TypeFor[entity.ID](),
		func(id ID) { removed.Publish(entity.Removed{ID: id}, nil) }, removed.Subscribers()}
	w := &World{
		hub:        hub,
		records:    []record{{gen: retired}},
		pages:      []*Page{nil},
		tables:     map[uint64][]*Archetype{},
		homes:      map[string]*Home{},
		identities: identities{seed: seed},
		vocabulary: v,
	}
	hub.Epoch = EpochStep | askers
	hub.OnFlush, w.spawnRound = w.settle, 1
	w.linked = w.newKind("linked")
	w.game = &Home{world: w, forms: &form{table: w.intern(nil)}}
	return w
}

// Hub returns the dispatcher whose handlers the world waits for.
func (w *World) Hub() *dispatch.Dispatcher { return w.hub }

// Pool returns the workers that the game's parallel work shares.
func (w *World) Pool() *pool.Pool { return &w.pool }

// Len is the number of living entities.
func (w *World) Len() int { return w.count }

// Alive reports whether id names a living entity.
func (w *World) Alive(id ID) bool {
	i := uint(uint32(id))
	return i < uint(len(w.records)) && w.records[i].gen == uint32(id>>32) && id&(1<<32) != 0
}

// IDAt returns the ID of the living entity at a record index, or zero for index zero.
func (w *World) IDAt(index uint32) ID {
	if index == 0 {
		return 0
	}
	return makeID(index, w.records[index].gen)
}

// retired is the generation of a record that is never used again.
const retired = 1<<32 - 2

// issue returns an ID for a new entity at loc.
func (w *World) issue(loc uint32) ID {
	w.count++
	i := w.free
	if i == 0 {
		w.records = append(w.records, record{1, loc})
		return makeID(uint32(len(w.records)-1), 1)
	}
	r := &w.records[i]
	w.free, r.loc = r.loc, loc
	r.gen++
	return makeID(i, r.gen)
}

// issueAll is issue for entities at consecutive locations.
func (w *World) issueAll(ids []ID, loc uint32) {
	records, free, i := w.records, w.free, 0
	for ; i < len(ids) && free != 0; i++ {
		r := &records[free]
		ids[i], free = makeID(free, r.gen+1), r.loc
		*r = record{r.gen + 1, loc + uint32(i)}
	}
	w.free, w.count = free, w.count+i
	for ; i < len(ids); i++ {
		ids[i] = w.issue(loc + uint32(i))
	}
}

// recycle offers a dead entity's record for reuse.
func (w *World) recycle(index uint32) {
	r := &w.records[index]
	r.loc = 0
	if r.gen != retired {
		r.loc, w.free = w.free, index
	}
}

// SetRendering marks the start and the end of Render.
func (w *World) SetRendering(on bool) { w.rendering = on }

// Writable returns the reason why the structure cannot change now, if there is one.
func (w *World) Writable() error {
	if w.frozen() {
		return w.refuse()
	}
	return nil
}

func (w *World) frozen() bool { return w.rendering || w.hub.Parallel() }

func (w *World) refuse() error {
	if w.hub.RefuseParallel() {
		return dispatch.ErrParallel
	}
	return ErrRendering
}

// editable reports whether id is alive and the structure may change; whyNot gives the reason.
func (w *World) editable(id ID) bool { return w.Alive(id) && !w.frozen() }

func (w *World) whyNot(id ID) error {
	if err := w.Writable(); err != nil {
		return w.Errorf(id, "%w", err)
	}
	return w.Errorf(id, "%w", ErrDead)
}

// Editable returns an error unless id is alive and the structure may change.
func (w *World) Editable(id ID) error {
	if w.editable(id) {
		return nil
	}
	return w.whyNot(id)
}

// Describe names an entity for a message.
func (w *World) Describe(id ID) string { return Describe(id, w.Name(id)) }

// Describe names an entity, whose name may be empty, for a message.
func Describe(id ID, name string) string {
	if name != "" {
		return fmt.Sprintf("entity %q (%v)", name, id)
	}
	return "entity " + id.String()
}

// Errorf returns an error about an entity.
func (w *World) Errorf(id ID, format string, args ...any) error {
	return fmt.Errorf("%s: %w", w.Describe(id), fmt.Errorf(format, args...))
}

// Resource returns the game's one value of type t.
func (w *World) Resource(t reflect.Type) unsafe.Pointer { return w.resources.Get(w.hub, t) }

// Transient returns the game's one value of type t that is not part of its state.
func (w *World) Transient(t reflect.Type) unsafe.Pointer { return w.transients.Get(w.hub, t) }

// Types lists the component and resource types in use.
func (w *World) Types() []reflect.Type {
	var types []reflect.Type
	for _, k := range w.kindList {
		if k.class == component && k.err == nil {
			types = append(types, k.typ.Go)
		}
	}
	return append(types, w.resources.Types()...)
}
