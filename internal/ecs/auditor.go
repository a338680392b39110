package ecs

import (
	"cmp"
	"errors"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/names"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// The failures that the auditor reports.
var (
	errReadOnly   = errors.New(`written through a field tagged cache:"read"`)
	errUndeclared = errors.New("written through a pointer or a batch's slice that was kept too long, " +
		"or through a slice or map of a copy from entity.Value; keep the ID instead, and call entity.Get for each write")
	errIDsWritten = errors.New("the []entity.ID field of a batch was written; copy it before sorting or editing it")
)

// Auditor catches writes that the [ChangeTracker] was not told of, at a cost that suits only tests.
//
// It keeps a checksum of every component, by entity and not by row, so that moving a row changes nothing.
// A component is on loan from when a pointer to it is handed out until that pointer ceases to be valid, and its
// checksum may change only during a loan for writing. Checksums are verified as a loan begins and ends, and all
// together by [Auditor.VerifyAll]. So the only stray write that goes unseen is to a component on loan for writing anyway.
type Auditor struct {
	enabled    bool
	dispatcher *dispatch.Dispatcher
	registry   *Registry
	archetypes *archetypeGraph
	names      *names.Table
	read       func(*ComponentInfo, ID) unsafe.Pointer // World.Read

	checksums    map[*ComponentInfo][]checksum // by ID.Index; a restore clears it
	handlerLoans []loan                        // these end when the outermost event handler returns
	outsideLoans []loan                        // made outside handlers; these end when a row moves, or at VerifyAll
	lentIDs      []lentIDs
	idCopies     []ID     // the original contents of each slice in lentIDs, one after another
	discarded    checksum // written in place of a checksum that now belongs to another entity
	hasher       schema.Hasher
}

// checksum is what the auditor knows of one component of one entity.
type checksum struct {
	id     ID // the entity that the sum is of; zero or a dead ID with the same index if there is no sum yet
	sum    uint64
	loans  loanType // the loans in progress
	reader *Query   // the last query that had it on loan for reading
}

// loanType is a set of the ways in which a component can be on loan.
type loanType uint8

const (
	readInHandler loanType = 1 << iota
	writeInHandler
	writeOutsideHandler
)

// loan is one component that was handed out.
type loan struct {
	info *ComponentInfo
	id   ID
	typ  loanType
}

// lentIDs is the slice of IDs in a batch that was handed out.
type lentIDs struct {
	query *Query
	ids   []ID
}

// Enable turns the auditor on, for the rest of the world's life.
func (a *Auditor) Enable() {
	a.enabled, a.checksums = true, map[*ComponentInfo][]checksum{}
	a.registry.audit()
}

// Enabled reports whether Enable was called.
func (a *Auditor) Enabled() bool { return a.enabled }

// VerifyAll ends every loan and verifies every component, if the auditor is on.
// Call it only where no pointer to a component is valid.
func (a *Auditor) VerifyAll() {
	if a.enabled {
		a.endLoans(&a.handlerLoans)
		a.endLoans(&a.outsideLoans)
		for _, archetype := range a.archetypes.sorted() {
			a.verifyRows(archetype, 0)
		}
	}
}

// audited reports whether a component has a value that only callers write.
// The engine itself writes a derived component, such as GlobalTransform.
func audited(c *ComponentInfo) bool { return c.Size > 0 && !c.derived }

func (a *Auditor) checksumOf(c *ComponentInfo, id ID) *checksum {
	sums := a.checksums[c]
	if id.Index() >= len(sums) {
		grow.To(&sums, id.Index())
		a.checksums[c] = sums
	}
	return &sums[id.Index()]
}

// verify updates a component's checksum, and fails the game if it changed without a loan for writing.
func (a *Auditor) verify(c *ComponentInfo, id ID) *checksum {
	known, value := a.checksumOf(c, id), a.read(c, id)
	if value == nil { // the entity or the component was removed
		if known.id != id {
			return &a.discarded
		}
		*known = checksum{}
		return known
	}
	a.hasher.Reset()
	c.Schema.Hash(&a.hasher, value, 1)
	sum := a.hasher.Sum()
	switch {
	case known.id != id:
		*known = checksum{id: id}
	case known.sum == sum, known.loans&(writeInHandler|writeOutsideHandler) != 0: // unchanged, or allowed to change
	case known.loans&readInHandler != 0:
		a.dispatcher.FailAs(known.reader.owner, a.names.Errorf(id, "%s was %w", c, errReadOnly))
	default: // the write came earlier, so the running handler is not to blame
		a.dispatcher.Report(&dispatch.Failure{Err: a.names.Errorf(id, "%s was %w", c, errUndeclared)})
	}
	known.sum = sum
	return known
}

// verifyRows verifies the entities from a row of an archetype to its end.
func (a *Auditor) verifyRows(archetype *Archetype, from int) {
	for _, c := range archetype.components {
		if audited(c) {
			archetype.eachID(from, func(id ID) { a.verify(c, id) })
		}
	}
}

// lend verifies a component of some entities and begins a loan of each, unless one
// of that type is in progress. The reader is nil except in a loan for reading.
func (a *Auditor) lend(c *ComponentInfo, typ loanType, reader *Query, ids ...ID) {
	for _, id := range ids {
		if known := a.checksumOf(c, id); known.id != id || known.loans&typ == 0 {
			a.beginLoan(a.verify(c, id), loan{c, id, typ}, reader)
		}
	}
}

func (a *Auditor) beginLoan(known *checksum, l loan, reader *Query) {
	known.id, known.loans, known.reader = l.id, known.loans|l.typ, cmp.Or(reader, known.reader)
	if l.typ == writeOutsideHandler {
		a.outsideLoans = append(a.outsideLoans, l)
	} else {
		a.handlerLoans = append(a.handlerLoans, l)
		a.dispatcher.RequestFlush()
	}
}

// lendPointer lets a component change for as long as a pointer from [World.Write] is valid.
func (a *Auditor) lendPointer(c *ComponentInfo, id ID) {
	switch {
	case !audited(c):
	case a.dispatcher.Depth() == 0:
		a.lend(c, writeOutsideHandler, nil, id)
	default:
		a.lend(c, writeInHandler, nil, id)
	}
}

// lendToSet lets [World.Set] write a component, which the entity may not have yet.
func (a *Auditor) lendToSet(c *ComponentInfo, id ID) {
	if !audited(c) {
		return
	}
	known := a.checksumOf(c, id)
	// A copy from entity.Value shares its slices with the component. Editing those in place
	// is harmless if the copy is then Set, so a type with slices or maps is not verified here.
	if !c.Schema.Deep {
		a.verify(c, id)
	}
	if known.id != id {
		*known = checksum{}
	}
	if known.loans&writeInHandler == 0 {
		a.beginLoan(known, loan{c, id, writeInHandler}, nil)
	}
}

// lendBatch begins a loan for each component that a query hands out in a batch, and copies the IDs if those are handed out.
func (a *Auditor) lendBatch(q *Query, b Batch) {
	for _, f := range q.fields {
		switch {
		case f.Component == nil:
			a.lentIDs, a.idCopies = append(a.lentIDs, lentIDs{q, b.IDs()}), append(a.idCopies, b.IDs()...)
			a.dispatcher.RequestFlush()
		case !audited(f.Component) || f.Component.Column(b.page.number) == nil:
		case f.Write:
			a.lend(f.Component, writeInHandler, nil, b.IDs()...)
		default:
			a.lend(f.Component, readInHandler, q, b.IDs()...)
		}
	}
}

// endLoans verifies the components of a list of loans, and empties the list.
func (a *Auditor) endLoans(loans *[]loan) {
	for _, l := range *loans {
		a.verify(l.info, l.id).loans &^= l.typ
	}
	*loans = (*loans)[:0]
}

// beforeFlush ends the loans of the handler that has returned, while their rows are still
// in place. It also takes the first checksums of the entities that the handler spawned.
func (a *Auditor) beforeFlush(commands *CommandBuffer) {
	for _, lent := range slices.Backward(a.lentIDs) { // so that the oldest copy is put back last
		start := len(a.idCopies) - len(lent.ids)
		if original := a.idCopies[start:]; !slices.Equal(lent.ids, original) {
			a.dispatcher.FailAs(lent.query.owner, errIDsWritten)
			copy(lent.ids, original) // the flush relies on the pages' IDs
		}
		a.idCopies = a.idCopies[:start]
	}
	a.lentIDs = a.lentIDs[:0]
	a.endLoans(&a.handlerLoans)
	if commands.willMoveRows() {
		a.endLoans(&a.outsideLoans)
	}
	for _, s := range commands.spawns {
		a.verifyRows(s.archetype, s.archetype.visibleRows())
	}
}
