package dispatch

import (
	"unsafe"

	"github.com/diorama/diorama/internal/event/journal"
)

// An outside handler is not part of the simulation, so it should not hear a tick again after a rollback. See package journal.

// Outside wraps a function so that it hears events as the mode says. Any goroutine may call it.
// A failure in an event that is delivered late names the owner, unless that is nil.
func Outside[E any](d *Dispatcher, owner *Owner, mode journal.Mode, f func(E)) func(E) {
	return journal.Listen(&d.Journal, mode, f, func(deliver func()) { d.callLate(owner, deliver) })
}

// callLate delivers an event that the journal held back. What the handler posts is input, as it would be from Render.
func (d *Dispatcher) callLate(owner *Owner, deliver func()) {
	if !d.blocked {
		outer := d.simulator
		d.BeginRender()
		d.Call(owner, deliver)
		d.simulator = outer
	}
}

// AttachOutside attaches, for good or until Detach, a new handler that belongs to no system.
// It is wrapped as by [Outside] only while the journal is on, and so costs nothing more in a game with no match.
func (h *Handler) AttachOutside(rank Rank, mode journal.Mode) {
	h.mode, h.unwrapped = mode, h.call
	h.followJournal()
	h.Attach(rank)
}

// StartJournal starts the journal at a tick. It fills in the parts of the config that concern the dispatcher.
func (d *Dispatcher) StartJournal(config journal.Config, tick uint64) {
	config.Depth, config.Simulator = d.Depth, &d.simulator
	d.Journal.Start(config, tick)
	d.JournalChanged()
}

// JournalChanged must follow the start and the end of the journal.
func (d *Dispatcher) JournalChanged() {
	for _, topic := range d.topics.Range {
		for _, h := range topic.(untypedTopic).list().handlers {
			if h != nil {
				h.followJournal()
			}
		}
	}
}

func (h *Handler) followJournal() {
	if h.mode == journal.EveryRun {
		return
	}
	if h.call = h.unwrapped; h.dispatcher.Journal.On() {
		h.call = h.list.topic.journalled(h)
	}
}

func (t *Topic[E]) list() *handlerList { return &t.handlerList }

func (t *Topic[E]) journalled(h *Handler) unsafe.Pointer {
	f := journal.Listen(&t.dispatcher.Journal, h.mode, *(*func(E))(unsafe.Pointer(&h.unwrapped)), h.callLate)
	return *(*unsafe.Pointer)(unsafe.Pointer(&f))
}

func (h *Handler) callLate(deliver func()) {
	if h.attached {
		h.dispatcher.callLate(nil, deliver)
	}
}
