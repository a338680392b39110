package render

import "github.com/go-gl/mathgl/mgl32"

// YSort is a component that orders an entity within its layer by its Y in the
// world: the lower is drawn over the higher, and both over those with no YSort.
// Descendants that have none of their own go with it, as one.
type YSort struct {
	// Offset is added to the Y, as from a character's centre to its feet.
	Offset float32
}

// ScreenAnchor is a component that fixes an entity and its descendants to the
// screen. Their world poses are then in logical pixels from a point of the view, with Y up.
type ScreenAnchor struct {
	// At is measured from the centre in widths and heights: (-0.5, 0.5) is the top left corner.
	At mgl32.Vec2
}

// Parallax is a component that makes an entity and its descendants scroll at
// another rate than the world. Along a hierarchy the factors multiply.
type Parallax struct {
	// Factor is 1 to scroll with the world, less for what is far off, and 0 not to scroll.
	Factor mgl32.Vec2
	// Origin is the position of the camera at which they are drawn where they really are.
	Origin mgl32.Vec2
}
