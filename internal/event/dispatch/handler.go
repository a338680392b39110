package dispatch

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/diorama/diorama/internal/base/meter"
	"github.com/diorama/diorama/internal/event/journal"
)

// Owner identifies the system that a handler belongs to.
type Owner struct {
	Scene, System string
	// SceneRank is the Rank.Scene of the scene's handlers. It is a pointer because a load can change the rank.
	SceneRank *uint64
	// placeholder is the dispatcher's running handler during a Call, which handles no event.
	placeholder Handler
}

// Name is the system's name, or "Populate" for the function that spawns a scene's entities, which has none.
func (o *Owner) Name() string { return cmp.Or(o.System, "Populate") }

// Rank is a handler's place in its topic. Ranks are compared field by field, and the lowest runs first.
type Rank struct {
	Phase  int    // a system.Phase, such as Input or Update
	Scene  uint64 // rises in the order in which scenes were added; 0 for a handler that belongs to no scene
	System int    // the handler's position among those of its scene
}

// Last is the rank of a handler that belongs to no system. It runs after those of all systems.
var Last = Rank{Phase: math.MaxInt}

// Handler is one subscription to a [Topic]. It receives events between Attach and Detach.
type Handler struct {
	call       unsafe.Pointer // a func(E), for the topic's E
	attached   bool
	aim        Aim
	mode       journal.Mode // see AttachOutside
	Owner      *Owner       // nil outside systems
	dispatcher *Dispatcher
	list       *handlerList
	index      int // in list.handlers or list.aimed.handlers, while attached
	rank       Rank
	seq        uint64 // the order of creation, which breaks ties in rank

	gauge     *meter.Gauge   // set while the handler is timed; see Measure
	unwrapped unsafe.Pointer // the original call, while call is a wrapper that times or journals it; only a system's handler is timed
}

// Compare orders the handlers of a topic: the lesser runs first.
func (h *Handler) Compare(other *Handler) int {
	return cmp.Or(
		cmp.Compare(h.rank.Phase, other.rank.Phase),
		cmp.Compare(h.rank.Scene, other.rank.Scene),
		cmp.Compare(h.rank.System, other.rank.System),
		cmp.Compare(h.seq, other.seq))
}

// hears reports whether the handler receives an event that is addressed to the scene of from, or to every scene if from is nil.
func (h *Handler) hears(from *Owner) bool {
	return from == nil || h.rank.Scene == 0 || h.rank.Scene == *from.SceneRank
}

// Attach adds the handler to its topic at a rank, or moves it there. It starts with the next event.
func (h *Handler) Attach(rank Rank) {
	if h.attached && h.rank == rank {
		return
	}
	h.Detach()
	if h.dispatcher.RefuseParallel() {
		return
	}
	h.rank, h.attached = rank, true
	h.list.add(h)
}

// Detach stops the handler at once, even for the event being delivered.
func (h *Handler) Detach() {
	if !h.attached || h.dispatcher.RefuseParallel() {
		return
	}
	h.attached = false
	h.list.remove(h)
}

// Event returns the name of the handler's event type.
func (h *Handler) Event() string { return h.list.event }

// SameTopic reports whether both handlers receive the same event type.
func (h *Handler) SameTopic(other *Handler) bool { return h.list == other.list }
