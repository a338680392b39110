package raster

// A texture is read with its coordinates clamped, so no list can make this panic.

func clamp(i, size int) int { return min(max(i, 0), size-1) }

// texels returns a row of the texture.
func (c *Canvas) texels(v int) []byte {
	t := c.texture
	return t.Pix[clamp(v, t.Rect.Dy())*t.Stride:][:4*t.Rect.Dx()]
}

func texel(row []byte, u int) pixel { return load(row[4*clamp(u, len(row)/4):]) }

// between returns, in 256ths, how far a coordinate is past the centre of the first texel.
func between(x fixed) int32 { return int32((x - one/2 + one/512) >> 24) }

// across blends two neighbours in a row, at a result of between.
func across(row []byte, u int32) lanes {
	return texel(row, int(u>>8)).spread().mix(texel(row, int(u>>8)+1).spread(), u&0xff)
}

// sample returns the texture's colours under a run of pixels.
func (c *Canvas) sample(us, vs *slope, y, left, right int) []pixel {
	colors := c.colors[:right-left]
	u, v, du, dv := us.at(left, y), vs.at(left, y), fixedOf(us.dx), fixedOf(vs.dx)
	if c.linear {
		for i := range colors {
			x, y := between(u), between(v)
			colors[i] = across(c.texels(int(y>>8)), x).mix(across(c.texels(int(y>>8)+1), x), y&0xff).pack()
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
