package paint

import "image"

// SwarmPictures returns the art of Swarm by name. A sheet is a row of equal cells.
func SwarmPictures() map[string]image.Image {
	pictures := map[string]image.Image{
		"glow": softGlow(), "ring": ring(), "beam": beam(),
	}
	loot, brazierParts := loadFigures("loot"), loadFigures("brazier")
	canvases := map[string]canvas{
		"keeper":  keeper(),
		"mite":    centredSheet(14, 12, mirrored(loadFigures("mite"))...),
		"moth":    centredSheet(16, 12, mirrored(loadFigures("moth"))...),
		"slime":   centredSheet(16, 14, mirrored(loadFigures("slime"))...),
		"brute":   brute(),
		"loot":    centredSheet(9, 9, loot...),
		"brazier": brazier(brazierParts[0], brazierParts[1:5]),
		"crystal": centredSheet(15, 13, brazierParts[5]),
		"floor":   arenaFloor(),
		"walls":   wallTiles(),
		"title":   swarmTitle(),
	}
	icons := loadFigures("perks")
	for i, name := range []string{"embers", "wisps", "sweep", "bell", "flask", "boots", "heart", "magnet", "oil"} {
		canvases[name] = centredSheet(13, 13, icons[i])
	}
	for name, c := range canvases {
		pictures[name] = c.image()
	}
	return pictures
}

// keeper returns the player's sheet: two frames at rest, and four of a walk.
func keeper() canvas {
	parts := loadFigures("keeper")
	body, lanterns, legs := parts[0], parts[1:3], parts[3:]
	var frames []canvas
	for i, pose := range []struct{ legs, dip int }{{0, 0}, {0, 1}, {1, 1}, {2, 0}, {3, 1}, {4, 0}} {
		c := newCanvas(16, 16)
		c.stamp(2, 14, legs[pose.legs])
		c.stamp(2, 1+pose.dip, body)
		c.stamp(11, 9+pose.dip, lanterns[i%2])
		frames = append(frames, c)
	}
	return centredSheet(18, 18, frames...)
}

// brute returns four steps, in which the legs of its two sides move in turn.
func brute() canvas {
	parts := loadFigures("brute")
	body, legs := mirrored(parts[:1])[0], parts[1:]
	var frames []canvas
	for i, pose := range [][2]int{{0, 2}, {1, 1}, {2, 0}, {1, 1}} {
		c := newCanvas(body.w, body.h+2)
		c.stamp(0, 10, sideBySide(legs[pose[0]], legs[pose[1]].flipped()))
		c.stamp(0, i%2, body)
		frames = append(frames, c)
	}
	return centredSheet(26, 22, frames...)
}

func brazier(bowl canvas, flames []canvas) canvas {
	cells := make([]canvas, len(flames))
	for i, flame := range flames {
		cells[i] = bottomAlignedSheet(12, 16, bowl)
		cells[i].stamp(2, 2, flame)
	}
	return sideBySide(cells...)
}

// swarmTitle is the game's name in the colours of the lantern, with mites crawling on it.
func swarmTitle() canvas {
	const w, h, capTop, depth = 268, 66, 12, 4
	word, x := newCanvas(w, h), 2
	for _, letter := range loadFigures("swarm") {
		word.stamp(x, capTop, scale2x(scale2x(letter)))
		x += 4*letter.w + 8
	}
	c := generate(w, h, func(x, y int) colorCode {
		switch {
		case word.has(x, y) && !word.has(x, y-1):
			return 'w'
		case word.has(x, y):
			return dither("wfyFXK", (y-capTop)*2, x, y)
		}
		for d := 1; d <= depth; d++ {
			if word.has(x, y-d) {
				return rampColor("xPpp", d-1)
			}
		}
		return blank
	}).outlined()
	mites := mirrored(loadFigures("mite"))
	for i, at := range []image.Point{{16, 2}, {88, 2}, {166, 2}, {179, 3}, {250, 2}, {60, 50}, {136, 34}, {212, 50}} {
		c.stamp(at.X, at.Y, centredSheet(14, 12, mites[i%len(mites)]))
	}
	return c
}
