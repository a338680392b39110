package paint

func sun() canvas { return sideBySide(sunDisc(0), sunDisc(1), sunDisc(2), sunDisc(3)) }

// sunDisc is a frame of the treasure, whose rays beat while a gleam crosses it.
func sunDisc(frame int) canvas {
	rays := loadFigures("rays")[frame%2]
	c := generate(22, 22, func(x, y int) colorCode { return rays.at(min(x, 21-x), min(y, 21-y)) })
	c.stamp(3, 3, disc(16, func(dx, dy int) colorCode {
		switch r := distance(dx, dy); {
		case r < 5:
			return rampColor("wFXXx", (dx+dy+7)/3)
		case r < 7:
			return rampColor("Yf", dx+dy)
		case r > 13:
			return 'c'
		case frame > 0 && abs(dx+dy+20-10*frame) < 3:
			return 'w'
		case r > 10:
			return rampColor("wfyYY", (dx+dy+22)/9)
		}
		return 'y'
	}))
	return centredSheet(24, 24, c)
}

func glow() canvas {
	return disc(96, func(dx, dy int) colorCode {
		near := 96 - distance(dx, dy)
		return dither(".6789", near/2+near*near/360, dx>>1, dy>>1)
	})
}

func door(open bool) canvas {
	parts := mirrored(loadFigures("door"))
	frame, lock := parts[0], parts[1]
	c := newCanvas(32, 32)
	c.stamp(7, 8, generate(18, 24, func(x, y int) colorCode {
		switch {
		case open && y > 16:
			return rampColor("10213243", y-16)
		case open, y == 0:
			return black
		case y < 3, x == 8:
			return 'g'
		case y == 5, y == 20:
			return 'Y'
		}
		return "tTTtTTTt.TTTtTTTtt"[x]
	}))
	c.stamp(0, 0, frame)
	if !open {
		c.stamp(16-lock.w/2, 16, lock)
	}
	return c
}

func platform() canvas {
	c := newCanvas(48, 8)
	c.stripes(1, 1, 46, "fedc")
	c.stripes(3, 5, 42, "bb")
	for x := 5; x < 44; x += 7 {
		c.stripes(x, 3, 3, "uT")
	}
	c.stripes(1, 1, 2, "wyyY")
	c.stripes(45, 1, 2, "wyyY")
	return c.outlined()
}

func palm() canvas {
	const crownX, crownY = 25, 16
	c := newCanvas(48, 64)
	for y := crownY; y < c.h; y++ {
		down := y - crownY
		width := 3 + down/17
		x := crownX - 1 - wave(down, 150, 5)
		c.stamp(x, y, generate(width, 1, func(x, _ int) colorCode {
			return rampColor("bbcde", x*4/width+min(y%4, 1))
		}))
	}
	for _, f := range []struct{ reach, rise, droop int }{
		{-11, 6, 24}, {10, 6, 25}, {-7, 26, 14}, {9, 28, 15}, {-18, 30, 24}, {18, 28, 23}, {-22, 16, 24}, {20, 14, 24},
	} {
		const steps = 40
		for t := range steps + 1 {
			x, y := crownX+f.reach*t/steps, crownY-(f.rise*t*steps-f.droop*t*t)/(steps*steps)
			leaf := "hGGgg"
			if f.rise < 10 {
				leaf = "Ggggg"
			}
			c.stripes(x, y, 1, leaf[:1+wave(t, 2*steps, 2+x%2*2)])
		}
	}
	for _, x := range []int{-3, 1, -1} {
		c.stamp(crownX+x, crownY+3-abs(x+1)/2, disc(3, func(dx, dy int) colorCode { return rampColor("FXx", (dx+dy+4)/3) }))
	}
	return c.outlined()
}
