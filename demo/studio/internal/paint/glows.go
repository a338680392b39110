package paint

import (
	"image"
	"image/color"
)

// shine returns a white picture whose alpha, from 0 to 255, a function gives for each pixel. A sprite's tint colours it.
func shine(w, h int, alpha func(x, y int) int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			picture.SetNRGBA(x, y, color.NRGBA{R: 255, G: 255, B: 255, A: uint8(min(max(alpha(x, y), 0), 255))})
		}
	}
	return picture
}

// radial is shine for a disc. Its function takes the distance from the centre, which is 256 at the edge.
func radial(width int, alpha func(r int) int) *image.NRGBA {
	return shine(width, width, func(x, y int) int {
		if r := distance((2*x+1-width)*16, (2*y+1-width)*16) * 16 / width; r < 256 {
			return alpha(r)
		}
		return 0
	})
}

// softGlow has a solid core and a wide halo.
func softGlow() *image.NRGBA {
	return radial(32, func(r int) int { return (256 - r) * (256 - r) * (256 - r) / 36000 })
}

// ring is a shock wave: a sharp rim with a haze inside it.
func ring() *image.NRGBA {
	return radial(128, func(r int) int {
		if r > 247 {
			return 255
		}
		return (r - 150) * max(r-150, 0) / 70 &^ 15
	})
}

// beam is a wedge of light that widens and fades to the right.
func beam() *image.NRGBA {
	const w, h = 128, 40
	return shine(w, h, func(x, y int) int {
		halfWidth := 4 + x*(h-4)/w // in half pixels
		across := max(halfWidth-abs(2*y+1-h), 0) * 256 / halfWidth
		return min(across*2, 128+across/2) * min(w-x, 40) / 40 * (2*w - x) / (2 * w) &^ 7
	})
}
