// Package kernel multiplies local poses into world matrices, over the raw
// columns in which transforms are stored.
//
// Each bulk routine has a portable form and, on amd64, a vector form that the
// purego build tag turns off. Both do the same roundings in the same order and
// never fuse a multiply with an add, so they give the same bits on every
// platform. Only the payload of a NaN may differ.
package kernel

import "math"

// Affine is a matrix of three rows of four: the last column is the translation.
type Affine [12]float32

// Identity returns the matrix that changes nothing.
func Identity() Affine { return Affine{0: 1, 5: 1, 10: 1} }

// Biased is a float32 whose bits are XORed with those of 1.0, so that its zero
// value is 1 and every float, 0 included, is still expressible.
type Biased uint32

const oneBits = 0x3f800000

// Bias encodes f.
func Bias(f float32) Biased { return Biased(math.Float32bits(f) ^ oneBits) }

// Float decodes b.
func (b Biased) Float() float32 { return math.Float32frombits(uint32(b) ^ oneBits) }

// Local2 has the memory layout of transform.Transform2d.
type Local2 struct {
	X, Y   float32
	Cos    Biased
	Sin    float32
	SX, SY Biased
}

// Local3 has the memory layout of transform.Transform3d.
type Local3 struct {
	X, Y, Z    float32
	QX, QY, QZ float32
	QW         Biased
	SX, SY, SZ Biased
}

// Global has the memory layout of transform.GlobalTransform. Its zero value
// reads as the identity on layer 0.
type Global struct {
	matrix Affine
	// layer holds the complement of the float's bits. No number encodes as 0,
	// which tells a Global never written from one that is scaled to nothing.
	layer uint32
}

// Matrix returns the stored matrix, for writing. [Global.Affine] reads it.
func (g *Global) Matrix() *Affine { return &g.matrix }

// Affine returns the matrix, or the identity if g is the zero value.
func (g *Global) Affine() Affine {
	if g.Unset() {
		return Identity()
	}
	return g.matrix
}

// Unset reports whether g is the zero value.
func (g *Global) Unset() bool { return g.layer == 0 && g.matrix == Affine{} }

// SetLayer stores the draw layer. From then on g is not the zero value, and its
// matrix reads as stored.
func (g *Global) SetLayer(layer float32) { g.layer = ^math.Float32bits(layer) }

// Layer returns the draw layer, or 0 if none was set.
func (g *Global) Layer() float32 {
	if g.layer == 0 {
		return 0
	}
	return math.Float32frombits(^g.layer)
}
