package render

// ColorMatrix is a component that recolours an entity and its descendants. Each row gives one channel of the
// result: the weights of the red, green and blue that were there, and then a constant. All run from 0 to 1.
// The alpha stays as it is.
type ColorMatrix struct{ R, G, B [4]float32 }

// Then returns the matrix that applies m first, and next to the result.
func (m ColorMatrix) Then(next ColorMatrix) ColorMatrix {
	row := func(weights [4]float32) (r [4]float32) {
		for i := range r {
			r[i] = float32(weights[0]*m.R[i]) + float32(weights[1]*m.G[i]) + float32(weights[2]*m.B[i])
		}
		r[3] += weights[3]
		return r
	}
	return ColorMatrix{row(next.R), row(next.G), row(next.B)}
}
