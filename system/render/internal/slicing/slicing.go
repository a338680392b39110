// Package slicing cuts a nine-slice or tiled sprite into pieces. It works along one axis, and the sprite is the product of two.
package slicing

import "math"

// Axis is the width or the height of a sprite. It has a border at each end, and a middle between them.
type Axis struct {
	Length     float32 // of the sprite, in the entity's units
	Pixels     float32 // of the picture
	Start, End float32 // the borders, in pixels; together they must not exceed Pixels

	// Tiled repeats the middle, and otherwise it stretches. Period is the length of one copy, and Offset moves the copies towards the end.
	Tiled          bool
	Period, Offset float32
}

// Piece is a stretch of the sprite, and the stretch of the picture that it shows.
type Piece struct{ From, To, FromPixel, ToPixel float32 }

// MaxPieces is the most pieces that are of use. Cut gives up soon after it has made more.
const MaxPieces = 1 << 16

// Middle returns the length of the picture's middle, in pixels.
func (a *Axis) Middle() float32 { return a.Pixels - a.Start - a.End }

// Cut appends the pieces, in order. Of a tiled middle it leaves out the copies that lie outside the range from low to high.
func (a *Axis) Cut(pieces []Piece, low, high float32) []Piece {
	scale := float32(1)
	if a.Start+a.End > a.Length {
		scale = a.Length / (a.Start + a.End)
	}
	from, to := float32(a.Start*scale), a.Length-float32(a.End*scale)
	if a.Start > 0 {
		pieces = append(pieces, Piece{0, from, 0, a.Start})
	}
	switch {
	case !(from < to) || a.Middle() == 0:
	case !a.Tiled:
		pieces = append(pieces, Piece{from, to, a.Start, a.Pixels - a.End})
	case a.Period > 0:
		pieces = a.repeat(pieces, float64(from)+float64(a.Offset), float64(from), float64(to), float64(low), float64(high))
	}
	if a.End > 0 {
		pieces = append(pieces, Piece{to, a.Length, a.Pixels - a.End, a.Pixels})
	}
	return pieces
}

// repeat appends the copies of the middle that touch the range from low to high, cut to the range from from to to. One copy starts at origin.
func (a *Axis) repeat(pieces []Piece, origin, from, to, low, high float64) []Piece {
	period, pixelsPerUnit := float64(a.Period), float64(a.Middle())/float64(a.Period)
	origin = from + math.Mod(origin-from, period) // near the sprite, so that a large offset costs no precision
	first := math.Floor((max(from, low) - origin) / period)
	for i := 0; i <= MaxPieces; i++ {
		start, end := origin+float64((first+float64(i))*period), origin+float64((first+float64(i+1))*period)
		if !(start < min(to, high)) {
			break
		}
		left, right := max(start, from), min(end, to)
		pieces = append(pieces, Piece{
			float32(left), float32(right),
			a.Start + float32((left-start)*pixelsPerUnit), a.Start + float32((right-start)*pixelsPerUnit),
		})
	}
	return pieces
}
