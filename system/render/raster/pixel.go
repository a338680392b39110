package raster

import (
	"encoding/binary"
	"image/color"
)

type (
	// pixel is a premultiplied colour, with red in the lowest byte and alpha in the highest.
	pixel uint32
	// lanes is a pixel with 16 bits for each channel, so that one multiplication scales all four.
	lanes uint64
)

const (
	white  pixel = 0xffffffff
	opaque pixel = 0xff000000 // and above

	ones     lanes = 0x0001000100010001
	lowBytes       = 0xff * ones
)

func pixelOf(c color.RGBA) pixel {
	return pixel(c.R) | pixel(c.G)<<8 | pixel(c.B)<<16 | pixel(c.A)<<24
}

func load(b []byte) pixel     { return pixel(binary.LittleEndian.Uint32(b)) }
func store(b []byte, p pixel) { binary.LittleEndian.PutUint32(b, uint32(p)) }

func (p pixel) spread() lanes { return (lanes(p) | lanes(p)<<24) & lowBytes }
func (l lanes) pack() pixel   { return pixel(l | l>>24) }

// over255 divides each lane by 255, to the nearest.
func (l lanes) over255() lanes {
	l += 0x80 * ones
	return (l + l>>8&lowBytes) >> 8 & lowBytes
}

// mix goes weight/256 of the way to m.
func (l lanes) mix(m lanes, weight int32) lanes {
	return (l*lanes(256-weight) + m*lanes(weight) + 0x80*ones) >> 8 & lowBytes
}

// times multiplies channel by channel.
func (l lanes) times(m lanes) lanes {
	return (l&0xff*(m&0xff) | l&(0xff<<16)*(m>>16&0xff) | l&(0xff<<32)*(m>>32&0xff) | l&(0xff<<48)*(m>>48)).over255()
}

// over blends onto the colour below. A colour brighter than its alpha adds light, up to white.
func (l lanes) over(below pixel) pixel {
	l += (below.spread() * (255 - l>>48)).over255()
	return ((l | l>>8&ones*0xff) & lowBytes).pack()
}

// set gives each pixel one colour.
func set(dst []byte, p pixel) {
	const direct = 64 // bytes that are quicker to store than to copy
	for head := dst[:min(len(dst), direct)]; len(head) >= 4; head = head[4:] {
		store(head, p)
	}
	for done := direct; done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}

// fill blends one colour over each pixel.
func fill(dst []byte, p pixel) {
	if p >= opaque {
		set(dst, p)
		return
	}
	for l := p.spread(); len(dst) >= 4; dst = dst[4:] {
		store(dst, l.over(load(dst)))
	}
}

// blend multiplies colours by a tint, and blends each over its pixel.
func blend(dst []byte, colors []pixel, tint pixel) {
	if tint != white {
		by := tint.spread()
		for i, p := range colors {
			if below := dst[4*i : 4*i+4 : 4*i+4]; p != 0 {
				store(below, p.spread().times(by).over(load(below)))
			}
		}
		return
	}
	for i, p := range colors {
		if below := dst[4*i : 4*i+4 : 4*i+4]; p >= opaque {
			store(below, p)
		} else if p != 0 {
			store(below, p.spread().over(load(below)))
		}
	}
}
