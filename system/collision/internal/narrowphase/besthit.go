package narrowphase

import (
	"cmp"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
)

// BestHit keeps the hit with the least Score of those that it is offered. It breaks ties by the other fields, so the
// result does not depend on the order in which the broad phase finds candidates. The zero value has had no offer.
type BestHit struct {
	Score         float64 // a time of impact, a distance, or minus a depth
	ID            entity.ID
	Normal, Point spatial.Vec64
}

// Found reports whether there has been an offer.
func (b *BestHit) Found() bool { return b.ID != 0 }

// Offer replaces the best hit if the new one is better.
func (b *BestHit) Offer(score float64, id entity.ID, normal, point spatial.Vec64) {
	if !b.Found() || score < b.Score ||
		score == b.Score && cmp.Or(cmp.Compare(id, b.ID), CompareVecs(normal, b.Normal), CompareVecs(point, b.Point)) < 0 {
		*b = BestHit{score, id, normal, point}
	}
}

// Limit returns the greatest score that could still win, or initial if there has been no offer.
func (b *BestHit) Limit(initial float64) float64 {
	if !b.Found() {
		return initial
	}
	return b.Score
}

// CompareVecs is the order that breaks ties between vectors: the greater Y first, and then the lesser X.
func CompareVecs(a, b spatial.Vec64) int { return cmp.Or(cmp.Compare(b.Y, a.Y), cmp.Compare(a.X, b.X)) }
