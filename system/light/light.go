// Package light darkens a 2D scene and lights it again, with shadows.
//
// Add [System] to a scene that has the render system. An [Ambient] says how dark the scene is, and
// each entity with a transform and a [Light] brightens what is near it:
//
//	g.Spawn("tomb", light.Ambient{Color: render.RGB(30, 30, 60)})
//	g.Spawn("tomb", transform.Transform2d{}, light.Light{Radius: 90, Color: render.RGB(255, 200, 140), Shadows: true})
//
// The lights add up in a light map, which multiplies the scene and whatever lies beneath it. So
// full light shows a picture as it was painted, and never brighter. The HUD and whatever is [render.Unlit] are drawn afterwards.
//
// # Cost
//
// A light that is out of view costs what a sprite does. One with shadows takes time for each edge of a
// solid within its radius, and a frame that has any looks at each solid tile and collider near the view. Nothing here is
// simulated, so a game that is not drawn pays nothing.
package light

import (
	"fmt"
	"math"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// Light is a component that shines from an entity's position, and fades to nothing at its Radius.
// It turns and scales with the entity, is dimmed by its [render.Opacity], and is put out by its [render.Visibility].
type Light struct {
	// Radius is in the entity's units.
	Radius float32
	// Color is white if it is unset.
	Color render.Color
	// Intensity multiplies the colour, up to [MaxIntensity]. Unset, it is 1. Above that, full light reaches further out.
	// At 0 or below, the light is out.
	Intensity optional.Float
	// Cone is the angle of the beam in radians, from edge to edge, around the entity's X axis. Unset, the light shines all round.
	Cone optional.Float `unit:"radians"`

	// Shadows makes solid tiles and colliders stop the light, and needs the scene's collision system.
	// A solid is itself lit, and its shadow starts at its far side. Sensors and one-way solids cast none. Nor does a collider that
	// the light is in, or that belongs to the light's entity or an ancestor. A light inside solid tiles lights only those.
	Shadows bool
	// Mask holds the collision layers that cast shadows. Set it with collision.Only, or leave it out for all.
	Mask optional.Bits
}

// MaxIntensity is the greatest Intensity of a [Light].
const MaxIntensity = 16

// Validate returns the [render.ErrInvalid] with which drawing the light would fail, or nil.
func (l Light) Validate() error {
	if !renderdata.IsLength(l.Radius) || !renderdata.IsLength(l.Cone.Or(0)) {
		return fmt.Errorf("%w: a Light's Radius and Cone must be finite, and not negative", render.ErrInvalid)
	}
	if intensity := l.Intensity.Or(1); !(intensity <= MaxIntensity) {
		return fmt.Errorf("%w: a Light's Intensity must be at most %d, and is %v", render.ErrInvalid, MaxIntensity, intensity)
	}
	return nil
}

func (l *Light) cone() float32 { return min(l.Cone.Or(2*math.Pi), 2*math.Pi) }

// Ambient is a component that lights a whole scene evenly. Its entity needs no transform. Several add up, and each is dimmed or hidden as a [Light] is.
// A scene that has a [Light] and no Ambient is black wherever no light falls, and one with neither is not darkened at all.
type Ambient struct {
	// Color multiplies whatever no other light reaches. Unset, it is white, which is daylight.
	Color render.Color
}
