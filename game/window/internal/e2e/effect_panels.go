package main

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/window"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// effects has a function for each panel of the effect grid. None scales a picture so that the
// centres of pixels fall on the edges of texels, where each GPU rounds in its own way.
var effects = map[string]func(*panel){
	"blend": blendModes, "colors": colorMatrices, "clip": clipRects, "slices": slicedSprites, "smooth": smoothShapes,
	"cameras": splitScreen, "mirror": cameraTexture, "lights": lights, "shadows": shadows, "particles": emitters,
	"shader": spriteShaders, "vignette": cameraShader,
}

var (
	checks = render.Sprite{Image: "checks.png"}
	white  = render.RGB(255, 255, 255)
	amber  = render.RGB(255, 170, 60)
)

func checksOf(width, height float32) render.Sprite {
	return render.Sprite{Image: checks.Image, Size: optional.XY(width, height)}
}

func blendModes(p *panel) {
	p.spawn(at(0, 30, 0), render.Shape{Size: optional.XY(160, 16), Fill: amber})
	p.spawn(at(0, -30, 0), render.Shape{Size: optional.XY(160, 16), Fill: render.RGB(90, 200, 160)})
	for i, mode := range []render.Blend{
		render.BlendNormal, render.BlendAdd, render.BlendMultiply, render.BlendScreen, render.BlendSubtract, render.BlendLighten, render.BlendErase,
	} {
		p.spawn(at(float32(i%4*38-57), float32(30-i/4*60), 0), checks, mode)
	}
	p.spawn(at(57, -30, 0), render.Text{Value: "Add", Size: optional.Of(20), Color: render.RGB(200, 40, 200)}, render.BlendAdd)
}

func colorMatrices(p *panel) {
	p.spawn(at(-55, 30, 0), checks, render.Saturation(0))
	p.spawn(at(-15, 30, 0), checks, inverted)
	p.spawn(at(25, 30, 0), checks, render.MixWith(amber, 0.6), render.Alpha(0.7))
	p.spawn(at(62, 30, 0), checks, render.ColorMatrix{})
	hero := p.spawn(at(-40, -25, 20), checksOf(48, 48), render.Flash{Seconds: 1.5})
	p.spawn(at(50, -10, 0), entity.ChildOf(hero), render.Shape{Radius: 16, Fill: render.RGB(200, 0, 0)})
	render.OnDraw(p.c, 0, render.World, func(pen *render.Pen) {
		picture, err := pen.Display().Picture(checks.Image)
		pen.Fail(err)
		pen.Filter = render.Linear
		pen.SetColors(&inverted)
		pen.Picture(picture, render.Rect{Min: mgl32.Vec2{32, -52}, Max: mgl32.Vec2{76, -8}}, white)
	})
}

var inverted = render.ColorMatrix{R: [4]float32{-1, 0, 0, 1}, G: [4]float32{0, -1, 0, 1}, B: [4]float32{0, 0, -1, 1}}

func clipRects(p *panel) {
	outer := p.spawn(at(-10, 0, 0), render.ClipRect{Rect: render.Rect{Min: mgl32.Vec2{-55, -40}, Max: mgl32.Vec2{55, 40}}})
	p.spawn(at(-30, 10, 30), entity.ChildOf(outer), checksOf(96, 96))
	p.spawn(at(30, -36, 0), entity.ChildOf(outer), render.Text{Value: "cut letters", Size: optional.Of(22)})
	inner := p.spawn(at(45, 20, 0), entity.ChildOf(outer), render.ClipRect{Rect: render.Rect{Min: mgl32.Vec2{-20, -15}, Max: mgl32.Vec2{60, 60}}})
	p.spawn(at(0, 0, 0), entity.ChildOf(inner), render.Shape{Radius: 24, Fill: amber})
}

func slicedSprites(p *panel) {
	borders := render.NineSlice{Left: 8, Right: 8, Top: 8, Bottom: 8}
	p.spawn(at(-40, 30, 0), checksOf(64, 48), borders)
	p.spawn(at(40, 30, 0), checksOf(70, 48), borders, render.Tiling{})
	p.spawn(at(-30, -30, 0), checksOf(90, 48), render.Tiling{Offset: mgl32.Vec2{10, 5}})
	p.spawn(at(48, -30, 25), checksOf(44, 36), render.Tiling{Size: optional.XY(32, 24)})
}

func smoothShapes(p *panel) {
	render.OnDraw(p.c, 0, render.World, func(pen *render.Pen) {
		for _, pen.Smooth = range []bool{false, true} {
			pen.Circle(mgl32.Vec2{-40, 30}, 22, render.Paint{Fill: amber, Stroke: white, Width: 2.5})
			pen.Polygon([]mgl32.Vec2{{-75, -50}, {-8, -44}, {-45, -30}, {-15, -5}, {-70, -12}}, render.Paint{Fill: render.RGBA(240, 80, 200, 200)})
			pen.Line(mgl32.Vec2{-76, -2}, mgl32.Vec2{-4, 4}, 0, white)
			pen.Transform.X += 80
		}
	})
}

