package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/png"
	"maps"
	"slices"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

// The scenes. Nothing moves in either, so any frame can be compared.
const day, night = "day", "night"

// humLevel is the value of every sample of hum.wav.
const humLevel = 0.25

// showcase returns a game with one of each kind of drawing. Space goes to a
// scene that has the same through a turned camera, with linear filtering and new letters.
func showcase() (*game.Game, error) {
	g := game.New(game.Seed(1))
	d := render.DisplayOf(g.World())
	d.Assets, d.Clear, d.Resolution, d.PixelPerfect = assets(), render.RGB(40, 60, 90), image.Pt(320, 180), true
	err := errors.Join(g.AddScene(scene.New(day)), g.AddScene(scene.New(night, scene.Populate(func(c *system.Context) error {
		d.Filter = render.Linear
		_, camera := c.Spawn(at(4, -3, 9), render.Camera2d{Zoom: optional.Of(0.9)})
		_, text := c.Spawn(at(20, -20, 0), transform.DrawLayer(3), render.Text{Value: "NIGHT", Size: optional.Of(44)})
		return errors.Join(camera, text)
	}))))
	err = errors.Join(err, sound.Install(g.Stage), g.AddSystem(day, render.System()), g.AddSystem(night, render.System()),
		g.AddSystem(day, input.OnPress("Space", func(*system.Context) error { return g.SwitchScene(day, night) })))
	err = errors.Join(err, g.AddSystem(day, system.New("fan", fan)))
	all := exhibits()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		id, added := g.AddEntity(append(all[name], entity.Name(name))...)
		err = errors.Join(err, added, g.Enter(day, id), g.Enter(night, id))
	}
	return g, errors.Join(err, g.ActivateScene(day))
}

// fan is a system that draws more triangles than the window submits in one call, while the entity named fan exists.
func fan(c *system.Context) error {
	const blades = 400
	var points []mgl32.Vec2
	hub := mgl32.Vec2{135, -5}
	rim := func(i int) mgl32.Vec2 {
		return hub.Add(transform.Degrees(float32(i) * 360 / blades).Apply(mgl32.Vec2{22, 0}))
	}
	for i := range blades {
		points = append(points, hub, rim(i), rim(i+1))
	}
	render.OnDraw(c, 1, render.World, func(pen *render.Pen) {
		if _, alive := c.World().Named("fan"); alive {
			pen.Triangles(points, render.RGBA(90, 220, 255, 150))
		}
	})
	return nil
}

func at(x, y, degrees float32) transform.Transform2d {
	return transform.Transform2d{Position: mgl32.Vec2{x, y}, Rotation: transform.Degrees(degrees)}
}

// exhibits returns the components of each of the showcase's entities, by name.
func exhibits() map[string][]any {
	ground := render.Tilemap{CellSize: mgl32.Vec2{1, 1}, Tilesets: []render.Tileset{{Image: "checks.png"}}}
	for i := range int32(304 * 40) { // more tiles than the window submits at once
		ground.Set(i%304, i/304, render.Cell(1+i%1021))
	}
	flipped := render.Tilemap{CellSize: mgl32.Vec2{16, 16}, Tilesets: ground.Tilesets}
	for i := range int32(8) {
		flipped.Set(i-2, 1, 1|render.Cell(i)*render.FlipDiagonal)
	}
	checks := render.Sprite{Image: "checks.png", Size: optional.XY(64, 64)}
	tinted := checks
	tinted.Tint, tinted.FlipX = render.RGB(255, 120, 60), true
	return map[string][]any{
		"fan":           {},
		"tilemap":       {at(-152, -44, 0), transform.DrawLayer(-1), ground},
		"flipped tiles": {at(-30, -10, 0), flipped},
		"sprite":        {at(-120, 50, 0), checks},
		"turned sprite": {at(-40, 42, 31), checks},
		"tinted sprite": {at(-110, -30, -12), tinted, render.Alpha(0.7)},
		"circle":        {at(40, 50, 0), render.Shape{Radius: 28, Fill: render.RGB(80, 200, 120), Stroke: render.RGB(255, 255, 255), Width: 3}},
		"polygon":       {at(110, 40, 10), render.Shape{Points: []mgl32.Vec2{{-30, -30}, {35, -20}, {5, 0}, {25, 35}, {-28, 25}}, Fill: render.RGBA(240, 80, 200, 160)}},
		"line":          {at(-50, -50, 0), render.Shape{Points: []mgl32.Vec2{{0, 0}, {90, 12}, {190, -20}}, Open: true, Stroke: render.RGB(255, 230, 0), Width: 5}},
		"text":          {at(45, -14, 0), render.Text{Value: "Diorama, by day", Size: optional.Of(26), Color: render.RGB(255, 220, 160)}},
	}
}

// assets returns the showcase's files: a checkered picture, and a WAV file of constant samples.
func assets() fstest.MapFS {
	checks := image.NewNRGBA(image.Rect(0, 0, 32, 32))
	for y := range 32 {
		for x := range 32 {
			checks.SetNRGBA(x, y, color.NRGBA{uint8(8 * x), uint8(8 * y), uint8((x/4 + y/4) % 2 * 255), uint8(255 - y/24*100)})
		}
	}
	var picture bytes.Buffer
	_ = png.Encode(&picture, checks) // a buffer takes anything

	const samples = sound.SampleRate / 10
	le := binary.LittleEndian
	hum := le.AppendUint32([]byte("RIFF"), 36+2*samples)
	hum = append(hum, "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...) // PCM, one channel
	hum = le.AppendUint32(le.AppendUint32(hum, sound.SampleRate), 2*sound.SampleRate)
	hum = le.AppendUint32(append(hum, "\x02\x00\x10\x00data"...), 2*samples) // 16 bits
	hum = append(hum, bytes.Repeat(le.AppendUint16(nil, humLevel*(1<<15)), samples)...)
	return fstest.MapFS{"checks.png": {Data: picture.Bytes()}, "hum.wav": {Data: hum}}
}
