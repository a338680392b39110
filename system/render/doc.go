// Package render turns a game's entities into a list of things to draw.
//
// Add [System] to a scene, and give its entities a transform and a [Sprite],
// [Tilemap], [Shape] or [Text]:
//
//	g.AddScene(scene.New("desert", scene.Systems(render.System())))
//	g.Spawn("desert", transform.Transform2d{}, render.Sprite{Image: "ship.png"})
//
// A back end, such as game/window or system/render/raster, calls [Display.Draw]
// for each frame and shows the [List].
//
// # Order
//
// A pushed scene is drawn over those that it paused, and otherwise scenes go in the
// order in which they were added. Within one, entities go by layer,
// then by [YSort] or by depth, and then by age. [OnDraw] adds to the list at any layer.
//
// # Views
//
// A [Camera2d] or [Camera3d] says what a scene shows; each has a default.
// [ScreenAnchor] and [Parallax] move parts of it in other ways. The [Display]
// holds what belongs to the whole screen: assets, resolution and filter.
// A [Viewport] gives a camera a part of the screen, or a texture.
//
// # Effects
//
// [Blend], [ColorMatrix], [Flash], [Shader] and [ClipRect] change how an entity and its
// descendants are drawn. [AddDrawable] makes a component of your own drawable, with all of these.
//
// # Time
//
// Motion is interpolated between the last two ticks, unless [Teleport] or [Snap]
// says that it was a jump. An [Animation], a camera that follows and [FadeTo]
// are part of the simulation, and advance on ticks whether or not anything is drawn.
//
// # Cost
//
// A frame takes time for what has changed and what is near the view, and
// allocates nothing. Until the first call of Draw nothing is loaded, copied or sorted.
package render
