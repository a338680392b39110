package inspect

import (
	"cmp"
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
	copied.Batches, copied.Passes = c.copyBatches(list.Batches, textures), slices.Clone(list.Passes)
	for i := range copied.Passes {
		p := &copied.Passes[i]
		p.Target, p.Batches = c.copyTexture(p.Target, textures), c.copyBatches(p.Batches, textures)
	}
	c.textures = textures
	return &copied
}

// copyBatches leaves out shaders, which need a GPU, and direct calls, which must not run on the inspector's goroutine.
func (c *frameCapturer) copyBatches(batches []render.Batch, textures map[*render.Texture]*render.Texture) []render.Batch {
	batches = slices.Clone(batches)
	for i := range batches {
		b := &batches[i]
		b.Quads, b.Triangles, b.Shader, b.Direct = slices.Clone(b.Quads), slices.Clone(b.Triangles), nil, nil
		if b.Colors != nil {
			b.Colors = new(*b.Colors)
		}
		if b.Texture != nil {
			b.Texture = c.copyTexture(b.Texture, textures)
		}
	}
	return batches
}

// copyTexture returns this frame's copy of a texture, and keeps it in copies. It reuses the previous frame's if the texture has not changed.
func (c *frameCapturer) copyTexture(t *render.Texture, copies map[*render.Texture]*render.Texture) *render.Texture {
	copied := cmp.Or(copies[t], c.textures[t])
	if copied == nil || copied.Version != t.Version || copied.TargetSize != t.TargetSize {
		copied = &render.Texture{Version: t.Version, TargetSize: t.TargetSize}
		if t.Image != nil {
			copied.Image = &image.RGBA{Pix: slices.Clone(t.Image.Pix), Stride: t.Image.Stride, Rect: t.Image.Rect}
		}
	}
	copies[t] = copied
	return copied
}
