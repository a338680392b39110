package raster

// A saved grid is one string for each block, in which a pair of bytes stands for a run: its length less one, and its cost.
// That is small for the hash to read, and snapshots share strings instead of copying them.

// AppendRuns appends the run-length encoding of a block.
func AppendRuns(to []byte, costs *Block) []byte {
	for from := 0; from < len(costs); {
		end := from + 1
		for end < len(costs) && costs[end] == costs[from] {
			end++
		}
		to, from = append(to, byte(end-from-1), costs[from]), end
	}
	return to
}

// FromRuns decodes what AppendRuns wrote. Cells that a damaged encoding leaves out are walls.
func FromRuns(runs string) (costs Block) {
	for rest := costs[:]; len(runs) >= 2; runs = runs[2:] {
		n := min(int(runs[0])+1, len(rest))
		for i := range n {
			rest[i] = runs[1]
		}
		rest = rest[n:]
	}
	return costs
}
