package dispatch

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/diorama/diorama/internal/base/meter"
)

// Owner is the system that a handler belongs to.
type Owner struct {
	Scene, System string
	// SceneRank points to the Rank.Scene of its scene's handlers, which a load can change.
	SceneRank *uint64
	idle      Handler // stands for the owner's code that handles no event
}

// Rank orders the handlers of a topic, field by field.
type Rank struct {
	Phase  int
	Scene  uint64 // 0 for a handler that belongs to no scene
	System int
}

// Last is the rank of a handler that belongs to no system.
var Last = Rank{Phase: math.MaxInt}

// Handler is one subscription. It hears events between Attach and Detach.
type Handler struct {
	call  unsafe.Pointer // a func(E), for the E of list
	live  bool
	Owner *Owner // nil outside systems
	hub   *Dispatcher
	list  *list
	index int // in list.handlers, while live
	rank  Rank
	added uint64 // breaks ties in rank

	gauge *meter.Gauge
	plain unsafe.Pointer // what call was before the gauge
}

func (a *Handler) compare(b *Handler) int {
	return cmp.Or(
		cmp.Compare(a.rank.Phase, b.rank.Phase),
		cmp.Compare(a.rank.Scene, b.rank.Scene),
		cmp.Compare(a.rank.System, b.rank.System),
		cmp.Compare(a.added, b.added))
}

// Attach gives the handler its place in the topic. It starts with the next event.
func (a *Handler) Attach(rank Rank) {
	if a.live && a.rank == rank {
		return
	}
	a.Detach()
	if a.hub.RefuseParallel() {
		return
	}
	a.rank, a.live = rank, true
	a.list.add(a)
}

// Detach stops the handler at once, even for the event being delivered.
func (a *Handler) Detach() {
	if !a.live || a.hub.RefuseParallel() {
		return
	}
	a.live = false
	a.list.remove(a)
}

// Event names the type of the events that the handler hears.
func (a *Handler) Event() string { return a.list.name }

// SameTopic reports whether both handlers hear the same event type.
func (a *Handler) SameTopic(b *Handler) bool { return a.list == b.list }
