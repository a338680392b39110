package input

import (
	"iter"
	"math"
)

// MaxActive is how many actions and axes a [Record] holds away from rest, and also
// how many controls. One more waits until there is room.
const MaxActive = 16

// Hysteresis: an action goes down at one strength and comes up below a lower one, so that a trembling stick presses it once.
const (
	pressThreshold   = 0.5
	releaseThreshold = 0.4
)

// Entries lists the actions, axes or controls that are not at rest, oldest first. The first entry with no name ends the list.
type Entries [MaxActive]Entry

// Entry is one action, axis or control in a [Record].
type Entry struct {
	Name              string
	Value             float32
	Down              bool
	Axis              bool
	Presses, Releases uint8 // since the tick before
}

func (l *Entries) empty() bool { return l[0].Name == "" }

func (l *Entries) all() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for i := 0; i < MaxActive && l[i].Name != "" && yield(&l[i]); i++ { //nolint:revive // yield is the body
		}
	}
}

// findOrFree returns the entry that has a name, or else the first unused one, or nil if the list is full.
func (l *Entries) findOrFree(name string) *Entry {
	for i := range l {
		if e := &l[i]; e.Name == name || e.Name == "" {
			return e
		}
	}
	return nil
}

// get returns a copy of the entry that has a name, or the zero Entry, which reads as at rest.
func (l *Entries) get(name string) Entry {
	if e := l.findOrFree(name); e != nil {
		return *e
	}
	return Entry{}
}

// set gives an action a strength, and reports whether it thereby went down or came up.
func (l *Entries) set(action string, strength float32) (edge bool) {
	e := l.findOrFree(action)
	if e == nil || action == "" || e.Name == "" && strength == 0 { // the list is full, or there is nothing to record
		return false
	}
	down := strength >= pressThreshold || e.Down && strength >= releaseThreshold
	if edge = down != e.Down; edge {
		e.countEdge(down)
	}
	e.Name, e.Value, e.Down = action, strength, down
	return edge
}

// countEdge counts a press or a release. At the counters' limit it first forgets one of each, so that presses and releases still alternate.
func (e *Entry) countEdge(down bool) {
	if max(e.Presses, e.Releases) == math.MaxUint8 {
		e.Presses, e.Releases = e.Presses-1, e.Releases-1
	}
	if down {
		e.Presses++
	} else {
		e.Releases++
	}
}

// wasDown reports whether the action was down before this tick's presses and releases.
func (e Entry) wasDown() bool { return e.Releases > e.Presses || e.Releases == e.Presses && e.Down }

// clearEdges prepares the list for the next tick. It zeroes the counts of presses and releases, and drops the axes and whatever is at rest.
func (l *Entries) clearEdges() {
	kept := 0
	for i := 0; i < MaxActive && l[i].Name != ""; i++ {
		e := l[i]
		if l[i] = (Entry{}); !e.Axis && e.Value != 0 {
			l[kept] = Entry{Name: e.Name, Value: e.Value, Down: e.Down}
			kept++
		}
	}
}

// copyFrom makes the list a copy of source, and adds the releases that the list's controller has missed
// because its scene was paused or its player changed. A release was missed if an entry
// is down in the list, but was up in source before this tick's presses and releases.
func (l *Entries) copyFrom(source *Entries) {
	missed := make([]string, 0, MaxActive)
	for e := range l.all() {
		if e.Down && !source.get(e.Name).wasDown() {
			missed = append(missed, e.Name)
		}
	}
	*l = *source
	for _, name := range missed {
		if e := l.findOrFree(name); e != nil {
			e.Name = name
			e.countEdge(false)
		}
	}
}

// deriveAxes sets each axis to the strength of its positive action minus that of its negative one.
// If an axis had been set directly, as though it were an action, it returns that axis.
func (l *Entries) deriveAxes(axes []Axis) (overwritten *Axis) {
	for i := range axes {
		a := &axes[i]
		v := l.get(a.Positive).Value - l.get(a.Negative).Value
		if e := l.findOrFree(a.Name); e != nil && (v != 0 || e.Name != "") {
			if e.Value != 0 && !e.Axis {
				overwritten = a
			}
			*e = Entry{Name: a.Name, Value: v, Axis: true}
		}
	}
	return overwritten
}

func (l *Entries) hasEdges() bool {
	for e := range l.all() {
		if e.Presses|e.Releases != 0 {
			return true
		}
	}
	return false
}
