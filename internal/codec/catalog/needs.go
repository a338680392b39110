package catalog

import (
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
)

// need says which built-in system acts on some components.
type need struct {
	// systems lists the systems that give the components an effect, of which an entity needs any one. Messages advise adding the first,
	// and take its name for that of its package. The list is empty if the components need no system.
	systems    []system.System
	components []any
	unless     []any // an entity with one of these components does not need the system
	// worksDisabled means that the components have their effect even while the system is disabled.
	worksDisabled bool
	// fromHalf means that the first system may instead be in the local half of the entity's scene.
	fromHalf bool
}

// needs is the one table of which built-in component needs which system. Every component in [New] must have a row.
func needs() []need {
	by := func(systems ...system.System) []system.System { return systems }
	return []need{
		// The collision system moves a Body, and a system of the game's own moves what is External.
		{systems: by(motion.System()), components: []any{motion.Velocity{}, motion.Velocity3d{}, motion.Gravity{}}, unless: []any{collision.Body{}, motion.External{}}},
		{systems: by(motion.System()), components: []any{
			motion.MoveTo{}, motion.TurnTo{}, motion.ScaleTo{}, motion.MoveTo3d{}, motion.TurnTo3d{}, motion.ScaleTo3d{}, motion.FadeTo{},
		}},
		{systems: by(collision.System()), components: []any{collision.Body{}, collision.Collider3d{}}},
		{systems: by(collision.System(), navigation.System()), components: []any{collision.Collider{}}}, // it may be a wall
		{systems: by(navigation.System()), components: []any{navigation.Agent{}, navigation.Terrain{}, navigation.Config{}}},
		{systems: by(ability.System()), components: []any{ability.Abilities{}, ability.Lifetime{}, ability.Alarm{}}},
		{systems: by(input.System()), components: []any{input.Controller{}}},
		// The installed sound system reads the caches of each scene's, which has no handler to disable.
		{systems: by(sound.System()), components: []any{sound.Source{}, sound.Listener{}}, worksDisabled: true, fromHalf: true},
		{systems: by(light.System()), components: []any{light.Light{}, light.Ambient{}}, fromHalf: true},
		{systems: by(particles.System()), components: []any{particles.Emitter{}}, fromHalf: true},
		{systems: by(ui.System()), components: []any{ui.Widget{}}},
		{systems: by(render.System()), fromHalf: true, components: []any{
			render.Sprite{}, render.Shape{}, render.Text{}, render.Camera2d{}, render.Camera3d{},
			render.SpriteSheet{}, render.NineSlice{}, render.Tiling{}, render.Viewport{},
		}},
		{systems: by(render.System(), render.Animate()), components: []any{render.Animation{}, render.Flash{}, render.Shake{}}},
		{systems: by(render.System(), collision.System(), navigation.System()), components: []any{render.Tilemap{}}, fromHalf: true}, // its tiles may be solid

		// These need none. Every game propagates transforms, and External is only a marker.
		{components: []any{transform.Transform2d{}, transform.Transform3d{}, transform.DrawLayer(0), transform.Ignore{}, motion.External{}}},
		// Nor do these, which change how an entity and its descendants are drawn. Only what is drawn must be in the render system.
		{components: []any{
			render.Opacity{}, render.Visibility{}, render.YSort{}, render.ScreenAnchor{}, render.Parallax{}, render.Billboard{},
			render.ViewLayers(0), render.Blend(0), render.ColorMatrix{}, render.Shader{}, render.ClipRect{}, render.Unlit{},
		}},
	}
}
