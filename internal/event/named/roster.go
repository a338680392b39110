package named

import "slices"

// roster lists listeners in the order in which they subscribed. Cancelled ones
// stay in it until they outnumber the rest, so that leaving takes constant
// time on average. It is under the outbox's lock.
type roster struct {
	all  []*listener // appended to or replaced, never edited: send reads it while it waits
	live int
}

func (r *roster) add(l *listener) { r.all, r.live = append(r.all, l), r.live+1 }

// leave notes that a listener has been cancelled, and reports whether the list was replaced.
func (r *roster) leave() (replaced bool) {
	if r.live--; len(r.all) <= 2*r.live {
		return false
	}
	r.all = slices.DeleteFunc(slices.Clone(r.all), func(l *listener) bool { return l.cancelled.Load() })
	return true
}
