package store

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/internal/schema"
)

// ErrReadOnly reports a write through a cache's "read" field.
var ErrReadOnly = errors.New(`written through a field tagged cache:"read"`)

// audit catches writes that the world was not told of, at a cost that suits only tests.
type audit struct {
	on     bool
	loans  []loan
	sums   []uint64
	seen   map[loanKey]struct{}
	hasher schema.Hasher
}

type loanKey struct {
	kind *Kind
	page *Page
}

// loan is a column handed out for reading, with a hash of each row from sums[first].
type loan struct {
	loanKey
	query    *Query
	first, n int
}

// Audit turns on the checks that tests want and games cannot afford.
func (w *World) Audit() { w.audit.on, w.audit.seen = true, map[loanKey]struct{}{} }

// Audited reports whether Audit was called.
func (w *World) Audited() bool { return w.audit.on }

func (a *audit) sum(k *Kind, loc uint32) uint64 {
	a.hasher.Reset()
	k.typ.Hash(&a.hasher, k.At(loc), 1)
	return a.hasher.Sum()
}

func (a *audit) record(q *Query, b Batch) {
	for _, f := range q.fields {
		key := loanKey{f.Kind, b.page}
		if _, seen := a.seen[key]; seen || f.Write || f.Kind == nil || f.Kind.Base(b.page.number) == nil {
			continue
		}
		a.seen[key] = struct{}{}
		a.loans = append(a.loans, loan{key, q, len(a.sums), int(b.n)})
		for row := range b.n {
			a.sums = append(a.sums, a.sum(f.Kind, b.page.loc(row)))
		}
		q.world.hub.Unsettle()
	}
}

// verify fails the game if a loaned row differs though no write to its column was declared.
func (a *audit) verify(w *World) {
	if len(a.loans) == 0 {
		return
	}
	for _, l := range a.loans {
		if l.kind.slots[l.page.number].stamp >= w.hub.Epoch&^askers {
			continue
		}
		for row, sum := range a.sums[l.first : l.first+l.n] {
			if a.sum(l.kind, l.page.loc(uint32(row))) != sum {
				w.hub.FailAs(l.query.owner, fmt.Errorf("%s: %s was %w", w.Describe(l.page.ids[row]), l.kind.name, ErrReadOnly))
				break
			}
		}
	}
	clear(a.seen)
	a.loans, a.sums = a.loans[:0], a.sums[:0]
}
