package raster

import (
	"errors"
	"fmt"
	"image"
	"image/gif"
	"io"
	"math"
	"time"
)

const (
	// MaxGIFBytes limits the pixels that a [GIF] holds, at one byte each.
	MaxGIFBytes = 1 << 30

	hundredth = 10 * time.Millisecond // GIF's unit of time
	minDelay  = 2                     // browsers slow a shorter frame to a tenth of a second
)

// GIF records an animation that loops. The zero value is ready to use.
//
// Of each frame it keeps only the pixels that changed, with a palette of their
// own: up to 255 colours are exact, and more are merged without dithering.
// Translucent pixels are shown over black.
type GIF struct {
	file    gif.GIF
	shown   *image.RGBA
	elapsed time.Duration
	settled int // hundredths that the frames' delays add up to
	bytes   int

	ids    map[[3]uint8]int32
	shades []shade
	marks  []int32 // per pixel: 0 if unchanged, or 1 + its shade's id
}

// Add appends a frame that shows for a duration. All frames must have one size. A GIF shows
// at most 50 frames a second, so faster ones are dropped, and the animation keeps its speed.
func (g *GIF) Add(frame *image.RGBA, duration time.Duration) error {
	size := frame.Rect.Size()
	switch {
	case duration <= 0 || duration > math.MaxUint16*hundredth:
		return fmt.Errorf("raster: a GIF's frame lasts more than 0 and at most %v, not %v", math.MaxUint16*hundredth, duration)
	case frame.Rect.Empty() || max(size.X, size.Y) > math.MaxUint16:
		return fmt.Errorf("raster: a GIF cannot be %d by %d pixels", size.X, size.Y)
	case g.shown != nil && size != g.shown.Rect.Size():
		return fmt.Errorf("raster: a frame of %d by %d pixels in a GIF of %d by %d", size.X, size.Y, g.shown.Rect.Dx(), g.shown.Rect.Dy())
	case g.bytes+size.X*size.Y > MaxGIFBytes:
		return fmt.Errorf("raster: the GIF has reached its limit of %d MiB of pixels", MaxGIFBytes>>20)
	}
	if last := len(g.file.Delay) - 1; last < 0 || g.file.Delay[last] >= minDelay {
		if changes := g.changes(frame); changes != nil {
			g.append(changes)
		}
	}
	g.elapsed += duration
	more := int(g.elapsed.Round(hundredth)/hundredth) - g.settled
	g.settled += more
	if g.file.Delay[len(g.file.Delay)-1]+more > math.MaxUint16 {
		g.append(image.NewPaletted(image.Rect(0, 0, 1, 1), g.file.Image[0].Palette[:1]))
	}
	g.file.Delay[len(g.file.Delay)-1] += more
	return nil
}

func (g *GIF) append(frame *image.Paletted) {
	g.bytes += len(frame.Pix)
	g.file.Image = append(g.file.Image, frame)
	g.file.Delay = append(g.file.Delay, 0)
	g.file.Disposal = append(g.file.Disposal, gif.DisposalNone)
}

// changes returns the smallest picture that turns what is shown into frame, or nil if they are the same.
func (g *GIF) changes(frame *image.RGBA) *image.Paletted {
	box := g.mark(frame)
	if box.Empty() {
		return nil
	}
	palette, indexes := choosePalette(g.shades)
	changes := image.NewPaletted(box, palette)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := changes.Pix[changes.PixOffset(box.Min.X, y):]
		for x, mark := range g.marks[y*frame.Rect.Dx():][box.Min.X:box.Max.X] {
			if mark != 0 {
				row[x] = indexes[mark-1]
			}
		}
	}
	return changes
}

// mark notes the shades of the pixels that changed, and returns the box around them.
func (g *GIF) mark(frame *image.RGBA) (box image.Rectangle) {
	size, first := frame.Rect.Size(), g.shown == nil
	if first {
		g.shown = image.NewRGBA(image.Rectangle{Max: size})
		g.ids, g.marks = map[[3]uint8]int32{}, make([]int32, size.X*size.Y)
	}
	clear(g.ids)
	clear(g.marks)
	g.shades = g.shades[:0]
	id := int32(-1)
	for y := range size.Y {
		now, before := frame.Pix[y*frame.Stride:][:4*size.X], g.shown.Pix[y*g.shown.Stride:]
		left, right := size.X, 0
		for x := range size.X {
			rgb := [3]uint8(now[4*x:])
			if !first && rgb == [3]uint8(before[4*x:]) {
				continue
			}
			if id < 0 || g.shades[id].rgb != rgb {
				id = g.shadeOf(rgb)
			}
			g.shades[id].pixels++
			g.marks[y*size.X+x] = id + 1
			left, right = min(left, x), x+1
		}
		box = box.Union(image.Rectangle{image.Pt(left, y), image.Pt(right, y+1)})
		copy(before, now)
	}
	return box
}

func (g *GIF) shadeOf(rgb [3]uint8) int32 {
	id, known := g.ids[rgb]
	if !known {
		id = int32(len(g.shades))
		g.ids[rgb], g.shades = id, append(g.shades, shade{rgb: rgb, id: id})
	}
	return id
}

// Encode writes the animation so far. More frames may follow.
func (g *GIF) Encode(w io.Writer) error {
	if g.shown == nil {
		return errors.New("raster: the GIF has no frames")
	}
	last := &g.file.Delay[len(g.file.Delay)-1]
	defer func(delay int) { *last = delay }(*last)
	*last = max(*last, minDelay)
	return gif.EncodeAll(w, &g.file)
}

// WriteFile writes the animation so far to a file, which it replaces.
func (g *GIF) WriteFile(path string) error { return writeFile(path, g.Encode) }
