package inspect

import (
	"errors"
	"image"
	"reflect"
	"slices"
	"time"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

// camera copies a frame's draw list, so that its pixels are worked out off the game's goroutine.
type camera struct {
	asked    bool
	viewers  []chan<- shot
	textures map[*render.Texture]*render.Texture // copies, which never change, of the latest frame's
}

type shot struct {
	list *render.List
	err  error
	cost time.Duration // to the game's goroutine
}

func (in *Inspector) frame(v *visit, _ struct{}) (*image.RGBA, error) {
	shots := make(chan shot, 1)
	if err := v.do(func() error { return in.shoot(shots) }); err != nil {
		return nil, err
	}
	s, ok := await(v, shots)
	if !ok {
		return nil, errors.New("the game runs no frames")
	}
	if v.spent += s.cost; s.err != nil {
		return nil, s.err
	}
	return new(raster.Canvas).Draw(s.list), nil
}

// shoot has the next frame sent to a viewer.
func (in *Inspector) shoot(viewer chan<- shot) error {
	g, c := in.game, &in.camera
	if g.Err() != nil {
		return errors.New("a game that has failed draws nothing")
	}
	c.viewers = append(c.viewers[max(0, len(c.viewers)-maxWaiting):], viewer) // any older have given up
	if c.asked {
		return nil
	}
	c.asked = true
	began := &stopwatch{}
	first := storeOf(g).Hub().Observe(reflect.TypeFor[system.Render](), began)
	render.DisplayOf(g.World()).Capture(g.EventBus(), func(list *render.List, err error) {
		first.Detach()
		s := shot{list: c.copy(list), err: err}
		s.cost = time.Since(began.Time)
		for _, viewer := range c.viewers {
			viewer <- s
		}
		c.asked, c.viewers = false, nil
	})
	return nil
}

// stopwatch notes when the latest event began.
type stopwatch struct{ time.Time }

func (s *stopwatch) Wants() bool { return true }
func (s *stopwatch) Receive(any) { s.Time = time.Now() }

func (c *camera) copy(list *render.List) *render.List {
	if list == nil {
		return nil
	}
	own, textures := *list, map[*render.Texture]*render.Texture{}
	own.Batches = slices.Clone(list.Batches)
	for i := range own.Batches {
		b := &own.Batches[i]
		b.Quads, b.Triangles = slices.Clone(b.Quads), slices.Clone(b.Triangles)
		if b.Texture != nil && b.Texture.Image != nil {
			if textures[b.Texture] == nil {
				textures[b.Texture] = c.texture(b.Texture)
			}
			b.Texture = textures[b.Texture]
		} else {
			b.Texture = nil
		}
	}
	c.textures = textures
	return &own
}

func (c *camera) texture(t *render.Texture) *render.Texture {
	if known := c.textures[t]; known != nil && known.Version == t.Version {
		return known
	}
	return &render.Texture{Version: t.Version, Image: &image.RGBA{Pix: slices.Clone(t.Image.Pix), Stride: t.Image.Stride, Rect: t.Image.Rect}}
}
