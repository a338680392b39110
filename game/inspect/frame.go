package inspect

import (
	"errors"
	"image"
	"reflect"
	"slices"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

// frameCapturer gives the page pictures of the game. It copies a frame's draw list on the game's goroutine, so that
// the slow rasterising can happen on the request's goroutine. Only the game's goroutine uses its fields.
type frameCapturer struct {
	game     *game.Game
	waiters  []chan<- capturedFrame              // the requests for the next frame; if there are any, a capture is pending
	textures map[*render.Texture]*render.Texture // immutable copies of the latest frame's textures, by original
}

type capturedFrame struct {
	list     *render.List
	err      error
	gameTime time.Duration // what building and copying the list took of the game's goroutine
}

// draw waits for the game's next frame, and rasterises it.
func (c *frameCapturer) draw(req *request, _ struct{}) (*image.RGBA, error) {
	next := make(chan capturedFrame, 1)
	if err := req.do(func() error { return c.captureNext(next) }); err != nil {
		return nil, err
	}
	frame, ok := await(req.ctx, next)
	if !ok {
		return nil, errors.New("the game runs no frames")
	}
	if req.gameTime += frame.gameTime; frame.err != nil {
		return nil, frame.err
	}
	return new(raster.Canvas).Draw(frame.list), nil
}

// captureNext has the next frame sent to a waiter. All the waiters share one capture.
func (c *frameCapturer) captureNext(waiter chan<- capturedFrame) error {
	if c.game.Err() != nil {
		return errors.New("a game that has failed draws nothing")
	}
	c.waiters = append(c.waiters[max(0, len(c.waiters)-maxWaiting):], waiter) // only maxWaiting requests can wait at once, so any older waiters have given up
	if len(c.waiters) > 1 {
		return nil
	}
	renderStart := &startTimeObserver{}
	handler := worldOf(c.game).Dispatcher().Observe(reflect.TypeFor[system.Render](), renderStart)
	render.DisplayOf(c.game.World()).Capture(c.game.EventBus(), func(list *render.List, err error) {
		handler.Detach()
		frame := capturedFrame{list: c.copyList(list), err: err}
		frame.gameTime = time.Since(renderStart.Time)
		for _, w := range c.waiters {
			w <- frame
		}
		c.waiters = nil
	})
	return nil
}

// startTimeObserver notes when the latest event of a type began. An observer runs before every other handler.
type startTimeObserver struct{ time.Time }

func (o *startTimeObserver) Wants() bool { return true }
func (o *startTimeObserver) Receive(any) { o.Time = time.Now() }

// copyList returns a copy of a draw list that shares no memory with the renderer.
func (c *frameCapturer) copyList(list *render.List) *render.List {
	if list == nil {
		return nil
	}
	copied, textures := *list, map[*render.Texture]*render.Texture{}
	copied.Batches = slices.Clone(list.Batches)
	for i := range copied.Batches {
		b := &copied.Batches[i]
		b.Quads, b.Triangles = slices.Clone(b.Quads), slices.Clone(b.Triangles)
		if b.Texture != nil && b.Texture.Image != nil && textures[b.Texture] == nil {
			textures[b.Texture] = c.copyTexture(b.Texture)
		}
		b.Texture = textures[b.Texture] // nil for a texture with no image
	}
	c.textures = textures
	return &copied
}

// copyTexture returns a copy of a texture. It reuses the previous frame's if the texture has not changed.
func (c *frameCapturer) copyTexture(t *render.Texture) *render.Texture {
	if previous := c.textures[t]; previous != nil && previous.Version == t.Version {
		return previous
	}
	return &render.Texture{Version: t.Version, Image: &image.RGBA{Pix: slices.Clone(t.Image.Pix), Stride: t.Image.Stride, Rect: t.Image.Rect}}
}
