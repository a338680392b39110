package navigation

import (
	"slices"

	"github.com/diorama/diorama/system/navigation/internal/flow"
)

// recentFields keeps the flow fields that were replaced lately. A rollback goes back to an earlier field, and then often asks
// for the same later ones again. A request determines its field and the work that it takes, so reusing one changes no result.
type recentFields struct {
	wanted bool         // the game has been restored; until then nothing is kept
	fields []builtField // oldest first
}

// The most fields that are kept, and the most cells in all of them. A cell takes 12 bytes.
const (
	maxRecentFields = 2 * maxFields
	maxRecentCells  = 1 << 22
)

// find returns the field that was built for a request, or nil.
func (r *recentFields) find(q request) *builtField {
	for i := range r.fields {
		if r.fields[i].request == q {
			return &r.fields[i]
		}
	}
	return nil
}

// add keeps a field. It returns one whose memory may be reused, which may be the zero Field.
func (r *recentFields) add(f builtField) flow.Field {
	if !r.wanted || f.request == (request{}) {
		return f.Field
	}
	r.fields = append(r.fields, f)
	cells := 0
	for i := range r.fields {
		cells += r.fields[i].request.Frame.cells()
	}
	var unused flow.Field
	for len(r.fields) > maxRecentFields || cells > maxRecentCells {
		unused, cells = r.fields[0].Field, cells-r.fields[0].request.Frame.cells()
		r.fields = slices.Delete(r.fields, 0, 1)
	}
	return unused
}

// exchange puts a result of find in use, and keeps the field that it replaces.
func (r *recentFields) exchange(found, inUse *builtField) {
	replaced := *inUse
	*inUse = *found
	r.fields = slices.DeleteFunc(r.fields, func(f builtField) bool { return f.request == inUse.request })
	r.add(replaced)
}
