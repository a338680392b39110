package paint

// pyramid has its shaded face towards the viewer, and its sunny one to the right.
func pyramid() canvas {
	const w, h, course, capstone = 256, 144, 6, 18
	return generate(w, h, func(x, y int) colorCode {
		dx, level := x-w/2, y/course
		half := (level + 1) * course * w / 2 / h
		if y < capstone {
			half = (y + 1) * w / 2 / h
		}
		corner := half * 9 / 20
		sunny := dx >= corner
		ramp, length := "abc", 14
		if sunny {
			ramp, length = "def", 8
		}
		along := x + noise(level, 0, length)
		wear := noise(along/length, level, 12)
		switch {
		case dx < -half || dx >= half:
			return blank
		case y < capstone && sunny:
			return rampColor("wyyyyY", y/3)
		case y < capstone:
			return rampColor("yyYYYYYYc", y/2)
		case dx == -half:
			return ramp[0]
		case y%course == 0 && (wear < 5 || abs(dx) > half-7), dx == corner, dx == half-1:
			return ramp[2]
		case y%course == course-1 && wear > 1, along%length == 0 && wear > 4:
			return ramp[0]
		case wear == 11 && y%course < 3 && along%length < 4-y%course:
			return ramp[0] // a chipped corner
		}
		return ramp[1]
	})
}
