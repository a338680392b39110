package ecs

import (
	"cmp"
	"errors"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// What the audit reports.
var (
	errReadOnly   = errors.New(`written through a field tagged cache:"read"`)
	errUndeclared = errors.New("written through a pointer or a batch's slice that was kept too long, " +
		"or through a slice or map of a copy from entity.Value; keep the ID instead, and call entity.Get for each write")
	errIDsWritten = errors.New("the []entity.ID field of a batch was written; copy it before sorting or editing it")
)

// audit catches writes that the world was not told of, at a cost that suits only tests.
//
// It keeps a checksum of every component, by entity and not by row, so that moving a row
// changes nothing. A checksum may change only while the component is on loan for writing.
// Checksums are verified as a loan begins and ends, and all together by [World.AuditAll].
// So the one write that goes unseen is one to a component that is on loan for writing anyway.
type audit struct {
	on        bool
	checksums map[*ComponentInfo][]checksum // by record index
	restores  uint64                        // the world's count of them when the checksums were taken
	inside    []loan                        // these end with the outermost handler
	outside   []loan                        // made outside handlers; they end when a row moves, or with AuditAll
	batches   []lentIDs
	ids       []ID     // copies of the batches' IDs, one after another
	discarded checksum // written in place of a checksum that belongs to another entity
	hasher    schema.Hasher
}

// checksum is what the audit knows of one entity's component.
type checksum struct {
	id     ID // another entity's ID, or zero, if there is no sum yet
	sum    uint64
	loans  loanType // those in progress
	reader *Query   // the cache that has it on loan for reading
}

// loanType is a set of the ways in which a component can be on loan.
type loanType uint8

const (
	readInside loanType = 1 << iota
	writeInside
	writeOutside
)

// loan is a component that was handed out.
type loan struct {
	kind *ComponentInfo
	id   ID
	typ  loanType
}

// lentIDs is the ID column of a batch that was handed out.
type lentIDs struct {
	query *Query
	ids   []ID
}

// Enable turns on the checks that tests want and games cannot afford.
func (w *World) Enable() {
	w.audit.on, w.audit.checksums = true, map[*ComponentInfo][]checksum{}
}

// Enabled reports whether Audit was called.
func (w *World) Enabled() bool { return w.audit.on }

// VerifyAll ends every loan and verifies every component, if the audit is on.
// Call it where no pointer to a component is valid.
func (w *World) VerifyAll() {
	if a := &w.audit; a.on {
		a.endLoans(w, &a.inside)
		a.endLoans(w, &a.outside)
		for _, t := range w.usedTables() {
			a.verifyRows(w, t, 0)
		}
	}
}

// audited reports whether the kind has values that only callers write.
func (k *ComponentInfo) audited() bool { return k != nil && k.size > 0 && !k.derived }

func (a *audit) checksumOf(w *World, k *ComponentInfo, id ID) *checksum {
	if a.restores != w.restores {
		a.restores = w.restores
		clear(a.checksums)
	}
	sums := a.checksums[k]
	if int(entity.IndexOf(id)) >= len(sums) {
		grow.To(&sums, int(entity.IndexOf(id)))
		a.checksums[k] = sums
	}
	return &sums[entity.IndexOf(id)]
}

// verify updates a component's checksum, and fails the game if it changed without a loan for writing.
func (a *audit) verify(w *World, k *ComponentInfo, id ID) *checksum {
	c, value := a.checksumOf(w, k, id), w.Read(k, id)
	if value == nil { // the entity or the component was removed
		if c.id != id {
			return &a.discarded
		}
		*c = checksum{}
		return c
	}
	a.hasher.Reset()
	k.typ.Hash(&a.hasher, value, 1)
	sum := a.hasher.Sum()
	switch {
	case c.id != id:
		*c = checksum{id: id}
	case c.sum == sum, c.loans&(writeInside|writeOutside) != 0:
	case c.loans&readInside != 0:
		w.hub.FailAs(c.reader.owner, w.Errorf(id, "%s was %w", k.name, errReadOnly))
	default: // the write came earlier, so the running handler is not to blame
		w.hub.Report(&dispatch.Failure{Err: w.Errorf(id, "%s was %w", k.name, errUndeclared)})
	}
	c.sum = sum
	return c
}

// verifyRows verifies the entities from a row of a table onwards.
func (a *audit) verifyRows(w *World, t *Archetype, from int) {
	for _, k := range t.components {
		if k.audited() {
			t.eachID(from, func(id ID) { a.verify(w, k, id) })
		}
	}
}

// lend begins a loan, unless one of that type is in progress.
func (a *audit) lend(w *World, l loan, reader *Query) {
	if c := a.checksumOf(w, l.kind, l.id); c.id != l.id || c.loans&l.typ == 0 {
		a.begin(w, a.verify(w, l.kind, l.id), l, reader)
	}
}

func (a *audit) begin(w *World, c *checksum, l loan, reader *Query) {
	c.id, c.loans, c.reader = l.id, c.loans|l.typ, cmp.Or(reader, c.reader)
	if l.typ == writeOutside {
		a.outside = append(a.outside, l)
	} else {
		a.inside = append(a.inside, l)
		w.hub.RequestFlush()
	}
}

// lendPointer lets a component change for as long as a pointer from Get is valid.
func (a *audit) lendPointer(w *World, k *ComponentInfo, id ID) {
	switch {
	case !k.audited():
	case w.hub.Depth() == 0:
		a.lend(w, loan{k, id, writeOutside}, nil)
	default:
		a.lend(w, loan{k, id, writeInside}, nil)
	}
}

// lendToSet lets Set write a component, which the entity may not have yet.
func (a *audit) lendToSet(w *World, k *ComponentInfo, id ID) {
	if !k.audited() {
		return
	}
	c := a.checksumOf(w, k, id)
	// The slices of a copy from Value may have been edited in place, which is harmless if the copy is then Set.
	if !k.typ.Deep {
		a.verify(w, k, id)
	}
	if c.id != id {
		*c = checksum{}
	}
	if c.loans&writeInside == 0 {
		a.begin(w, c, loan{k, id, writeInside}, nil)
	}
}

func (a *audit) lendBatch(q *Query, b Batch) {
	for _, f := range q.fields {
		switch {
		case f.Component == nil:
			a.batches, a.ids = append(a.batches, lentIDs{q, b.IDs()}), append(a.ids, b.IDs()...)
			q.world.hub.RequestFlush()
		case !f.Component.audited() || f.Component.Column(b.page.number) == nil:
		case f.Write:
			for _, id := range b.IDs() {
				a.lend(q.world, loan{f.Component, id, writeInside}, nil)
			}
		default:
			for _, id := range b.IDs() {
				a.lend(q.world, loan{f.Component, id, readInside}, q)
			}
		}
	}
}

func (a *audit) endLoans(w *World, loans *[]loan) {
	for _, l := range *loans {
		a.verify(w, l.kind, l.id).loans &^= l.typ
	}
	*loans = (*loans)[:0]
}

// beforeSettling ends the loans of the handler that has returned, while their rows are still in place.
func (a *audit) beforeSettling(w *World) {
	for _, b := range slices.Backward(a.batches) { // so that the oldest copy is put back last
		original := a.ids[len(a.ids)-len(b.ids):]
		if !slices.Equal(b.ids, original) {
			w.hub.FailAs(b.query.owner, errIDsWritten)
			copy(b.ids, original) // the world could not settle otherwise
		}
		a.ids = a.ids[:len(a.ids)-len(b.ids)]
	}
	a.batches = a.batches[:0]
	a.endLoans(w, &a.inside)
	if len(w.dead)+len(w.pending) > 0 {
		a.endLoans(w, &a.outside)
	}
	for _, t := range w.grown {
		a.verifyRows(w, t, t.n-t.hidden)
	}
}
