package valuetree

import "strconv"

// Verdict is what [Differ.Judge] decides about a pair of values.
type Verdict uint8

// The verdicts. The last three are only for two values of the same kind, which have members.
const (
	Equal          Verdict = iota
	Different              // report the pair
	CompareMembers         // report each member that differs
	CompareAsWhole         // report the pair if any member differs, so that a vector is shown whole
	CompareLengths         // of two lists whose common members are known to be equal: report only the extra ones
)

// Difference is a place where two values differ. A or B is the zero value if that side lacks the member.
type Difference[A, B any] struct {
	Path string // from the values that were compared, as in ".Items[2].Count"
	A    A
	B    B
}

// Differ walks two values side by side, and lists the innermost members that differ.
// It pairs the members of structs and maps by label, and those of lists by index.
type Differ[A Value[A], B Value[B]] struct {
	// Judge is asked about each pair, outermost first. It compares leaves, with whatever tolerance applies.
	Judge func(A, B) Verdict
	// LabelStep spells the step of a path that leads into a member of a Struct or a Map, such as ".Count".
	// If both sides have the label, member is the one on side A.
	LabelStep func(parent Kind, label string, member A) string
	// Partial treats side A as a pattern for side B. Struct fields that A leaves out may hold anything,
	// and maps whose keys differ are reported whole, not key by key.
	Partial bool
	// Limit is the number of differences at which the walk stops.
	Limit int

	found []Difference[A, B]
}

// Diff returns the differences between a and b, in the order of a's members.
func (d Differ[A, B]) Diff(a A, b B) []Difference[A, B] {
	d.compare(a, b)
	return d.found
}

func (d *Differ[A, B]) full() bool { return len(d.found) >= d.Limit }

func (d *Differ[A, B]) report(a A, b B) {
	if !d.full() {
		d.found = append(d.found, Difference[A, B]{A: a, B: b})
	}
}

// compare adds the differences between a and b to d.found, with paths that are relative to a and b.
func (d *Differ[A, B]) compare(a A, b B) {
	before, verdict := len(d.found), d.Judge(a, b)
	switch {
	case verdict == Equal:
	case verdict == Different:
		d.report(a, b)
	case verdict == CompareLengths:
		d.compareByIndex(a, b, min(a.Len(), b.Len()))
	case !a.Kind().labelled():
		d.compareByIndex(a, b, 0)
	case !d.compareByLabel(a, b) && d.Partial && a.Kind() == Map:
		d.report(a, b)
	}
	if verdict == CompareAsWhole && len(d.found) > before {
		d.found = d.found[:before]
		d.report(a, b)
	}
}

// compareByIndex compares the members of two lists or pointers, starting at the index from.
func (d *Differ[A, B]) compareByIndex(a A, b B, from int) {
	for i := from; i < max(a.Len(), b.Len()) && !d.full(); i++ {
		d.compareMember("", a, i, b, i)
	}
}

// maxIndexedLabels bounds the memory that pairing the members of two huge maps takes.
const maxIndexedLabels = 1 << 22

// compareByLabel compares the members of two structs or maps, and reports whether both have the same labels.
func (d *Differ[A, B]) compareByLabel(a A, b B) (sameLabels bool) {
	n, m, common := a.Len(), b.Len(), 0
	// Usually both sides list the same labels in the same order, and need no index.
	for ; common < min(n, m) && !d.full(); common++ {
		label := a.Label(common)
		if label != b.Label(common) {
			break
		}
		d.compareMember(label, a, common, b, common)
	}
	if common == max(n, m) || d.full() {
		return true
	}
	unpaired := map[string]int{} // b's remaining members, by label; the first wins if a label repeats
	for j := min(m, common+maxIndexedLabels) - 1; j >= common; j-- {
		unpaired[b.Label(j)] = j
	}
	for i := common; i < n && !d.full(); i++ {
		label := a.Label(i)
		j, paired := unpaired[label]
		if !paired {
			j = m // past b's end, which tells compareMember that b lacks the member
		}
		delete(unpaired, label)
		d.compareMember(label, a, i, b, j)
	}
	for j := common; j < m && !d.full(); j++ {
		label := b.Label(j)
		if _, extra := unpaired[label]; extra {
			d.compareMember(label, a, n, b, j)
		}
	}
	return n == m && len(unpaired) == 0
}

// compareMember compares member i of a with member j of b. An index past the end means that the side lacks the member.
func (d *Differ[A, B]) compareMember(label string, a A, i int, b B, j int) {
	var pair Difference[A, B]
	before := len(d.found)
	switch inA, inB := i < a.Len(), j < b.Len(); {
	case inA && inB:
		pair.A = a.Member(i)
		d.compare(pair.A, b.Member(j))
	case d.Partial: // a member that only one side has is not reported by itself
	case inA:
		d.report(a.Member(i), pair.B)
	default:
		d.report(pair.A, b.Member(j))
	}
	// Paths are built on the way back up, so that members which are equal cost no string.
	for k := before; k < len(d.found); k++ {
		switch path := &d.found[k].Path; a.Kind() {
		case Struct, Map:
			*path = d.LabelStep(a.Kind(), label, pair.A) + *path
		case List:
			*path = "[" + strconv.Itoa(i) + "]" + *path
		}
	}
}
