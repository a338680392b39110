// Package particles draws smoke, sparks, dust and rain.
//
// Add [System] to a scene that has the render system. An entity with a transform and an [Emitter] gives off particles,
// and [Play] makes a burst that needs no entity:
//
//	particles.Play(c, particles.Burst{At: where, Emitter: particles.Emitter{Burst: 20, Life: particles.Between(0.2, 0.5), Speed: particles.Between(40, 90)}})
//
// Particles are not entities and not simulation state. They are in no snapshot, save or hash, use none of the game's
// random numbers, and meet no colliders. They follow their scene's time, so they stop while it is paused.
//
// # Cost
//
// A particle's place is a formula of its age, so nothing is updated on ticks, and a game that is not drawn makes no particles.
// Nor does an emitter that is out of view: it catches up when it comes into view. A steady frame allocates nothing.
package particles

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// Emitter is a component that gives off particles from its entity. They take the entity's place in the draw order, and
// its opacity and material, such as a [render.Blend]. Lengths are in the entity's units, and scale with it.
//
// Particles stay where they were born as the entity moves on, and live out their time if it is removed.
type Emitter struct {
	// Rate is the number of particles born in a second. Set it to 0 to stop.
	Rate float32
	// Burst is the number born at once, when the emitter appears.
	Burst int
	// Life is how long each lasts, in seconds.
	Life Range

	// Box is the size of a rectangle, and Radius that of a disc, in which particles are born around the entity's position.
	Box    mgl32.Vec2
	Radius float32
	// Rim puts them on the edge of the disc.
	Rim bool

	// Speed is in units a second. Direction is in radians from the entity's X axis, and
	// Spread is the angle around it, from edge to edge. Unset, Spread is all the way round.
	Speed     Range
	Direction float32        `unit:"radians"`
	Spread    optional.Float `unit:"radians"`
	// Gravity is in units a second squared, along the world's axes however the entity is turned.
	Gravity mgl32.Vec2
	// Drag slows particles: by its speed alone, none gets further than Speed/Drag.
	Drag float32
	// Local makes the particles, and Gravity, move and turn with the entity.
	Local bool

	// Image and Region are as for a [render.Sprite]. With no Image, a particle is a square, or if Round is set a soft dot.
	Image  string
	Region render.Region
	Round  bool
	// Sizes are a particle's widths at evenly spaced moments from its birth to its death. With none, it is the picture's width, or 2.
	Sizes []float32
	// Variation makes each particle smaller, by a random share of its size from 0 up to this, which is at most 1.
	Variation float32
	// Colors are its tints at evenly spaced moments. End with an alpha of 0 to fade out. With none, it is white.
	Colors []render.Color
	// Spin is in radians a second. A particle that spins starts at a random angle.
	Spin Range
	// Aligned turns a particle's width along its path instead, as suits a spark or a raindrop.
	Aligned bool
}

// Range is a number that each particle picks at random. If Max is less than Min, as when it is left out, the number is Min.
type Range struct{ Min, Max float32 }

// Between returns a range.
func Between(least, most float32) Range { return Range{least, most} }

// at returns the number that is a share of the way through the range.
func (r Range) at(share float32) float32 { return r.Min + float32((r.most()-r.Min)*share) }

func (r Range) most() float32 { return max(r.Min, r.Max) }

// MaxParticles is the most that one emitter may have alive: its Burst, plus its Rate times its longest Life.
const MaxParticles = 1 << 22

// Validate returns the [render.ErrInvalid] or [render.ErrLimit] with which drawing the emitter would fail, or nil. It does not look for the image.
func (e Emitter) Validate() error {
	invalid := func(rule string) error { return fmt.Errorf("%w: an Emitter's %s", render.ErrInvalid, rule) }
	notLength := func(v float32) bool { return !renderdata.IsLength(v) }
	switch {
	case e.Burst < 0 || slices.ContainsFunc([]float32{e.Rate, e.Life.Min, e.Life.Max, e.Box[0], e.Box[1], e.Radius, e.Spread.Or(0), e.Drag}, notLength):
		return invalid("Rate, Burst, Life, Box, Radius, Spread and Drag must be finite, and not negative")
	case slices.ContainsFunc(e.Sizes, notLength):
		return invalid("Sizes must be finite, and not negative")
	case !renderdata.IsFinite(e.Speed.Min + e.Speed.Max + e.Direction + e.Gravity[0] + e.Gravity[1] + e.Spin.Min + e.Spin.Max):
		return invalid("Speed, Direction, Gravity and Spin must be finite")
	case max(len(e.Sizes), len(e.Colors)) > MaxKeys:
		return invalid(fmt.Sprintf("Sizes and Colors may each have at most %d values", MaxKeys))
	case !(e.Variation >= 0 && e.Variation <= 1):
		return invalid("Variation must be from 0 to 1")
	}
	if alive := float64(e.Burst) + float64(float64(e.Rate)*float64(e.Life.most())); alive > MaxParticles {
		return fmt.Errorf("%w: an Emitter would have %.0f particles, and the limit is %d", render.ErrLimit, alive, MaxParticles)
	}
	return nil
}

// defaultWidth is that of a particle with no Image and no Sizes.
const defaultWidth = 2

// look is what an emitter's particles show.
type look struct {
	picture render.Picture
	width   float32 // if the emitter has no Sizes
	aspect  float32 // the height over the width
}

// look loads the emitter's picture.
func (e *Emitter) look(d *render.Display) (l look, err error) {
	if e.Image == "" && e.Round {
		l.picture, err = d.Generate("round particle", paintDot)
	} else {
		l.picture, err = d.SpritePicture(&render.Sprite{Image: e.Image, Region: e.Region}, nil)
	}
	l.width, l.aspect = defaultWidth, 1
	if size := l.picture.Size(); e.Image != "" && size[0] > 0 {
		l.width, l.aspect = size[0], size[1]/size[0]
	}
	return l, err
}

// reach returns the furthest that a particle draws from where the emitter was at its birth.
func (e *Emitter) reach(l *look) float32 {
	width, life := l.width, e.Life.most()
	if len(e.Sizes) > 0 {
		width = slices.Max(e.Sizes)
	}
	coasted, fallen := travel(life, e.Drag)
	speed := max(float32(math.Abs(float64(e.Speed.Min))), float32(math.Abs(float64(e.Speed.Max))))
	return fmath.Len2(e.Box)/2 + e.Radius + float32(speed*coasted) + float32(fmath.Len2(e.Gravity)*fallen) + float32(width*max(1, l.aspect))
}

// travel returns how far a particle has gone at an age, for each unit of its first speed and for each unit of gravity.
// With no drag those are t and t²/2. With drag they approach 1/drag and t/drag, as they would under linear drag, and need no exponential.
func travel(age, drag float32) (coasted, fallen float32) {
	slowing := float32(drag * age)
	return age / (1 + slowing), age * age / (2 + slowing)
}

// paintDot paints a white disc with a soft edge.
func paintDot() *image.RGBA {
	const side = 32
	pixels := image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			dx, dy := 2*x+1-side, 2*y+1-side // from the centre, in half pixels
			level := uint8(min(255, max(0, side*side-dx*dx-dy*dy)*400/(side*side)))
			pixels.SetRGBA(x, y, color.RGBA{level, level, level, level})
		}
	}
	return pixels
}
