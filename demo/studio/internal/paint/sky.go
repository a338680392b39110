package paint

const viewWidth, viewHeight = 320, 180

func sky() canvas {
	const sunX, sunY, sunWidth = 232, 88, 44
	c := generate(viewWidth, viewHeight, func(x, y int) colorCode {
		halo := max(0, 110-distance((x-sunX)*2/3, y-sunY))
		return dither("2pPmMroO", 4+y*3/4+halo*halo/330, x, y)
	})
	for i := range 70 {
		x, y := noise(i, 1, viewWidth), noise(i, 2, 52)
		if sky := c.at(x, y); sky != '2' && sky != 'p' && sky != 'P' {
			continue
		}
		if i%12 == 0 {
			c.stripes(x-1, y, 3, "5")
			c.stripes(x, y-1, 1, "5w5")
		} else {
			c.set(x, y, "55Ll"[i%4])
		}
	}
	c.stamp(sunX-sunWidth/2, sunY-sunWidth/2, disc(sunWidth, func(dx, dy int) colorCode {
		return dither("wf", dy/3+4, dx>>1, dy>>1)
	}))
	return c
}

// clouds are long and flat, and lit from below.
func clouds() canvas {
	c := newCanvas(viewWidth, 64)
	for n, cloud := range []struct {
		x, y, length int
		ramp         string
	}{
		{8, 22, 84, "rMm"}, {62, 28, 50, "rMm"}, {168, 14, 62, "Mmm"}, {256, 34, 92, "orM"},
		{128, 48, 70, "orM"}, {226, 41, 44, "orM"}, {34, 56, 40, "or"},
	} {
		for x := range cloud.length {
			swell := wave(x, 2*cloud.length, 100)
			billow := abs(wave(x+9*n, 30, 25)) + abs(wave(x+5*n, 46, 35))
			height := 1 + swell*(cloud.length/2+billow)/1100
			for up := range height {
				c.set((cloud.x+x)%c.w, cloud.y-up, rampColor(cloud.ramp, (up+1-billow/45)/2))
			}
		}
		c.stampWrapped(cloud.x+cloud.length/3, cloud.y+1, generate(cloud.length/2, 1, func(int, int) colorCode { return cloud.ramp[0] }))
	}
	return c
}
