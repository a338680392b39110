package input

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform/fmath"
)

// MaxActive is how many actions and axes a [Record] holds away from rest. One more waits until there is room.
const MaxActive = 16

// An action goes down at one strength and comes up below a lower one, so that a trembling stick presses it once.
const (
	pressAt   = 0.5
	releaseAt = 0.4
)

// Record is the input of one player or entity for one tick. It is a plain value
// that can be copied and compared. A name that it lacks is at rest.
type Record struct {
	// Active holds what is not at rest, with no gaps, oldest first. Use the methods.
	Active [MaxActive]Entry
}

// Entry is one action or axis in a [Record].
type Entry struct {
	Name              string
	Value             float32
	Down              bool
	Axis              bool
	Presses, Releases uint8 // during the tick
}

// Down reports whether an action is held at the tick's start.
func (r *Record) Down(action string) bool { return r.get(action).Down }

// Pressed reports whether an action went down since the tick before, even if it is up again.
func (r *Record) Pressed(action string) bool { return r.get(action).Presses > 0 }

// Released reports whether an action came up since the tick before, even if it is down again.
func (r *Record) Released(action string) bool { return r.get(action).Releases > 0 }

// Value returns an axis's position, from -1 to 1, or an action's strength, from 0 to 1.
func (r *Record) Value(name string) float32 { return r.get(name).Value }

// Vector returns two axes as a direction no longer than 1, so that diagonals are no faster.
func (r *Record) Vector(x, y string) mgl32.Vec2 {
	v := mgl32.Vec2{r.Value(x), r.Value(y)}
	if length := fmath.Len2(v); length > 1 {
		return mgl32.Vec2{v[0] / length, v[1] / length}
	}
	return v
}

// Swap exchanges two actions, as "left" and "right" for a mirror image. Axes
// follow when the record is a [Controller]'s Next and takes effect.
func (r *Record) Swap(a, b string) {
	for e := range r.entries() {
		switch e.Name {
		case a:
			e.Name = b
		case b:
			e.Name = a
		}
	}
}

func (r *Record) empty() bool { return r.Active[0].Name == "" }

func (r *Record) entries() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for i := 0; i < MaxActive && r.Active[i].Name != "" && yield(&r.Active[i]); i++ { //nolint:revive // yield is the body
		}
	}
}

// slot returns a name's entry, or else the first free one, or else nil.
func (r *Record) slot(name string) *Entry {
	for i := range r.Active {
		if e := &r.Active[i]; e.Name == name || e.Name == "" {
			return e
		}
	}
	return nil
}

func (r *Record) get(name string) Entry {
	if e := r.slot(name); e != nil {
		return *e
	}
	return Entry{}
}

// set gives an action a strength, and reports whether it thereby went down or came up.
func (r *Record) set(action string, strength float32) (edge bool) {
	e := r.slot(action)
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
func (r *Record) settle() {
	kept := 0
	for i := 0; i < MaxActive && r.Active[i].Name != ""; i++ {
		e := r.Active[i]
		if r.Active[i] = (Entry{}); !e.Axis && e.Value != 0 {
			r.Active[kept] = Entry{Name: e.Name, Value: e.Value, Down: e.Down}
			kept++
		}
	}
}

// derive works out the axes from the actions.
func (r *Record) derive(axes []Axis) {
	for _, a := range axes {
		v := r.Value(a.Positive) - r.Value(a.Negative)
		if e := r.slot(a.Name); e != nil && (v != 0 || e.Name != "") {
			*e = Entry{Name: a.Name, Value: v, Axis: true}
		}
	}
}

func (r *Record) hasEdges() bool {
	for e := range r.entries() {
		if e.Presses|e.Releases != 0 {
			return true
		}
	}
	return false
}
