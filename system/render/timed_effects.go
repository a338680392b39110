package render

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform/fmath"
)

// Flash is a component that turns an entity and its descendants one colour, as when it is hit, and fades back.
// It removes itself when it ends. Setting another starts again.
type Flash struct {
	// Color is white if it is unset. Its alpha is how strong the flash starts.
	Color   Color
	Seconds float32
	// Elapsed counts the seconds, on the ticks of a scene whose render system has the entity.
	Elapsed float32
}

// Validate returns the [ErrInvalid] with which the flash would fail a game, or nil.
func (f Flash) Validate() error {
	if !renderdata.IsLength(f.Seconds) || !renderdata.IsLength(f.Elapsed) {
		return fmt.Errorf("%w: a Flash's Seconds and Elapsed must be finite, and not negative", ErrInvalid)
	}
	return nil
}

func (f *Flash) clock() (elapsed *float32, seconds float32) { return &f.Elapsed, f.Seconds }

func (f *Flash) matrix() ColorMatrix { return MixWith(f.Color, shareLeft(f.Elapsed, f.Seconds)) }

// Shake is a component that shakes the picture of a [Camera2d] or [Camera3d], and dies away. It removes itself when it ends.
// The camera's transform does not move, and [ViewOf] leaves the shake out, so it does not spoil a player's aim.
type Shake struct {
	// Strength is the furthest that the view moves at first, along each of its axes, in the world's units.
	Strength float32
	Seconds  float32
	// Elapsed counts the seconds, on the ticks of the camera's scene.
	Elapsed float32
}

// Validate returns the [ErrInvalid] with which the shake would fail a game, or nil.
func (s Shake) Validate() error {
	if !renderdata.IsLength(s.Strength) || !renderdata.IsLength(s.Seconds) || !renderdata.IsLength(s.Elapsed) {
		return fmt.Errorf("%w: a Shake's Strength, Seconds and Elapsed must be finite, and not negative", ErrInvalid)
	}
	return nil
}

func (s *Shake) clock() (elapsed *float32, seconds float32) { return &s.Elapsed, s.Seconds }

// offset returns how far the view is moved at a time of the scene. Each axis is the sum of two
// sine waves whose frequencies have no simple ratio, which looks random and is smooth at any frame rate.
func (s *Shake) offset(seconds float64) mgl32.Vec2 {
	left := shareLeft(s.Elapsed, s.Seconds)
	if left == 0 || s.Validate() != nil {
		return mgl32.Vec2{}
	}
	wave := func(hertz, phase float64) float32 {
		sin, _ := fmath.Sincos(float32(2 * math.Pi * math.Mod(float64(seconds*hertz)+phase, 1)))
		return sin
	}
	return fmath.Mul2(mgl32.Vec2{wave(11.3, 0.1) + wave(17.9, 0.3), wave(13.1, 0.7) + wave(8.3, 0.9)}, s.Strength*left*left/2)
}

// shareLeft falls from 1 to 0 as an effect runs. It is 0 for one of no length.
func shareLeft(elapsed, seconds float32) float32 { return geom.Clamp01(1 - elapsed/seconds) }

// timedEffect is a pointer to a [Flash] or a [Shake].
type timedEffect[T any] interface {
	*T
	Validate() error
	clock() (elapsed *float32, seconds float32)
}

// runTimedEffects has the scene advance its components of one type, and remove those that have ended.
// That happens at the start of a tick, so that the frames after the tick which sets an effect show it at full strength.
func runTimedEffects[T any, P timedEffect[T]](c *system.Context) {
	cache := once.NewCache[struct {
		ID     []entity.ID
		Effect []T
	}](c)
	system.On(c, func(e system.Computation) {
		if !cache.Begin(e.Tick) {
			return
		}
		for b := range cache.All.Batches() {
			if cache.AlreadyAdvanced(b.ID) { // by another running scene
				continue
			}
			for i, id := range b.ID {
				effect := P(&b.Effect[i])
				if err := effect.Validate(); err != nil {
					c.Fail(fmt.Errorf("%s: %w", c.World().Describe(id), err))
					return
				}
				elapsed, seconds := effect.clock()
				if *elapsed += e.Delta; *elapsed > seconds-e.Delta/1024 { // the margin is for rounding in the sum
					c.Fail(entity.Remove[T](c.World(), id))
				}
			}
		}
	}, system.In(system.Input))
}
