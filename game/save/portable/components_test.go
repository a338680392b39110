package portable_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// This file builds the game that testdata/components1.sav holds: every built-in
// component, once with its optional fields left out and once with all of them set.
// When a field changes its type, write the same meaning here in the new way.

// emptyShowroom has the scenes, systems and assets of that game, and no entities.
func emptyShowroom(t *testing.T) *game.Game {
	sheet := image.NewNRGBA(image.Rect(0, 0, 40, 20))
	for y := range 20 {
		for x := range 40 {
			sheet.SetNRGBA(x, y, color.NRGBA{uint8(255 - 6*x), uint8(12 * y), uint8(x / 8 * 60), 255})
		}
	}
	var file bytes.Buffer
	must.OK(t, png.Encode(&file, sheet))

	g := game.New(game.Seed(3), game.Types(tiled.Object{}, tiled.Properties{}))
	render.DisplayOf(g.World()).Assets = fstest.MapFS{"sheet.png": {Data: file.Bytes()}}
	addScene := func(id string, populate func(spawn func(...any) entity.ID)) {
		must.OK(t, g.AddScene(scene.New(id,
			scene.Systems(input.System(), ability.System(), motion.System(), collision.System(), render.System()),
			scene.Populate(func(c *system.Context) (err error) {
				populate(func(parts ...any) entity.ID {
					id, refused := c.Spawn(parts...)
					err = errors.Join(err, refused)
					return id
				})
				return err
			}))))
	}
	addScene("defaults", atDefaults)
	addScene("set", awayFromDefaults)
	return g
}

// showroom is the game at the tick on which it was saved.
func showroom(t *testing.T) *game.Game {
	g := emptyShowroom(t)
	must.OK(t, g.ActivateScene("defaults"), g.ActivateScene("set"), g.Step(10))
	return g
}

func in3d(x, y, z float32) transform.Transform3d {
	return transform.Transform3d{Position: mgl32.Vec3{x, y, z}}
}

func threeTiles(m render.Tilemap, first render.Cell) render.Tilemap {
	m.SetRows(0, 0, 3, []render.Cell{first, first + 1, first + 2 | render.FlipX})
	return m
}

// atDefaults fills the upper half of the screen.
func atDefaults(spawn func(...any) entity.ID) {
	picture, cells := render.Sprite{Image: "sheet.png"}, render.SpriteSheet{Grid: render.Grid{Width: 8, Height: 8}}
	spawn(transform.Transform2d{}, render.Camera2d{})
	spawn(in3d(0, 0, 300), render.Camera3d{})
	frame := spawn(at(-280, 150, 0), picture, transform.DrawLayer(0), render.Opacity{}, render.Visibility{}, render.YSort{}, tiled.Object{}, tiled.Properties{})
	spawn(at(0, -25, 0), entity.ChildOf(frame), picture, transform.Ignore{})
	spawn(at(-230, 150, 0), render.Sprite{}, motion.Velocity{}, motion.Gravity{}, motion.External{})
	spawn(at(-200, 150, 0), picture, cells, render.Animation{Clips: []render.Clip{{Frames: []int{0, 1, 2, 3}}}})
	spawn(at(-160, 150, 0), render.Shape{Radius: 12}, input.Controller{}, ability.Abilities{{Name: "wave"}})
	spawn(at(-120, 150, 0), render.Text{Value: "Left\nout"})
	spawn(at(-60, 160, 0), threeTiles(render.Tilemap{CellSize: mgl32.Vec2{8, 8}, Tilesets: []render.Tileset{{Image: "sheet.png"}}}, 1))
	spawn(at(0, 150, 0), picture, render.ScreenAnchor{})
	spawn(at(50, 150, 0), picture, render.Parallax{})
	spawn(in3d(100, 140, 0), picture, render.Billboard{}, motion.Velocity3d{}, collision.Collider3d{Radius: 1})
	spawn(at(150, 150, 40), picture, motion.MoveTo{Delay: 200}, motion.TurnTo{Delay: 20}, motion.ScaleTo{Delay: 20}, motion.FadeTo{Delay: 20})
	spawn(in3d(200, 140, 0), picture, motion.MoveTo3d{Delay: 200}, motion.TurnTo3d{Delay: 20}, motion.ScaleTo3d{Delay: 20})
	spawn(at(260, 150, 0), picture, ability.Lifetime{Ticks: 40}, ability.Alarm{Ticks: 25})

	spawn(at(0, 30, 0), collision.Collider{Shape: collision.Box(600, 10)}, render.Shape{Size: optional.XY(600, 10)})
	spawn(at(-100, 90, 0), picture, collision.Collider{Shape: collision.Box(40, 20)}, collision.Body{},
		motion.Velocity{Linear: mgl32.Vec2{30, 0}}, motion.Gravity{Acceleration: mgl32.Vec2{0, -400}})
}

