package tiled

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// setting is what a layer passes on to what is in it, beyond what entities inherit.
type setting struct {
	parent int
	tint   [4]float32
	offset mgl32.Vec2
}

func (b *builder) addLayers(layers []*tmx.Layer, outer setting) error {
	for _, l := range layers {
		in := setting{parent: len(b.parts), offset: outer.offset.Add(l.Offset)}
		for i, channel := range [4]uint8{l.Tint.R, l.Tint.G, l.Tint.B, l.Tint.A} {
			in.tint[i] = outer.tint[i] * float32(channel) / 255
		}
		p, err := b.layerPart(l, in)
		if err != nil {
			return l.WrapError(err)
		}
		p.parent = outer.parent
		b.summary.Layers++
		if err := b.addWithClass(p, l.Name, l.Class, l.Properties, l.WrapError); err != nil {
			return err
		}
		for _, o := range l.Objects {
			if err := b.addObject(o, in, func(err error) error { return l.WrapError(o.WrapError(err)) }); err != nil {
				return err
			}
		}
		if err := b.addLayers(l.Layers, in); err != nil {
			return err
		}
		l.Objects, l.Layers = nil, nil
	}
	return nil
}

func (b *builder) layerPart(l *tmx.Layer, in setting) (p part, err error) {
	p.components = appendLook(nil, l.Opacity, l.Hidden)
	if l.Parallax != (mgl32.Vec2{1, 1}) {
		p.components = append(p.components, render.Parallax{Factor: l.Parallax, Origin: up(b.grid.ParallaxOrigin)})
	}
	if l.Kind != tmx.GroupLayer {
		p.components = append(p.components, transform.DrawLayer(b.layers))
		b.layers++
		for axis, v := range in.offset {
			b.reach.Min[axis], b.reach.Max[axis] = min(b.reach.Min[axis], v), max(b.reach.Max[axis], v)
		}
	}
	position := l.Offset
	switch {
	case l.Kind == tmx.TileLayer:
		tiles := render.Tilemap{CellSize: b.grid.cell, Layout: b.grid.Layout, Tint: in.colour()}
		tiles.Tilesets, err = b.tilesets(solidityOf(l.Properties))
		p.components, p.cells, position = append(p.components, tiles), l, position.Add(b.grid.origin)
	case l.Image != "" && (l.RepeatX || l.RepeatY):
		backdrop := render.Tilemap{
			CellSize: mgl32.Vec2{float32(l.ImageSize.X), float32(l.ImageSize.Y)}, Tint: in.colour(),
			Layout: render.Layout{RepeatX: l.RepeatX, RepeatY: l.RepeatY}, Tilesets: []render.Tileset{{Image: l.Image}},
		}
		backdrop.Set(0, 0, 1)
		p.components, err = append(p.components, backdrop), b.budget.Spend(loneCellCost)
	case l.Image != "":
		p.components = append(p.components, render.Sprite{Image: l.Image, Anchor: mgl32.Vec2{-0.5, 0.5}, Tint: in.colour()})
	}
	p.components = slices.Insert(p.components, 0, any(transform.Transform2d{Position: up(position)}))
	return p, err
}

func appendLook(components []any, opacity float32, hidden bool) []any {
	if opacity != 1 {
		components = append(components, render.Alpha(opacity))
	}
	if hidden {
		components = append(components, render.Visibility{Hidden: true})
	}
	return components
}

// colour returns the tint as components take it: unset for none.
func (s setting) colour() render.Color {
	if s.tint == [4]float32{1, 1, 1, 1} {
		return render.Color{}
	}
	level := func(i int) uint8 { return uint8(float32(s.tint[i]*255) + 0.5) }
	return render.RGBA(level(0), level(1), level(2), level(3))
}
