package input

import (
	"iter"
	"math"
)

// MaxActive is how many actions and axes a [Record] holds away from rest, and also
// how many controls. One more waits until there is room.
const MaxActive = 16

// An action goes down at one strength and comes up below a lower one, so that a trembling stick presses it once.
const (
	pressAt   = 0.5
	releaseAt = 0.4
)

// Entries lists what is not at rest, with no gaps, oldest first.
type Entries [MaxActive]Entry

// Entry is one action, axis or control in a [Record].
type Entry struct {
	Name              string
	Value             float32
	Down              bool
	Axis              bool
	Presses, Releases uint8 // during the tick
}

func (l *Entries) empty() bool { return l[0].Name == "" }

func (l *Entries) all() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for i := 0; i < MaxActive && l[i].Name != "" && yield(&l[i]); i++ { //nolint:revive // yield is the body
		}
	}
}

// slot returns a name's entry, or else the first free one, or else nil.
func (l *Entries) slot(name string) *Entry {
	for i := range l {
		if e := &l[i]; e.Name == name || e.Name == "" {
			return e
		}
	}
	return nil
}

func (l *Entries) get(name string) Entry {
	if e := l.slot(name); e != nil {
		return *e
	}
	return Entry{}
}

// set gives an action a strength, and reports whether it thereby went down or came up.
func (l *Entries) set(action string, strength float32) (edge bool) {
	e := l.slot(action)
	if e == nil || action == "" || e.Name == "" && strength == 0 {
		return false
	}
	down := strength >= pressAt || e.Down && strength >= releaseAt
	if edge = down != e.Down; edge {
		e.count(down)
	}
	e.Name, e.Value, e.Down = action, strength, down
	return edge
}

// count notes an edge. At the counters' limit it forgets a whole tap, so that they still alternate.
func (e *Entry) count(down bool) {
	if max(e.Presses, e.Releases) == math.MaxUint8 {
		e.Presses, e.Releases = e.Presses-1, e.Releases-1
	}
	if down {
		e.Presses++
	} else {
		e.Releases++
	}
}

// wasDown reports whether the action was down before its edges.
func (e Entry) wasDown() bool { return e.Releases > e.Presses || e.Releases == e.Presses && e.Down }

// settle forgets the edges, the axes and whatever is then at rest.
func (l *Entries) settle() {
	kept := 0
	for i := 0; i < MaxActive && l[i].Name != ""; i++ {
		e := l[i]
		if l[i] = (Entry{}); !e.Axis && e.Value != 0 {
			l[kept] = Entry{Name: e.Name, Value: e.Value, Down: e.Down}
			kept++
		}
	}
}

// follow makes the list a copy of source, and adds any release that it has
// missed, while its scene was paused or another player drove its controller.
func (l *Entries) follow(source *Entries) {
	var buffer [MaxActive]string
	missed := buffer[:0]
	for e := range l.all() {
		if e.Down && !source.get(e.Name).wasDown() {
			missed = append(missed, e.Name)
		}
	}
	*l = *source
	for _, name := range missed {
		if e := l.slot(name); e != nil {
			e.Name = name
			e.count(false)
		}
	}
}

// derive works out the axes from the actions. If an axis was held as though it were an action, it returns that axis.
func (l *Entries) derive(axes []Axis) (overwritten *Axis) {
	for i := range axes {
		a := &axes[i]
		v := l.get(a.Positive).Value - l.get(a.Negative).Value
		if e := l.slot(a.Name); e != nil && (v != 0 || e.Name != "") {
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
