package grid

import "math"

// Budget counts the work of a resumable job. A job runs in pieces that cannot be split, and a piece that overruns
// is paid for by later grants. So the job ends after the same total, however that total is divided among calls.
type Budget struct {
	granted, spent int64
}

// Spend records work that was done.
func (b *Budget) Spend(work int) { b.spent += int64(work) }

// Left reports whether any of the granted work is left, so that the job may start another piece.
func (b *Budget) Left() bool { return b.spent <= b.granted }

// Run grants work, and calls piece while some is left, until piece reports that the job is finished.
// Piece must check Left if it loops. Run returns how much of the grant was used, which is all of it unless the job is done.
// A finished job's piece must spend nothing.
func (b *Budget) Run(work int, piece func() (finished bool)) (used int, done bool) {
	before := b.granted
	b.granted += min(int64(max(work, 0)), math.MaxInt64-before)
	for b.spent <= b.granted {
		if piece() && b.spent <= b.granted {
			b.granted = max(b.spent, before)
			return int(b.granted - before), true
		}
	}
	return int(b.granted - before), false
}
