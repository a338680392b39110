package navigation

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation/internal/crowd"
)

func vec(v mgl32.Vec2) crowd.Vec { return crowd.Vec{X: v[0], Y: v[1]} }

func distance(a, b crowd.Vec) float32 { return length(a.Sub(b)) }

func length(v crowd.Vec) float32 { return float32(math.Sqrt(float64(v.Dot(v)))) }

var infinity = float32(math.Inf(1))

// between is false for NaN.
func between(x, low, high float32) bool { return x >= low && x <= high }

func inWorld(x, y float32) bool {
	return between(x, -MaxAgentRange, MaxAgentRange) && between(y, -MaxAgentRange, MaxAgentRange)
}
