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
	minDelay  = 2                     // in hundredths; browsers slow a shorter frame to a tenth of a second
)

// GIF records an animation that loops. The zero value is ready to use.
//
// Of each frame it keeps only the pixels that changed, with a palette of their
// own: up to 255 colours are exact, and more are merged without dithering.
// Translucent pixels are shown over black.
type GIF struct {
	file       gif.GIF
	shown      *image.RGBA   // the latest frame that was not dropped
	elapsed    time.Duration // the sum of the durations given to Add
	totalDelay int           // the sum of the frames' delays, in hundredths of a second; it follows elapsed, so rounding does not add up
	bytes      int           // of pixels in the file

	// Scratch for the frame being added. It covers only the pixels that changed.
	histogram []histogramEntry
	ids       map[[3]uint8]int32 // the index of each colour in histogram
	pixelIDs  []int32            // for each pixel, 0 if it is unchanged, or 1 + the id of its colour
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
	// The new frame is dropped if nothing changed, or the last frame is still shorter than minDelay. Its time then goes to the last frame.
	if last := len(g.file.Delay) - 1; last < 0 || g.file.Delay[last] >= minDelay {
		if changes := g.deltaFrame(frame); changes != nil {
			g.appendFrame(changes)
		}
	}
	g.elapsed += duration
	more := int(g.elapsed.Round(hundredth)/hundredth) - g.totalDelay
	g.totalDelay += more
	if g.file.Delay[len(g.file.Delay)-1]+more > math.MaxUint16 { // too long for one delay, so continue with an invisible frame
		g.appendFrame(image.NewPaletted(image.Rect(0, 0, 1, 1), g.file.Image[0].Palette[:1]))
	}
	g.file.Delay[len(g.file.Delay)-1] += more
	return nil
}

func (g *GIF) appendFrame(frame *image.Paletted) {
	g.bytes += len(frame.Pix)
	g.file.Image = append(g.file.Image, frame)
	g.file.Delay = append(g.file.Delay, 0)
	g.file.Disposal = append(g.file.Disposal, gif.DisposalNone)
}

// deltaFrame returns the smallest picture that turns what is shown into frame, or nil if they are the same.
func (g *GIF) deltaFrame(frame *image.RGBA) *image.Paletted {
	box := g.findChanges(frame)
	if box.Empty() {
		return nil
	}
	palette, indexes := choosePalette(g.histogram)
	changes := image.NewPaletted(box, palette)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := changes.Pix[changes.PixOffset(box.Min.X, y):]
		for x, id := range g.pixelIDs[y*frame.Rect.Dx():][box.Min.X:box.Max.X] {
			if id != 0 {
				row[x] = indexes[id-1]
			}
		}
	}
	return changes
}

// findChanges fills the scratch fields from the pixels that differ from g.shown, updates g.shown, and returns the box around them.
func (g *GIF) findChanges(frame *image.RGBA) (box image.Rectangle) {
	size, first := frame.Rect.Size(), g.shown == nil
	if first {
		g.shown = image.NewRGBA(image.Rectangle{Max: size})
		g.ids, g.pixelIDs = map[[3]uint8]int32{}, make([]int32, size.X*size.Y)
	}
	clear(g.ids)
	clear(g.pixelIDs)
	g.histogram = g.histogram[:0]
	id := int32(-1)
	for y := range size.Y {
		now, before := frame.Pix[y*frame.Stride:][:4*size.X], g.shown.Pix[y*g.shown.Stride:]
		left, right := size.X, 0
		for x := range size.X {
			rgb := [3]uint8(now[4*x:])
			if !first && rgb == [3]uint8(before[4*x:]) {
				continue
			}
			if id < 0 || g.histogram[id].rgb != rgb {
				id = g.colorID(rgb)
			}
			g.histogram[id].pixels++
			g.pixelIDs[y*size.X+x] = id + 1
			left, right = min(left, x), x+1
		}
		box = box.Union(image.Rectangle{image.Pt(left, y), image.Pt(right, y+1)})
		copy(before, now)
	}
	return box
}

// colorID returns a colour's index in the histogram, and adds the colour if it is new.
func (g *GIF) colorID(rgb [3]uint8) int32 {
	id, known := g.ids[rgb]
	if !known {
		id = int32(len(g.histogram))
		g.ids[rgb], g.histogram = id, append(g.histogram, histogramEntry{rgb: rgb, id: id})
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
