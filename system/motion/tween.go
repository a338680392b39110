package motion

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/enum"
	"github.com/diorama/diorama/transform"
)

// Tween changes a property from its current value to another, over a number of ticks. It has the fields
// of the components [MoveTo], [TurnTo] and the rest. Set such a component to start a tween, and remove
// it to stop the property where it is. A tween that ends is removed, and [TweenEnded] is published.
type Tween[V any] struct {
	To     V
	Ticks  int // at 0 or 1, it ends on its first tick
	Delay  int // ticks to wait first
	Ease   Easing
	Repeat Repeat

	// From is the value that the property had as the delay ended. The system sets it.
	From V
	// Elapsed counts the ticks of the delay and of the current cycle.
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

var repeatNames = []string{Once: "once", Loop: "loop", PingPong: "ping_pong"}

// String returns the name that files use.
func (r Repeat) String() string { return enum.Name(r, repeatNames, "Repeat") }

// MarshalJSON writes the name, because encoding/json reads the value back through UnmarshalText and would refuse a number.
func (r Repeat) MarshalJSON() ([]byte, error) { return json.Marshal(r.String()) }

// UnmarshalText reads what String returns.
func (r *Repeat) UnmarshalText(text []byte) error {
	return enum.Parse(r, text, repeatNames, "a repeat")
}

// restarts reports whether a repeating tween has finished a cycle, so that its next tick begins another.
func (t *Tween[V]) restarts() bool {
	ticks, done := max(t.Ticks, 1), t.Elapsed-t.Delay
	return t.Repeat == Loop && done >= ticks || t.Repeat == PingPong && done-ticks >= ticks
}

// advance counts one tick, which must come after the delay. It returns the eased
// progress, which is 0 at From and 1 at To, and whether the tween has ended.
func (t *Tween[V]) advance() (progress float32, ended bool) {
	ticks, at := max(t.Ticks, 1), t.Elapsed-t.Delay+1 // at numbers this tick within the cycle, from 1
	if t.restarts() {
		at = 1
	}
	t.Elapsed = t.Delay + at
	if t.Repeat == PingPong && at > ticks { // on the way back
		at = ticks - (at - ticks)
	}
	return t.Ease.At(float32(at) / float32(ticks)), t.Repeat == Once && at >= ticks
}

// ErrTween means that a tween has a negative number of ticks, or an unknown easing or repeat.
var ErrTween = errors.New("invalid tween")

// valid is the test of validate without the error, and so is small enough to be inlined in the loop over tweens.
func (t *Tween[V]) valid() bool {
	return min(t.Ticks, t.Delay, t.Elapsed) >= 0 && t.Ease < numEasings && t.Repeat <= PingPong
}

func (t *Tween[V]) validate() error {
	if t.valid() {
		return nil
	}
	return fmt.Errorf("%w: Ticks (%d), Delay (%d) and Elapsed (%d) must not be negative, and Ease (%v) and Repeat (%v) must be known",
		ErrTween, t.Ticks, t.Delay, t.Elapsed, t.Ease, t.Repeat)
}

// Validate returns the [ErrTween] with which the tween would fail a game, or nil.
func (t MoveTo) Validate() error { return t.tween().validate() }

// Validate returns the [ErrTween] with which the tween would fail a game, or nil.
func (t TurnTo) Validate() error { return t.tween().validate() }

// Validate returns the [ErrTween] with which the tween would fail a game, or nil.
func (t ScaleTo) Validate() error { return t.tween().validate() }

// Validate returns the [ErrTween] with which the tween would fail a game, or nil.
func (t MoveTo3d) Validate() error { return t.tween().validate() }

// Validate returns the [ErrTween] with which the tween would fail a game, or nil.
func (t TurnTo3d) Validate() error { return t.tween().validate() }

// Validate returns the [ErrTween] with which the tween would fail a game, or nil.
func (t ScaleTo3d) Validate() error { return t.tween().validate() }

// Validate returns the [ErrTween] with which the tween would fail a game, or nil.
func (t FadeTo) Validate() error { return t.tween().validate() }

// The tween methods give generic code the fields of a component, which Go does not let it reach through a type parameter.

func (t *MoveTo) tween() *Tween[mgl32.Vec2]             { return (*Tween[mgl32.Vec2])(t) }
func (t *TurnTo) tween() *Tween[transform.Rotation2d]   { return (*Tween[transform.Rotation2d])(t) }
func (t *ScaleTo) tween() *Tween[transform.Scale2d]     { return (*Tween[transform.Scale2d])(t) }
func (t *MoveTo3d) tween() *Tween[mgl32.Vec3]           { return (*Tween[mgl32.Vec3])(t) }
func (t *TurnTo3d) tween() *Tween[transform.Rotation3d] { return (*Tween[transform.Rotation3d])(t) }
func (t *ScaleTo3d) tween() *Tween[transform.Scale3d]   { return (*Tween[transform.Scale3d])(t) }
func (t *FadeTo) tween() *Tween[float32]                { return (*Tween[float32])(t) }
