package tiled

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// layerContext is what a layer passes down to its objects and sublayers.
type layerContext struct {
	parent int        // the index of the layer's plan
	tint   [4]float32 // RGBA, multiplied through the enclosing groups, since entities do not inherit a tint
	offset mgl32.Vec2 // in pixels, summed through the enclosing groups
}

// addLayers plans some layers, each followed by its objects or its sublayers.
func (b *builder) addLayers(layers []*tmx.Layer, outer layerContext) error {
	for _, l := range layers {
		ctx := layerContext{parent: len(b.plans), offset: outer.offset.Add(l.Offset)}
		for i, channel := range [4]uint8{l.Tint.R, l.Tint.G, l.Tint.B, l.Tint.A} {
			ctx.tint[i] = outer.tint[i] * float32(channel) / 255
		}
		p, err := b.planLayer(l, ctx)
		if err != nil {
			return l.WrapError(err)
		}
		p.parent = outer.parent
		b.summary.Layers++
		if err := b.addWithClass(p, l.Name, l.Class, l.Properties, l.WrapError); err != nil {
			return err
		}
		for _, o := range l.Objects {
			if err := b.addObject(o, ctx, func(err error) error { return l.WrapError(o.WrapError(err)) }); err != nil {
				return err
			}
		}
		if err := b.addLayers(l.Layers, ctx); err != nil {
			return err
		}
		l.Objects, l.Layers = nil, nil // planned now, so they can be freed while the rest of the map is built
	}
	return nil
}

// planLayer returns the plan of a layer's own entity, with its transform as the first component.
func (b *builder) planLayer(l *tmx.Layer, ctx layerContext) (p entityPlan, err error) {
	p.components = appendVisibility(nil, l.Opacity, l.Hidden)
	if l.Parallax != (mgl32.Vec2{1, 1}) {
		p.components = append(p.components, render.Parallax{Factor: l.Parallax, Origin: flipY(b.grid.ParallaxOrigin)})
	}
	if l.Kind != tmx.GroupLayer {
		p.components = append(p.components, transform.DrawLayer(b.nextDrawLayer))
		b.nextDrawLayer++
		for axis, v := range ctx.offset {
			b.offsetRange.Min[axis], b.offsetRange.Max[axis] = min(b.offsetRange.Min[axis], v), max(b.offsetRange.Max[axis], v)
		}
	}
	position := l.Offset
	switch {
	case l.Kind == tmx.TileLayer:
		tiles := render.Tilemap{CellSize: b.grid.cellSize, Layout: b.grid.Layout, Tint: ctx.tintColor()}
		tiles.Tilesets, err = b.tilesets.forLayer(solidityOf(l.Properties))
		p.components, p.tileLayer, position = append(p.components, tiles), l, position.Add(b.grid.origin)
	case l.Image != "" && (l.RepeatX || l.RepeatY):
		backdrop := render.Tilemap{
			CellSize: mgl32.Vec2{float32(l.ImageSize.X), float32(l.ImageSize.Y)}, Tint: ctx.tintColor(),
			Layout: render.Layout{RepeatX: l.RepeatX, RepeatY: l.RepeatY}, Tilesets: []render.Tileset{{Image: l.Image}},
		}
		backdrop.Set(0, 0, 1) // one cell, which shows the whole image and is repeated by the layout
		p.components, err = append(p.components, backdrop), b.budget.Spend(singleCellMapCost)
	case l.Image != "":
		p.components = append(p.components, render.Sprite{Image: l.Image, Anchor: mgl32.Vec2{-0.5, 0.5}, Tint: ctx.tintColor()})
	}
	p.components = slices.Insert(p.components, 0, any(transform.Transform2d{Position: flipY(position)}))
	return p, err
}

// appendVisibility appends the components for an opacity and for being hidden, unless the opacity is 1 and hidden is false.
func appendVisibility(components []any, opacity float32, hidden bool) []any {
	if opacity != 1 {
		components = append(components, render.Alpha(opacity))
	}
	if hidden {
		components = append(components, render.Visibility{Hidden: true})
	}
	return components
}

// tintColor returns the tint for a Sprite or a Tilemap. White, which changes nothing, gives the unset colour.
func (ctx layerContext) tintColor() render.Color {
	if ctx.tint == [4]float32{1, 1, 1, 1} {
		return render.Color{}
	}
	channel := func(i int) uint8 { return uint8(float32(ctx.tint[i]*255) + 0.5) }
	return render.RGBA(channel(0), channel(1), channel(2), channel(3))
}
