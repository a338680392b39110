package wire

import (
	"slices"
	"sort"
)

// Open is the End of a span that has not ended.
const Open = MaxTick + 1

// Span is one stay of a player: the player joins at Start, has input up to End-1, and leaves at End.
type Span struct{ Start, End uint64 }

// SpanList is the spans of one seat, in order. Each starts after the End of the one before.
type SpanList []Span

// From returns the spans that end at or after a tick.
func (r SpanList) From(tick uint64) SpanList {
	return r[sort.Search(len(r), func(i int) bool { return r[i].End >= tick }):]
}

// Newest returns the last span, or the zero Span.
func (r SpanList) Newest() Span {
	if len(r) == 0 {
		return Span{}
	}
	return r[len(r)-1]
}

// Apply adds a span, or ends the open span that has the same Start. A span that ends at its Start is removed: that player
// never joined. Apply returns the first tick that changes, or Open if none does, and false if the span does not fit
// or would change a tick up to confirmed.
func (r *SpanList) Apply(s Span, confirmed uint64) (changed uint64, ok bool) {
	newest := r.Newest()
	if s.Start > max(newest.End, confirmed) && s.End > s.Start {
		*r = append(*r, s)
		return s.Start, true
	}
	if s.Start != newest.Start || newest.End != Open || s.End <= confirmed {
		return 0, false
	}
	if *r = (*r)[:len(*r)-1]; s.End > s.Start {
		*r = append(*r, s)
	}
	return s.End, true
}

// Truncate forgets the joins and leaves after a tick.
func (r *SpanList) Truncate(tick uint64) {
	*r = slices.DeleteFunc(*r, func(s Span) bool { return s.Start > tick })
	if r.Newest().End > tick {
		(*r)[len(*r)-1].End = Open
	}
}

// Trim forgets the spans that ended before a tick.
func (r *SpanList) Trim(tick uint64) { *r = r.From(tick) }
