package raster

import (
	"image/color"
	"slices"
)

// shade is a colour of a picture.
type shade struct {
	rgb    [3]uint8
	pixels int64
	id     int32
}

// cluster is a set of shades that one colour of a palette stands for.
type cluster struct {
	shades []shade
	mean   [3]uint8 // rounded
	axis   int      // the channel in which they differ most
	cut    uint8    // the mean of that channel, rounded down: some shades lie above it, and some do not
	spread int64    // the squared error in that channel, over all their pixels
}

func newCluster(shades []shade) cluster {
	c := cluster{shades: shades}
	for axis := range c.mean {
		var pixels, sum, spread int64
		for _, s := range shades {
			pixels += s.pixels
			sum += s.pixels * int64(s.rgb[axis])
		}
		c.mean[axis] = uint8((sum + pixels/2) / pixels)
		for _, s := range shades {
			off := int64(s.rgb[axis]) - int64(c.mean[axis])
			spread += s.pixels * off * off
		}
		if spread > c.spread {
			c.axis, c.cut, c.spread = axis, uint8(sum/pixels), spread
		}
	}
	return c
}

func (c cluster) split() (low, high cluster) {
	n := 0
	for i, s := range c.shades {
		if s.rgb[c.axis] <= c.cut {
			c.shades[i], c.shades[n] = c.shades[n], s
			n++
		}
	}
	return newCluster(c.shades[:n]), newCluster(c.shades[n:])
}

// choosePalette returns a clear colour followed by up to 255 for the shades, and each
// shade's index there by its id. It keeps splitting the cluster with the largest
// error, so that 255 shades or fewer come out exact.
func choosePalette(shades []shade) (palette color.Palette, indexes []uint8) {
	clusters := []cluster{newCluster(shades)}
	for len(clusters) < min(255, len(shades)) {
		worst := 0
		for i := range clusters {
			if clusters[i].spread > clusters[worst].spread {
				worst = i
			}
		}
		low, high := clusters[worst].split()
		clusters = slices.Replace(clusters, worst, worst+1, low, high)
	}
	palette, indexes = color.Palette{color.RGBA{}}, make([]uint8, len(shades))
	for _, c := range clusters {
		for _, s := range c.shades {
			indexes[s.id] = uint8(len(palette))
		}
		palette = append(palette, color.RGBA{c.mean[0], c.mean[1], c.mean[2], 255})
	}
	return palette, indexes
}
