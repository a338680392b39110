package raster

// This file samples the texture of the batch being drawn. Coordinates are clamped to its edges, so no list can cause a panic.

func clamp(i, size int) int { return min(max(i, 0), size-1) }

// textureRow returns the bytes of one row of the texture.
func (c *painter) textureRow(v int) []byte {
	t := c.texture
	return t.Pix[clamp(v, t.Rect.Dy())*t.Stride:][:4*t.Rect.Dx()]
}

func texel(row []byte, u int) pixel { return load(row[4*clamp(u, len(row)/4):]) }

// linearCoord converts a 32.32 fixed-point texture coordinate to 24.8, for the linear filter. The result >> 8 is the first
// of the two texels to blend, and its low 8 bits are the weight of the second.
// Subtracting one/2 measures from the centres of texels, and adding one/512 rounds to the nearest 1/256.
func linearCoord(x fixed) int32 { return int32((x - one/2 + one/512) >> 24) }

// sampleRowLinear blends two neighbouring texels of a row, at a result of linearCoord.
func sampleRowLinear(row []byte, u int32) lanes {
	return texel(row, int(u>>8)).unpack().lerp(texel(row, int(u>>8)+1).unpack(), u&0xff)
}

// sampleSpan returns the texture's colours for the pixels from left up to right in row y. The result is good until the next call.
// us and vs are the texture coordinates U and V as functions of the position on the screen.
func (c *painter) sampleSpan(us, vs *gradient, y, left, right int) []pixel {
	colors := c.colors[:right-left]
	u, v, du, dv := us.at(left, y), vs.at(left, y), fixedOf(us.dx), fixedOf(vs.dx)
	if c.linear {
		for i := range colors {
			x, y := linearCoord(u), linearCoord(v)
			colors[i] = sampleRowLinear(c.textureRow(int(y>>8)), x).lerp(sampleRowLinear(c.textureRow(int(y>>8)+1), x), y&0xff).pack()
			u, v = u+du, v+dv
		}
		return colors
	}
	pix, stride, size := c.texture.Pix, c.texture.Stride, c.texture.Rect.Size()
	for i := range colors {
		at := clamp(int(v>>32), size.Y)*stride + 4*clamp(int(u>>32), size.X)
		colors[i] = load(pix[at : at+4 : at+4])
		u, v = u+du, v+dv
	}
	return colors
}
