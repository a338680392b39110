package ui

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/sound"
)

// Stored is a value that is read and written through methods. A *settings.Key is one.
type Stored[T any] interface {
	Get(*entity.World) T
	Set(*entity.World, T) error
}

// Binding is a value that a widget reads on every tick, and writes when the player changes it. [Bind] and [Volume] make one.
type Binding[T any] struct {
	get func(*system.Context) T
	set func(*system.Context, T) error
}

// Bind returns the binding of a stored value, such as a setting. An error from its Set fails the game.
func Bind[T any](value Stored[T]) Binding[T] {
	if value == nil {
		return Binding[T]{}
	}
	return Binding[T]{
		get: func(c *system.Context) T { return value.Get(c.World()) },
		set: func(c *system.Context, v T) error { return value.Set(c.World(), v) },
	}
}

// Volume returns the binding of a sound group's volume, or for "" that of the master volume.
// A change is also published as a sound.SetVolume, so settings.KeepVolumes stores it.
func Volume(group string) Binding[float32] {
	return Binding[float32]{
		get: func(c *system.Context) float32 { return sound.MixerOf(c.World()).Volume(group) },
		set: func(c *system.Context, volume float32) error {
			err := sound.MixerOf(c.World()).SetVolume(group, volume) // the event alone needs a sound system
			if err == nil {
				eventbus.Publish(c.Bus(), sound.SetVolume{Group: group, Volume: volume})
			}
			return err
		},
	}
}

// asFloat32 converts a binding of the type that a setting has if its default is a constant such as 0.5.
func asFloat32(b Binding[float64]) Binding[float32] {
	if b.get == nil {
		return Binding[float32]{}
	}
	return Binding[float32]{
		get: func(c *system.Context) float32 { return float32(b.get(c)) },
		set: func(c *system.Context, v float32) error { return b.set(c, float64(v)) },
	}
}
