package render

// Opacity is a component that makes an entity and its descendants see-through.
// Along a hierarchy the alphas multiply. The zero value is opaque.
type Opacity struct {
	// Transparency is 1 minus the alpha.
	Transparency float32
}

// Alpha returns the Opacity that is invisible at 0 and opaque at 1.
func Alpha(a float32) Opacity { return Opacity{1 - a} }

// Alpha is 0 for invisible and 1 for opaque.
func (o Opacity) Alpha() float32 { return 1 - o.Transparency }