// awayFromDefaults fills the lower half.
func awayFromDefaults(spawn func(...any) entity.ID) {
	picture := render.Sprite{Image: "sheet.png"}
	orange, faintBlue := render.RGB(250, 140, 20), render.RGBA(40, 90, 255, 160)
	target := spawn(at(10, -5, 0), motion.Velocity{Linear: mgl32.Vec2{6, 0}})
	spawn(at(12, -2, 2), render.Camera2d{Zoom: optional.Of(1.25), Priority: 2, Follow: target, Offset: mgl32.Vec2{2, 3}, Smoothing: 0.2,
		Bounds: render.Rect{Min: mgl32.Vec2{-900, -900}, Max: mgl32.Vec2{900, 900}}})
	spawn(in3d(0, 0, 400), render.Camera3d{FieldOfView: optional.Of(0.9), Near: optional.Of(2), Far: optional.Of(900), Priority: 1})
	spawn(in3d(0, 0, 400), render.Camera3d{Orthographic: optional.Of(100)})

	frame := spawn(transform.Transform2d{Position: mgl32.Vec2{-200, -20}, Rotation: transform.Degrees(20), Scale: transform.Scaled(1.5, 0.8)},
		render.Sprite{Image: "sheet.png", Region: render.Crop(4, 2, 30, 12), Size: optional.XY(24, 30),
			Anchor: mgl32.Vec2{0.1, -0.2}, Tint: orange, FlipX: true, FlipY: true},
		transform.DrawLayer(3), render.Alpha(0.8), render.YSort{Offset: -4},
		tiled.Object{ID: 7, Class: "frame", Size: mgl32.Vec2{3, 4}, Points: []mgl32.Vec2{{1, 2}}},
		tiled.Properties{{Name: "p", Type: "class", Text: "t", Number: 2, Entity: target, Members: tiled.Properties{{Name: "q"}}}})
	spawn(at(-200, -60, 0), entity.ChildOf(frame), picture, transform.Ignore{Position: true, Rotation: true, Scale: true, Layer: true})
	spawn(at(-200, -90, 0), picture, render.Visibility{Hidden: true})
	spawn(at(-150, -20, 0), picture, render.SpriteSheet{Grid: render.Grid{Width: 8, Height: 8, Margin: 1, Spacing: 2, Columns: 3}, Frame: 1},
		render.Animation{Clips: []render.Clip{{Name: "idle", Frames: []int{0}}, {Name: "wave", Frames: []int{2, 1, 0, 1, 2, 0}, FPS: optional.Of(3), Once: true}}, Playing: "wave", Speed: optional.Of(1.5)})
	spawn(at(-130, -20, 0), picture, render.SpriteSheet{Grid: render.Grid{Width: 8, Height: 8}},
		render.Animation{Clips: []render.Clip{{Frames: []int{2, 3}}}, Paused: true})
	spawn(at(-100, -20, 0), render.Shape{Size: optional.XY(24, 16), Radius: 4, Fill: faintBlue, Stroke: orange, Width: 3},
		input.Controller{Player: 2}, ability.Abilities{{Name: "dash", Action: "jump", Cooldown: 30, Charges: optional.OfInt(2), WaitFor: "rest"}, {Name: "off", Disabled: true}})
	spawn(at(-100, -50, 0), render.Shape{Points: []mgl32.Vec2{{-10, 0}, {0, 10}, {10, 0}}, Open: true, Stroke: faintBlue})
	spawn(at(-100, -70, 0), render.Shape{Radius: 8, Fill: render.RGB(0, 0, 0), Stroke: render.RGBA(255, 255, 255, 0), Width: 2})
	spawn(at(-50, -20, 0), render.Text{Value: "All of them set", Size: optional.Of(13), Color: orange, Anchor: mgl32.Vec2{0, 0.5}, Wrap: optional.Of(50), Align: 2, LineSpacing: optional.Of(1.4)})
	spawn(at(0, -10, 0), threeTiles(render.Tilemap{CellSize: mgl32.Vec2{16, 12}, Tint: faintBlue,
		Layout: render.Layout{Kind: 3, StaggerX: true, StaggerEven: true, Side: 4, Leftward: true, Upward: true},
		Tilesets: []render.Tileset{{First: 5, Image: "sheet.png", Grid: render.Grid{Width: 10, Height: 10}, Offset: mgl32.Vec2{1, 2}, FitCell: true, KeepAspect: true,
			Tiles: []render.Tile{
				{ID: 0, Frames: []render.TileFrame{{ID: 3, Seconds: 0.3}, {ID: 6, Seconds: 0.9}}, Solid: true},
				{ID: 1, Image: "sheet.png", Region: render.Crop(20, 0, 9, 14), OneWay: true},
				{ID: 2, Shapes: []render.TileShape{{Points: []mgl32.Vec2{{5, 5}}, Radius: 3}}},
			}}}}, 5))
	spawn(at(30, 20, 0), picture, render.ScreenAnchor{At: mgl32.Vec2{-0.5, -0.5}})
	spawn(at(80, -20, 0), picture, render.Parallax{Factor: mgl32.Vec2{0.5, 0.25}, Origin: mgl32.Vec2{3, 4}})
	spawn(transform.Transform3d{Position: mgl32.Vec3{170, -30, 0}, Rotation: transform.AxisAngle(mgl32.Vec3{0, 1, 0}, 0.4), Scale: transform.Scaled3d(1, 2, 1)},
		picture, render.Billboard{Upright: true}, motion.Velocity3d{Linear: mgl32.Vec3{3, -2, 9}, Angular: mgl32.Vec3{0, 0.3, 0}},
		collision.Collider3d{Size: mgl32.Vec3{1, 2, 3}, Offset: mgl32.Vec3{0, 1, 0}, Layer: collision.Only(4), Sensor: true})
	spawn(at(190, -20, 0), picture, motion.MoveTo{To: mgl32.Vec2{220, -50}, Ticks: 33, Delay: 2, Ease: motion.OutBack, Repeat: motion.PingPong},
		motion.TurnTo{To: transform.Degrees(80), Ticks: 90}, motion.ScaleTo{To: transform.Scaled(0.5, 2), Ticks: 90},
		motion.FadeTo{To: 0.3, Ticks: 50, Repeat: motion.Loop})
	spawn(in3d(250, -120, 0), picture, motion.MoveTo3d{To: mgl32.Vec3{260, -100, 40}, Ticks: 90, Ease: motion.InQuad},
		motion.TurnTo3d{To: transform.AxisAngle(mgl32.Vec3{0, 0, 1}, 1), Ticks: 90}, motion.ScaleTo3d{To: transform.Scaled3d(2, 1, 1), Ticks: 90})
	spawn(at(130, -70, 0), picture, ability.Lifetime{Ticks: 400}, ability.Alarm{Name: "ring", Ticks: 7, Repeat: true},
		motion.Velocity{Linear: mgl32.Vec2{4, 0}, Angular: 1}, motion.Gravity{Acceleration: mgl32.Vec2{0, -90}, MaxFall: optional.Of(12)})

	slab := collision.Box(300, 6)
	spawn(at(0, -130, 0), collision.Collider{Shape: slab, Layer: collision.Only(2), Mask: collision.Only(12)}, render.Shape{Size: optional.XY(300, 6), Fill: orange})
	spawn(at(0, -105, 0), collision.Collider{Shape: slab, Layer: collision.Only(2), OneWay: true})
	spawn(at(0, -115, 0), collision.Collider{Shape: slab, Layer: collision.Only(16)})
	spawn(at(-20, -110, 0), collision.Collider{Shape: collision.Group(collision.Circle(9).At(5, 0), collision.Segment(mgl32.Vec2{}, mgl32.Vec2{9, 9})), Layer: collision.Only(2), Sensor: true})
	spawn(at(-40, -85, 0), picture, collision.Collider{Shape: collision.Capsule(mgl32.Vec2{-9, 0}, mgl32.Vec2{9, 0}, 10), Layer: collision.Only(4), Mask: collision.Only(2)},
		collision.Body{Up: mgl32.Vec2{0, 1}, MaxSlope: optional.Of(0.5), Drop: true}, motion.Velocity{Linear: mgl32.Vec2{20, 0}}, motion.Gravity{Acceleration: mgl32.Vec2{0, -300}})
	spawn(at(60, -90, 0), picture, collision.Collider{Shape: collision.Circle(8), Layer: collision.Only(8), Mask: collision.Only(2)},
		collision.Body{TopDown: true}, motion.Velocity{Linear: mgl32.Vec2{20, -20}})
}
