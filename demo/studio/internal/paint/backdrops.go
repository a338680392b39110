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

// A dune has its peak at x, y, and falls by 24 pixels over its reach on either side.
type dune struct{ x, y, reach int }

// paintDunes adds dunes from back to front. The ramp has three colours: the shaded side, the sunny side and the crest.
func paintDunes(c canvas, ramp string, dunes ...dune) {
	for n, d := range dunes {
		c.stampWrapped(d.x-c.w, d.y, generate(2*c.w, c.h-d.y, func(x, y int) colorCode {
			dx := x - c.w
			away := distance(16*dx, 128) - 128 // rounds the peak
			top := 54 * away / (away + 20*d.reach)
			ridge := wave(y, 44, 6+y/3) - y*3/2
			switch {
			case y < top:
				return blank
			case dx < ridge:
				return ramp[0]
			case y == top && y < 24:
				return ramp[2]
			case y > top+3 && (y+wave(x, 37, 1)+dx/9)%5 == 0 && noise(x/7, y/5+n, 4) == 0:
				return ramp[0] // a ripple
			}
			return dither(string([]colorCode{ramp[1], ramp[0]}), (y-16)/2, x, y)
		}))
	}
}

func farDunes() canvas {
	c := newCanvas(viewWidth, 96)
	for _, p := range []struct{ x, y int }{{100, 18}, {68, 6}, {38, 22}} {
		c.stamp(p.x-50, p.y, generate(100, 44, func(x, y int) colorCode {
			switch dx := x - 50; {
			case abs(dx) > y:
				return blank
			case dx > y/3:
				return dither("Oor", y, x, y)
			}
			return dither("mM", y/2-2, x, y)
		}))
	}
	paintDunes(c, "MrO", dune{170, 22, 70}, dune{290, 26, 80}, dune{10, 36, 70}, dune{110, 36, 80}, dune{228, 40, 70})
	return c
}

func nearDunes() canvas {
	c := newCanvas(viewWidth, 96)
	paintDunes(c, "mMr", dune{50, 26, 64}, dune{196, 32, 76})
	paintDunes(c, "PmM", dune{286, 42, 70}, dune{122, 48, 80})
	return c
}
