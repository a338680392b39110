package raster

import (
	"encoding/binary"
	"image/color"
)

type (
	// pixel is a premultiplied colour, with red in the lowest byte and alpha in the highest.
	pixel uint32
	// lanes is a pixel unpacked to 16 bits for each channel, in the order R, B, G, A,
	// so that one integer operation works on all four (SIMD within a register).
	lanes uint64
)

const (
	white  pixel = 0xffffffff
	opaque pixel = 0xff000000 // every pixel from this value up has full alpha

	ones     lanes = 0x0001000100010001
	lowBytes       = 0xff * ones
)

func pixelOf(c color.RGBA) pixel {
	return pixel(c.R) | pixel(c.G)<<8 | pixel(c.B)<<16 | pixel(c.A)<<24
}

func load(b []byte) pixel     { return pixel(binary.LittleEndian.Uint32(b)) }
func store(b []byte, p pixel) { binary.LittleEndian.PutUint32(b, uint32(p)) }

func (p pixel) unpack() lanes { return (lanes(p) | lanes(p)<<24) & lowBytes }
func (l lanes) pack() pixel   { return pixel(l | l>>24) }

// div255 divides each lane by 255, rounding to the nearest.
func (l lanes) div255() lanes {
	l += 0x80 * ones
	return (l + l>>8&lowBytes) >> 8 & lowBytes
}

// lerp returns the colour that is weight/256 of the way from l to m.
func (l lanes) lerp(m lanes, weight int32) lanes {
	return (l*lanes(256-weight) + m*lanes(weight) + 0x80*ones) >> 8 & lowBytes
}

// modulate multiplies two colours, channel by channel.
func (l lanes) modulate(m lanes) lanes {
	return (l&0xff*(m&0xff) | l&(0xff<<16)*(m>>16&0xff) | l&(0xff<<32)*(m>>32&0xff) | l&(0xff<<48)*(m>>48)).div255()
}

// over composites l over another colour. A colour brighter than its alpha adds light, and saturates at white.
func (l lanes) over(below pixel) pixel {
	return (l + (below.unpack() * (255 - l>>48)).div255()).saturate().pack()
}

// saturate limits each lane, which must be below 512, to 255.
func (l lanes) saturate() lanes { return (l | l>>8&ones*0xff) & lowBytes }

// setPixels overwrites each pixel of dst with one colour.
func setPixels(dst []byte, p pixel) {
	const direct = 64 // this many bytes are stored one pixel at a time, and the rest filled by doubling copies
	for head := dst[:min(len(dst), direct)]; len(head) >= 4; head = head[4:] {
		store(head, p)
	}
	for done := direct; done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}

// colorOver blends one colour over each pixel of dst, in the normal blend mode.
func colorOver(dst []byte, p pixel) {
	if p >= opaque {
		setPixels(dst, p)
		return
	}
	for l := p.unpack(); len(dst) >= 4; dst = dst[4:] {
		store(dst, l.over(load(dst)))
	}
}

// spanOver multiplies colours by a tint, and blends each over the pixel of dst with the same index, in the normal blend mode.
func spanOver(dst []byte, colors []pixel, tint pixel) {
	if tint != white {
		by := tint.unpack()
		for i, p := range colors {
			if below := dst[4*i : 4*i+4 : 4*i+4]; p != 0 {
				store(below, p.unpack().modulate(by).over(load(below)))
			}
		}
		return
	}
	for i, p := range colors {
		if below := dst[4*i : 4*i+4 : 4*i+4]; p >= opaque {
			store(below, p)
		} else if p != 0 {
			store(below, p.unpack().over(load(below)))
		}
	}
}
