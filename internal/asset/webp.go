package asset

import (
	"errors"
	"image"
)

var errAnimatedWebP = errors.New("an animated WebP cannot be read; export its frames as a sprite sheet")

// isAnimatedWebP reports whether a WebP file has the extended header, with the flag for animation.
func isAnimatedWebP(data []byte) bool {
	const chunkName, flags, animationFlag = 12, 20, 1 << 1
	return len(data) > flags && string(data[chunkName:chunkName+4]) == "VP8X" && data[flags]&animationFlag != 0
}

// expandVideoRange corrects the colours of a lossy WebP in place. That format has luma from 16 to 235 and chroma
// from 16 to 240, but the decoder returns them in an image type that expects 0 to 255, so black would be dark grey.
func expandVideoRange(decoded image.Image) {
	var planes *image.YCbCr
	switch img := decoded.(type) {
	case *image.YCbCr:
		planes = img
	case *image.NYCbCrA:
		planes = &img.YCbCr
	default:
		return // it is lossless
	}
	stretch(planes.Y, 235)
	stretch(planes.Cb, 240)
	stretch(planes.Cr, 240)
}

// stretch maps samples from the range between 16 and highest to that between 0 and 255.
func stretch(samples []uint8, highest int) {
	const lowest = 16
	var table [256]uint8
	span := highest - lowest
	for i := range table {
		table[i] = uint8((min(max(i-lowest, 0), span)*255 + span/2) / span)
	}
	for i, sample := range samples {
		samples[i] = table[sample]
	}
}
