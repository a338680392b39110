package motion

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform"
)

// Tween takes a property from the value that it has to another, over a number of ticks.
// It is the form of the components below: set one to start it, and remove it to stop
// where it is. One that ends is removed, and [TweenEnded] is published.
type Tween[V any] struct {
	To     V
	Ticks  int // at 0 or 1, it ends on its first tick
	Delay  int // ticks to wait first
	Ease   Easing
	Repeat Repeat

	// From is the value that the property had as the delay ended. The system sets it.
	From V
	// Elapsed counts the ticks of the delay and of the present round.
	Elapsed int
}

// The tweens of a [transform.Transform2d], in its parent's space.
type (
	// MoveTo is the component that tweens a 2D position.
	MoveTo Tween[mgl32.Vec2]
	// TurnTo is the component that tweens a 2D rotation, the short way round.
	TurnTo Tween[transform.Rotation2d]
	// ScaleTo is the component that tweens a 2D scale.
	ScaleTo Tween[transform.Scale2d]
)

// The tweens of a [transform.Transform3d], in its parent's space.
type (
	// MoveTo3d is the component that tweens a 3D position.
	MoveTo3d Tween[mgl32.Vec3]
	// TurnTo3d is the component that tweens a 3D rotation, the short way round.
	TurnTo3d Tween[transform.Rotation3d]
	// ScaleTo3d is the component that tweens a 3D scale.
	ScaleTo3d Tween[transform.Scale3d]
)

// FadeTo is the component that tweens the alpha of a render.Opacity, from 0 for
// invisible to 1 for opaque. An entity with no Opacity is given one.
type FadeTo Tween[float32]

// TweenEnded is published when a tween has reached its end and been removed. Its handlers may set the next.
type TweenEnded struct {
	Entity   entity.ID
	Property Property
}

// Property says which of an entity's tweens an event is about.
type Property string

// The properties.
const (
	Position Property = "position"
	Rotation Property = "rotation"
	Scale    Property = "scale"
	Opacity  Property = "opacity"
)

// Repeat says what a tween does on reaching To.
type Repeat uint8

// The ways to repeat.
const (
	Once     Repeat = iota // it ends
	Loop                   // it starts again at From
	PingPong               // it retraces its way to From, and starts again
)

var repeats = [...]string{Once: "once", Loop: "loop", PingPong: "ping_pong"}

// String returns the name that files use.
func (r Repeat) String() string {
	if int(r) < len(repeats) {
		return repeats[r]
	}
	return fmt.Sprintf("Repeat(%d)", uint8(r))
}

// MarshalJSON writes the name, since encoding/json reads the value through UnmarshalText.
func (r Repeat) MarshalJSON() ([]byte, error) { return json.Marshal(r.String()) }

// UnmarshalText reads what String returns.
func (r *Repeat) UnmarshalText(text []byte) error {
	i := slices.Index(repeats[:], string(text))
	if i < 0 {
		return fmt.Errorf("a repeat is one of %v", repeats)
	}
	*r = Repeat(i)
	return nil
}

// restarts reports whether the next tick begins another round.
func (t *Tween[V]) restarts() bool {
	ticks, done := max(t.Ticks, 1), t.Elapsed-t.Delay
	return t.Repeat == Loop && done >= ticks || t.Repeat == PingPong && done-ticks >= ticks
}

// advance counts a tick that comes after the delay, and returns how far along the property now is.
func (t *Tween[V]) advance() (amount float32, ended bool) {
	ticks, at := max(t.Ticks, 1), t.Elapsed-t.Delay+1
	if t.restarts() {
		at = 1
	}
	t.Elapsed = t.Delay + at
	if t.Repeat == PingPong && at > ticks {
		at = ticks - (at - ticks)
	}
	return t.Ease.At(float32(at) / float32(ticks)), t.Repeat == Once && at >= ticks
}
