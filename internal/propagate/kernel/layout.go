package kernel

import "math"

// Biased is a float32 whose zero value means 1. Its bits are stored XORed with those of 1.0, so every
// float, 0 included, is still expressible. Scales and cosines use it, which makes the zero value of a
// pose the identity.
type Biased uint32

const oneBits = 0x3f800000

// Bias encodes f.
func Bias(f float32) Biased { return Biased(math.Float32bits(f) ^ oneBits) }

// Float decodes b.
func (b Biased) Float() float32 { return math.Float32frombits(uint32(b) ^ oneBits) }

// Local2 is a 2D pose in the parent's space: a position, the cosine and sine of an angle, and a scale.
// It has the memory layout of transform.Transform2d.
type Local2 struct {
	X, Y   float32
	Cos    Biased
	Sin    float32
	SX, SY Biased
}

// Local3 is a 3D pose in the parent's space: a position, a unit quaternion and a scale.
// It has the memory layout of transform.Transform3d.
type Local3 struct {
	X, Y, Z    float32
	QX, QY, QZ float32
	QW         Biased
	SX, SY, SZ Biased
}

// Global is a world matrix and a draw layer, and the underlying type of transform.GlobalTransform.
// Its zero value reads as the identity on layer 0.
type Global struct {
	matrix Affine
	// layer holds the complement of a float32's bits, and 0 means that no layer was set: no number encodes
	// as 0. That tells a Global that was never written from one whose matrix has been scaled to nothing.
	layer uint32
}

// Matrix returns a pointer to the stored matrix, through which it can be written. In the zero Global that
// matrix is all zeros, where [Global.Affine] returns the identity.
func (g *Global) Matrix() *Affine { return &g.matrix }

// Affine returns the matrix, or the identity if g is the zero value.
func (g *Global) Affine() Affine {
	if g.IsZero() {
		return Identity()
	}
	return g.matrix
}

// IsZero reports whether g is the zero value.
func (g *Global) IsZero() bool { return g.layer == 0 && g.matrix == Affine{} }

// SetLayer stores the draw layer. Unless that is NaN, g is then not the zero value, so even a matrix
// of zeros reads as stored.
func (g *Global) SetLayer(layer float32) { g.layer = ^math.Float32bits(layer) }

// Layer returns the draw layer, or 0 if none was set.
func (g *Global) Layer() float32 {
	if g.layer == 0 {
		return 0
	}
	return math.Float32frombits(^g.layer)
}
