package paint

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
