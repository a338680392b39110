package raster

import (
	"image/color"
	"slices"
)

// histogramEntry is a colour of a GIF's frame, and the number of pixels that have it.
// Its id is its index in the histogram before [choosePalette] reorders the entries.
type histogramEntry struct {
	rgb    [3]uint8
	pixels int64
	id     int32
}

// cluster is a set of colours that one entry of a palette stands for.
type cluster struct {
	colors       []histogramEntry
	mean         [3]uint8 // rounded
	axis         int      // the channel in which the colours differ most
	threshold    uint8    // where split cuts: the mean of that channel, rounded down
	squaredError int64    // from the mean in that channel, summed over the pixels; 0 if there is only one colour
}

// newCluster measures a set of colours, weighting each by its pixels. The set must not be empty.
func newCluster(colors []histogramEntry) cluster {
	c := cluster{colors: colors}
	for axis := range c.mean {
		var pixels, sum, squaredError int64
		for _, s := range colors {
			pixels += s.pixels
			sum += s.pixels * int64(s.rgb[axis])
		}
		c.mean[axis] = uint8((sum + pixels/2) / pixels)
		for _, s := range colors {
			deviation := int64(s.rgb[axis]) - int64(c.mean[axis])
			squaredError += s.pixels * deviation * deviation
		}
		if squaredError > c.squaredError {
			c.axis, c.threshold, c.squaredError = axis, uint8(sum/pixels), squaredError
		}
	}
	return c
}

// split partitions the cluster in place, into the colours at or below its threshold and those above.
// The cluster must have two colours or more. Neither half is then empty, because the mean rounded
// down is at least the channel's lowest value and less than its highest.
func (c cluster) split() (low, high cluster) {
	n := 0
	for i, s := range c.colors {
		if s.rgb[c.axis] <= c.threshold {
			c.colors[i], c.colors[n] = c.colors[n], s
			n++
		}
	}
	return newCluster(c.colors[:n]), newCluster(c.colors[n:])
}

// choosePalette quantises a histogram. It keeps splitting the cluster with the largest error, so 255 colours or fewer come out exact.
// Entry 0 of the palette is transparent, and up to 255 colours follow. indexes[id] is the palette index for the entry with that id.
//
// The histogram must not be empty. Its colours must be distinct, each with at least one pixel,
// and each entry's id must be its index. The call reorders the entries.
func choosePalette(colors []histogramEntry) (palette color.Palette, indexes []uint8) {
	clusters := []cluster{newCluster(colors)}
	for len(clusters) < min(255, len(colors)) {
		worst := 0
		for i := range clusters {
			if clusters[i].squaredError > clusters[worst].squaredError {
				worst = i
			}
		}
		low, high := clusters[worst].split()
		clusters = slices.Replace(clusters, worst, worst+1, low, high)
	}
	palette, indexes = color.Palette{color.RGBA{}}, make([]uint8, len(colors))
	for _, c := range clusters {
		for _, s := range c.colors {
			indexes[s.id] = uint8(len(palette))
		}
		palette = append(palette, color.RGBA{c.mean[0], c.mean[1], c.mean[2], 255})
	}
	return palette, indexes
}