func splitScreen(p *panel) {
	const icons = 2
	half := optional.XY(panelSize[0]/2, panelSize[1])
	*p.viewport() = render.Viewport{At: p.at, Size: half, Sees: optional.OfBits(1), Clear: render.RGB(40, 60, 90)}
	p.spawn(at(1000, 0, 15), render.Camera2d{Zoom: optional.Of(2)}, render.Shake{Strength: 20, Seconds: 2},
		render.Viewport{At: p.at.Add(mgl32.Vec2{panelSize[0] / 2, 0}), Size: half, Sees: optional.OfBits(1), Clear: render.RGB(70, 50, 40)})
	p.spawn(at(500, 0, 0), render.Camera2d{Zoom: optional.Of(0.05), Priority: 1}, render.Viewport{
		At: p.at.Add(mgl32.Vec2{panelSize[0] / 4, 0}), Size: optional.XY(panelSize[0]/2, panelSize[1]/4), Sees: optional.OfBits(icons), Clear: render.RGBA(0, 0, 0, 200),
	})
	for _, x := range []float32{0, 1000} {
		hero := p.spawn(at(x+10, -10, 0), checksOf(64, 32))
		p.spawn(at(0, 0, 0), entity.ChildOf(hero), render.Shape{Radius: 120, Fill: amber}, render.ViewLayers(icons))
	}
	p.spawn(at(0, 10, 0), render.ScreenAnchor{At: mgl32.Vec2{0, -0.5}}, render.ViewLayers(1), render.Text{Value: "HUD"})
}

// cameraTexture has a mirror that its own camera can see, and that must therefore be left out of its own picture.
func cameraTexture(p *panel) {
	p.spawn(at(-45, 0, 20), checksOf(48, 48))
	p.spawn(at(-45, -40, 0), render.Text{Value: "mirror", Size: optional.Of(18)})
	p.spawn(at(-35, -10, 0), render.Camera2d{}, render.Viewport{Texture: "glass", Width: 88, Height: 96, Clear: render.RGB(30, 100, 90)})
	p.spawn(at(34, 0, 0), render.Sprite{Image: "glass", FlipX: true})
}

func lights(p *panel) {
	p.spawn(at(0, 0, 0), checksOf(160, 120), render.Tiling{}, render.MixWith(white, 0.7))
	p.spawn(light.Ambient{Color: render.RGB(30, 30, 70)})
	p.spawn(at(-45, 22, 0), light.Light{Radius: 45, Color: render.RGB(255, 60, 30)})
	p.spawn(at(-15, 22, 0), light.Light{Radius: 40, Color: render.RGB(30, 255, 60), Intensity: optional.Of(1.5)})
	p.spawn(at(-40, -45, 25), light.Light{Radius: 130, Cone: optional.Of(0.7)})
	p.spawn(at(55, -40, 0), transform.DrawLayer(-1), render.Shape{Radius: 10, Fill: amber}, render.Unlit{})
	p.spawn(at(-24, -12, 0), render.ScreenAnchor{At: mgl32.Vec2{0.5, 0.5}}, render.ViewLayers(1), render.Text{Value: "HUD"})
}

func shadows(p *panel) {
	p.spawn(at(0, 0, 0), render.Sprite{Size: optional.XY(160, 120), Tint: render.RGB(230, 220, 200)})
	p.spawn(light.Ambient{Color: render.RGB(50, 50, 70)})
	walls := render.Tilemap{CellSize: mgl32.Vec2{8, 8}, Tilesets: []render.Tileset{{Image: checks.Image, Tiles: []render.Tile{{Solid: true}}}}}
	for i := range int32(5) {
		walls.Set(-6, i-4, 1)
		walls.Set(i-5, -4, 1)
		walls.Set(i-5, -5, 1)
	}
	p.spawn(at(0, 0, 0), walls, collision.Collider{})
	grey := render.RGB(150, 150, 160)
	p.spawn(at(28, 5, 0), render.Shape{Radius: 9, Fill: grey}, collision.Collider{Shape: collision.Circle(9)})
	p.spawn(at(-5, -30, 30), render.Shape{Size: optional.XY(24, 8), Fill: grey}, collision.Collider{Shape: collision.Box(24, 8)})
	p.spawn(at(-30, -20, 0), render.Shape{Radius: 6, Stroke: grey}, collision.Collider{Shape: collision.Circle(6), Sensor: true})
	p.spawn(at(-10, 0, 0), collision.Collider{Shape: collision.Box(6, 6)}, light.Light{Radius: 120, Color: render.RGB(255, 220, 170), Shadows: true})
	p.spawn(at(70, -50, 135), light.Light{Radius: 110, Color: render.RGB(40, 90, 255), Cone: optional.Of(1.2), Shadows: true})
}

