package input

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform/fmath"
)

// Record is the input of one player or entity for one tick. It is a plain value that can be
// copied and compared. Its methods take the name of an action or of a [Control], such as
// "MouseLeft". Gamepad n's controls are player n's, and the other devices' are player 1's.
//
// An unknown name is not an error and reads as at rest, since code can drive a [Controller] under any names.
type Record struct {
	// Active holds the actions and axes. Use the methods.
	Active Entries
	// Controls holds the controls. They follow from the rest of the [State], so the game's hash leaves them out.
	Controls Entries `entity:"unhashed"`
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
	for _, list := range [...]*Entries{&r.Active, &r.Controls} {
		for e := range list.all() {
			switch e.Name {
			case a:
				e.Name = b
			case b:
				e.Name = a
			}
		}
	}
}

// clearEdges prepares both lists for the next tick.
func (r *Record) clearEdges() {
	r.Active.clearEdges()
	r.Controls.clearEdges()
}

func (r *Record) get(name string) Entry {
	if e := r.Active.get(name); e.Name != "" {
		return e
	}
	return r.Controls.get(name)
}
