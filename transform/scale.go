package transform

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/propagate/kernel"
)

// Scale2d is a factor for each axis. The zero value is a scale of 1.
type Scale2d struct{ x, y kernel.Biased }

// Scaled returns a 2D scale. A negative factor mirrors, and 0 collapses an axis.
func Scaled(x, y float32) Scale2d { return Scale2d{kernel.Bias(x), kernel.Bias(y)} }

// Vec2 returns the factors, exactly as they were given.
func (s Scale2d) Vec2() mgl32.Vec2 { return mgl32.Vec2{s.x.Float(), s.y.Float()} }

// String returns the factors, such as "(2, 1)".
func (s Scale2d) String() string { return format2(s.Vec2()) }

// Scale3d is a factor for each axis. The zero value is a scale of 1.
type Scale3d struct{ x, y, z kernel.Biased }

// Scaled3d returns a 3D scale. A negative factor mirrors, and 0 collapses an axis.
func Scaled3d(x, y, z float32) Scale3d {
	return Scale3d{kernel.Bias(x), kernel.Bias(y), kernel.Bias(z)}
}

// Vec3 returns the factors, exactly as they were given.
func (s Scale3d) Vec3() mgl32.Vec3 { return mgl32.Vec3{s.x.Float(), s.y.Float(), s.z.Float()} }

// String returns the factors, such as "(2, 1, 1)".
func (s Scale3d) String() string { return format3(s.Vec3()) }

func format2(v mgl32.Vec2) string { return fmt.Sprintf("(%v, %v)", v[0], v[1]) }

func format3(v mgl32.Vec3) string { return fmt.Sprintf("(%v, %v, %v)", v[0], v[1], v[2]) }