func emitters(p *panel) {
	p.spawn(at(-50, -40, 0), render.BlendAdd, particles.Emitter{
		Rate: 200, Life: particles.Between(0.3, 0.7), Box: mgl32.Vec2{20, 2}, Speed: particles.Between(60, 140), Direction: math.Pi / 2, Spread: optional.Of(0.5),
		Round: true, Sizes: []float32{14, 10, 2}, Colors: []render.Color{render.RGB(120, 70, 10), render.RGB(120, 20, 0), render.RGBA(60, 0, 0, 0)},
	})
	p.spawn(at(35, 25, 0), particles.Emitter{
		Burst: 14, Life: particles.Range{Min: 2}, Radius: 8, Rim: true, Speed: particles.Between(60, 110), Drag: 3,
		Image: checks.Image, Region: render.Crop(22, 14, 4, 4), Sizes: []float32{14}, Variation: 0.5, Spin: particles.Between(-3, 3),
	})
	system.On(p.c, func(e system.Computation) {
		if e.Tick == 10 {
			particles.Play(p.c, particles.Burst{At: mgl32.Vec2{30, -50}, Layer: 1, Emitter: particles.Emitter{
				Burst: 40, Life: particles.Range{Min: 1}, Speed: particles.Between(100, 190), Direction: math.Pi / 2, Spread: optional.Of(1.6), Gravity: mgl32.Vec2{0, -400},
				Image: checks.Image, Region: render.Crop(24, 16, 4, 1), Sizes: []float32{8}, Aligned: true, Colors: []render.Color{white, amber},
			}})
		}
	})
}

// shaders has the effect grid's shaders. Each does what some built-in effect can, so that there is a picture to compare it with.
var shaders = map[string]string{
	// It mirrors the picture and inverts its colours, if its uniforms have arrived. As a Windows editor may, it has a byte order mark and CRLF.
	"invert.kage": "\uFEFF//kage:unit pixels\r\npackage main\r\n" + `
var Amount, Time float
var Flip ivec2
func Fragment(dst vec4, src vec2, tint vec4) vec4 {
	within := src - imageSrc0Origin()
	if Flip.y == 1 && abs(Time-0.5) < 0.001 {
		within.x = imageSrc0Size().x - within.x
	}
	c := imageSrc0At(imageSrc0Origin()+within) * tint
	return vec4(mix(c.rgb, c.a-c.rgb, Amount), c.a)
}`,
	// It darkens all but a rectangle in the middle of the picture.
	"vignette.kage": `//kage:unit pixels
package main
var Inner vec2
func Fragment(dst vec4, src vec2) vec4 {
	out := abs(src-imageSrc0Origin()-imageSrc0Size()/2) - Inner
	if max(out.x, out.y) < 0 {
		return imageSrc0At(src)
	}
	return imageSrc0At(src) * vec4(0.2, 0.4, 0.6, 1)
}`,
	"broken.kage": "//kage:unit pixels\npackage main\nfunc Fragment() vec4 {\n\treturn glow\n}",
}

// spriteShaders also has a shader that does not compile, one whose uniform is too short, and drawing with Ebitengine itself.
func spriteShaders(p *panel) {
	invert := render.Shader{File: "invert.kage", Uniforms: map[string][]float32{"Amount": {1}, "Flip": {0, 1}}}
	large, mirrored := checksOf(32, 64), checksOf(32, 64)
	mirrored.FlipX = true
	if p.gpu {
		p.spawn(at(-52, 26, 0), large, invert)
		p.spawn(at(0, 26, 0), large, invert, render.Saturation(0))
		p.spawn(at(52, 26, 0), large, render.Shader{File: "broken.kage"})
		p.spawn(at(52, -40, 0), large, render.Shader{File: "invert.kage", Uniforms: map[string][]float32{"Amount": {1}, "Flip": {1}}})
		window.OnDraw(p.c, 0, render.World, func(screen *ebiten.Image, toScreen ebiten.GeoM) {
			x, y := toScreen.Apply(-100, -10)
			vector.FillRect(screen, float32(x), float32(y), 100, 40, color.RGBA{255, 170, 60, 255}, false)
		})
	} else {
		p.spawn(at(-52, 26, 0), mirrored, inverted)
		p.spawn(at(0, 26, 0), mirrored, inverted.Then(render.Saturation(0)))
		p.spawn(at(52, 26, 0), large)
		p.spawn(at(52, -40, 0), large)
		p.spawn(at(-50, -30, 0), render.Sprite{Size: optional.XY(100, 40), Tint: amber})
	}
	p.spawn(at(-10, -30, 0), transform.DrawLayer(1), checks)
}

func cameraShader(p *panel) {
	p.spawn(at(0, 0, 10), checksOf(128, 96))
	if p.gpu {
		p.viewport().Shader = render.Shader{File: "vignette.kage", Uniforms: map[string][]float32{"Inner": {50, 30}}}
		return
	}
	for _, side := range [][4]float32{{0, 45, 160, 30}, {0, -45, 160, 30}, {-65, 0, 30, 60}, {65, 0, 30, 60}} {
		p.spawn(at(side[0], side[1], 0), render.Sprite{Size: optional.XY(side[2], side[3]), Tint: render.RGB(51, 102, 153)}, render.BlendMultiply)
	}
}
