package main

import (
	"errors"
	"image"
	"maps"
	"slices"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// The effect grid shows every effect at once, each in a scene of its own, whose camera has one panel of the screen.
const (
	panelWidth, panelHeight = 160, 120
	panelsAcross            = 4
	gridTicks               = 30
)

var gridSize = image.Pt(640, 360)

// panel is what an effect needs in order to fill its scene.
type panel struct {
	c      *system.Context
	camera entity.ID
	at     mgl32.Vec2 // its top left corner, as a share of the screen
	// gpu says that the game is for a window. Without one, an effect that needs a GPU draws the same picture by other means.
	gpu bool
}

// panelSize is the share of the screen that a panel has.
var panelSize = mgl32.Vec2{float32(panelWidth) / float32(gridSize.X), float32(panelHeight) / float32(gridSize.Y)}

func (p *panel) spawn(components ...any) entity.ID {
	id, err := p.c.Spawn(components...)
	p.c.Fail(err)
	return id
}

func (p *panel) viewport() *render.Viewport {
	return entity.Get[render.Viewport](p.c.World(), p.camera)
}

// effectNames lists the effects in the order of their panels.
func effectNames() []string { return slices.Sorted(maps.Keys(effects)) }

// panelRect returns the pixels of the panel with an index.
func panelRect(i int) image.Rectangle {
	return image.Rect(0, 0, panelWidth, panelHeight).Add(image.Pt(i%panelsAcross*panelWidth, i/panelsAcross*panelHeight))
}

// effectGrid returns a game that has run for half a second and is paused, so that any frame can be compared.
func effectGrid(gpu bool) (*game.Game, error) {
	g := game.New(game.Seed(1))
	d, files := render.DisplayOf(g.World()), assets()
	for name, source := range shaders {
		files[name] = &fstest.MapFile{Data: []byte(source)}
	}
	d.Assets, d.Resolution, d.Exact = files, gridSize, true
	var err error
	for i, name := range effectNames() {
		corner := panelRect(i).Min
		p := &panel{at: mgl32.Vec2{float32(corner.X) / float32(gridSize.X), float32(corner.Y) / float32(gridSize.Y)}, gpu: gpu}
		fill := system.New("effect", func(c *system.Context) error {
			p.c = c
			p.camera = p.spawn(transform.Transform2d{}, render.Camera2d{},
				render.Viewport{At: p.at, Size: optional.XY(panelSize.Elem()), Clear: render.RGB(40, 60, 90)})
			effects[name](p)
			return nil
		})
		err = errors.Join(err,
			g.AddScene(scene.New(name, scene.Systems(collision.System(), light.System(), particles.System(), render.System(), fill))), g.ActivateScene(name))
	}
	err = errors.Join(err, g.Step(gridTicks))
	g.Engine().Pause()
	return g, err
}
